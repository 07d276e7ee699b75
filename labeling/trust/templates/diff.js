"use strict";
const PAGE = 100;
const $ = (id) => document.getElementById(id);
const { releases, sides, files } = JSON.parse($("data").textContent);
const order = new Intl.Collator("en", { numeric: true }).compare;
let matching = files;
let start = 0;

// Users' text reaches the page only as text nodes.
function cell(row, text, address) {
  const place = row.insertCell();
  if (/^https?:\/\//.test(address ?? "")) place.appendChild(document.createElement("a")).href = address;
  (place.firstChild ?? place).textContent = text;
}

function draw() {
  const body = $("files").tBodies[0];
  body.replaceChildren();
  for (const [release, path, side, cause, key, url, summary, commit] of matching.slice(start, start + PAGE)) {
    const [name, site] = releases[release];
    const row = body.insertRow();
    for (const text of [name, path, sides[side], cause]) cell(row, text);
    cell(row, key, url);
    cell(row, summary);
    cell(row, commit.slice(0, 10), site && `${site}/commit/${commit}`);
  }
  const end = Math.min(start + PAGE, matching.length);
  $("shown").value = end ? `${start + 1}–${end} of ${matching.length}` : "No file matches";
  $("previous").disabled = start === 0;
  $("next").disabled = end === matching.length;
}

function filter() {
  const text = $("text").value.trim().toLowerCase();
  const release = $("release").value;
  const cause = $("cause").value;
  matching = files.filter(
    (file) =>
      (release === "" || file[0] === Number(release)) &&
      (cause === "" || file[3] === cause) &&
      (text === "" || [1, 4, 6, 7].some((column) => file[column].toLowerCase().includes(text))),
  );
  start = 0;
  draw();
}

function sortBy(button) {
  const heading = button.parentElement;
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const column = Number(button.dataset.column);
  files.sort((one, other) => sign * order(one[column], other[column]));
  filter();
}

function turn(pages) {
  start += pages * PAGE;
  draw();
}

$("filters").oninput = filter;
$("filters").onsubmit = (event) => event.preventDefault();
$("previous").onclick = () => turn(-1);
$("next").onclick = () => turn(1);
for (const button of document.querySelectorAll("[data-column]")) button.onclick = () => sortBy(button);
for (const bar of document.querySelectorAll("[data-cause]")) {
  bar.onclick = () => {
    $("text").value = "";
    $("release").value = bar.dataset.release;
    $("cause").value = bar.dataset.cause;
    filter();
    $("filters").scrollIntoView();
  };
}
filter();
