"use strict";
const PAGE = 100;
const FILTERS = ["text", "release", "side", "cause"];
const COLUMNS = ["release", "path", "side", "cause", "issue", "summary", "commit"];
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const order = new Intl.Collator("en", { numeric: true }).compare;

const commits = data.commits.map(([hash, url, date, message]) => ({ hash, url, date, message }));
const issues = data.issues.map(([key, url, type, summary]) => ({ key, url, type, summary }));
// A row speaks of its first mark, the one that came nearest to both labelings agreeing.
const files = data.files.map(([release, path, side, ...listed], id) => {
  const marks = listed.map(([commit, issue, cause]) => ({
    commit: commits[commit], issue: issues[issue], cause: data.causes[cause],
  }));
  const { commit, issue, cause } = marks[0];
  const summary = issue?.summary || commit.message.split("\n", 1)[0];
  return { id, release, path, side, cause, issue: issue?.key ?? "", summary, commit: commit.hash, marks };
});
const releaseName = (file) => data.releases[file.release].join(" ");

let view; // the filters, sort, page and open rows. The address holds it
let matching;
let typing = false; // a search adds one step to the history, not one for each letter

// Users' text reaches the page only as text nodes.
function add(parent, tag, text = "", className = "") {
  const node = parent.appendChild(document.createElement(tag));
  node.textContent = text;
  if (className) node.className = className;
  return node;
}

function link(parent, text, address) {
  if (/^https?:\/\//.test(address ?? "")) add(parent, "a", text).href = address;
  else parent.append(text);
}

function drawFile(body, file, isOpen) {
  const [{ commit, issue }] = file.marks;
  const row = add(body, "tr", "", "file");
  add(row, "td", releaseName(file));
  add(row, "td").append(...file.path.split(/(?<=\/)/).flatMap((part) => [part, document.createElement("wbr")]));
  for (const text of [data.sides[file.side], file.cause]) add(row, "td", text);
  link(add(row, "td"), file.issue, issue?.url);
  add(row, "td", file.summary);
  link(add(row, "td"), commit.hash.slice(0, 10), commit.url);
  const count = new Set(file.marks.map((mark) => mark.commit)).size;
  const toggle = add(add(row, "td"), "button", count === 1 ? "1 commit" : `${count} commits`);
  toggle.ariaExpanded = String(isOpen);
  toggle.id = `open-${file.id}`;
  toggle.onclick = () => {
    const others = view.getAll("open").filter((id) => id !== String(file.id));
    go({ open: isOpen ? others : [...others, file.id] }, { step: false });
    $(toggle.id).focus({ preventScroll: true });
  };
  if (isOpen) drawMarks(add(add(body, "tr", "", "marks"), "td"), file);
}

function drawMarks(cell, file) {
  cell.colSpan = COLUMNS.length + 1;
  const list = add(cell, "ul");
  const denier = data.sides[file.side === "noisy" ? "clean" : "noisy"];
  for (const { commit, issue, cause } of file.marks) {
    const item = add(list, "li");
    link(add(item, "code"), commit.hash.slice(0, 10), commit.url);
    item.append(` ${commit.date}. Not counted by ${denier}: ${cause}.`);
    if (issue) {
      const line = add(item, "div");
      link(line, issue.key, issue.url);
      line.append(issue.type ? ` (${issue.type}) ${issue.summary}` : " (not mined)");
    }
    add(item, "pre", commit.message);
  }
}

function select() {
  const [text, release, side, cause] = FILTERS.map((id) => $(id).value);
  const wanted = text.trim().toLowerCase();
  const says = (...texts) => texts.some((one) => one.toLowerCase().includes(wanted));
  const ofCommits = new Set(wanted && commits.filter((c) => says(c.hash, c.message)));
  const ofIssues = new Set(wanted && issues.filter((i) => says(i.key, i.type, i.summary)));
  const found = files.filter(
    (file) =>
      (!release || releaseName(file) === release) &&
      (!side || file.side === side) &&
      (!cause || file.cause === cause) &&
      (says(file.path) || file.marks.some((m) => ofCommits.has(m.commit) || ofIssues.has(m.issue))),
  );
  const [, minus, column] = /^(-?)(.*)$/s.exec(view.get("sort") ?? "");
  if (COLUMNS.includes(column)) found.sort((a, b) => (minus ? -1 : 1) * order(a[column], b[column]));
  for (const button of document.querySelectorAll("[data-column]")) {
    const direction = minus ? "descending" : "ascending";
    button.parentElement.ariaSort = button.dataset.column === column ? direction : null;
  }
  return found;
}

const lastPage = () => Math.max(1, Math.ceil(matching.length / PAGE));
const page = () => Math.min(Math.max(1, parseInt(view.get("page")) || 1), lastPage());

function draw(start = (page() - 1) * PAGE, size = PAGE) {
  const body = $("files").tBodies[0];
  const open = new Set(view.getAll("open").map(Number));
  const shown = matching.slice(start, start + size);
  body.replaceChildren();
  for (const file of shown) drawFile(body, file, open.has(file.id));
  $("shown").value = shown.length ? `${start + 1}–${start + shown.length} of ${matching.length}` : "No file matches";
  $("previous").disabled = page() === 1;
  $("next").disabled = page() === lastPage();
}

function readAddress() {
  view = new URLSearchParams(location.hash.slice(1));
  for (const id of FILTERS) {
    $(id).value = view.get(id) ?? "";
    if ($(id).selectedIndex < 0) $(id).value = "";
  }
  matching = select();
  draw();
}

function go(changes, { step = true, typed = false } = {}) {
  for (const [name, values] of Object.entries(changes)) {
    view.delete(name);
    for (const value of [values].flat()) if (value !== "") view.append(name, value);
  }
  history[step && !(typed && typing) ? "pushState" : "replaceState"](null, "", `#${view}`);
  typing = typed;
  readAddress();
}

// A spreadsheet runs a cell that starts like a formula. A leading apostrophe stops it.
const csvCell = (text) => `"${text.replace(/^'*[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;

function download() {
  const header = "project,release,path,defective_in,cause,issue,commit,issue_type,summary,commits";
  const rows = matching.map((file) =>
    [
      ...data.releases[file.release], file.path, data.sides[file.side], file.cause, file.issue, file.commit,
      file.marks[0].issue?.type ?? "", file.summary, [...new Set(file.marks.map((m) => m.commit.hash))].join(" "),
    ].map(csvCell),
  );
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([[header, ...rows, ""].join("\n")], { type: "text/csv" }));
  anchor.download = "diff.csv";
  anchor.click();
}

$("filters").oninput = ({ target }) => go({ [target.id]: target.value, page: "" }, { typed: target.id === "text" });
$("filters").onsubmit = (event) => event.preventDefault();
$("previous").onclick = () => go({ page: page() - 1 });
$("next").onclick = () => go({ page: page() + 1 });
$("download").onclick = download;
for (const button of document.querySelectorAll("[data-column]")) {
  const { column } = button.dataset;
  button.onclick = () => go({ sort: view.get("sort") === column ? `-${column}` : column, page: "" });
}
for (const bar of document.querySelectorAll("[data-cause]")) {
  bar.onclick = () => {
    go({ text: "", side: "", page: "", release: bar.dataset.release ?? "", cause: bar.dataset.cause });
    $("filters").scrollIntoView();
  };
}
onpopstate = () => {
  typing = false;
  readAddress();
};
// Paper has no Next button, so it gets the view from its start, up to a limit.
onbeforeprint = () => draw(0, data.printed);
onafterprint = () => draw();
readAddress();
