{% include "treemap.js" %}

const FIRST_FILES = 25; // these are numbered on the map, and listed at first
const FIRST_FOLDERS = 10;
const LEAST_RISK = 1e-6; // so that every file has an area
const LINE = 13; // pixels for a line of a file's name
const LONG_NAME = 12; // letters, past which the map leaves out a file's ending
const HEADING = 18; // pixels for a folder's name
const LEAST_HEADED = { width: 90, height: 70 };

const projects = new Map(
  data.projects.map(([key, rows]) => [
    key,
    rows.map(([path, risk, lines, reasons], index) => {
      const cut = path.lastIndexOf("/") + 1;
      return { path, folder: path.slice(0, cut), name: path.slice(cut), risk, lines, reasons, place: index + 1 };
    }),
  ]),
);

let view;
let shown; // the open folder's files that match the search, in their order
let expectedInAll; // of those

const percent = (share) => `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;
const figure = (expected) => expected.toFixed(expected < 0.095 ? 2 : expected < 9.95 ? 1 : 0);
const expectedOf = (files) => files.reduce((sum, { risk }) => sum + Math.max(risk, LEAST_RISK), 0);
const withSubfolders = (path) => expectedOf(shown.filter(({ folder }) => folder.startsWith(path)));
const colour = (risk) => `s${data.steps.filter((step) => risk >= step).length}`;

// The files under each key, with the defective files to expect among them. The most come first.
function grouped(files, keyOf) {
  const groups = new Map();
  for (const file of files) {
    const path = keyOf(file);
    if (!groups.has(path)) groups.set(path, []);
    groups.get(path).push(file);
  }
  const found = [...groups].map(([path, own]) => ({ path, files: own, expected: expectedOf(own) }));
  return found.sort((a, b) => b.expected - a.expected);
}

// The deepest folder that holds all these files.
function commonFolder(files) {
  let folder = files[0]?.folder ?? "";
  for (const file of files) {
    while (!file.folder.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  }
  return folder;
}

function addFolderButton(parent, path, text) {
  const button = add(parent, "button", "", "plain");
  button.type = "button";
  addPath(button, text);
  button.onclick = () => openFolder(path);
}

function openFolder(path) {
  go({ folder: path, file: "", files: "", folders: "" });
  $("trail").lastElementChild.focus({ preventScroll: true });
  if ($("filters").getBoundingClientRect().top < 0) $("filters").scrollIntoView();
}

function addTile(className, box, title) {
  const tile = add($("map"), "button", "", `tile ${className}`);
  const [left, top] = [Math.round(box.x), Math.round(box.y)];
  const [width, height] = [Math.round(box.x + box.width) - left, Math.round(box.y + box.height) - top];
  Object.assign(tile.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  tile.title = tile.ariaLabel = title;
  tile.tabIndex = -1; // the tables serve the keyboard
  return tile;
}

function drawFileTile(file, box, isNumbered) {
  const tile = addTile(`leaf ${colour(file.risk)}`, box, `${file.path}\nRisk ${percent(file.risk)}: ${file.reasons}`);
  tile.dataset.path = file.path;
  tile.classList.toggle("chosen", file.path === view.get("file"));
  tile.classList.toggle("numbered", isNumbered);
  tile.onclick = () => go({ file: file.path }, { step: false });
  if (isNumbered) add(tile, "span", file.place, "place");
  const lines = Math.floor((box.height - (isNumbered ? LINE + 3 : 1)) / LINE);
  if (box.width >= (isNumbered ? 30 : 62) && lines > 0) {
    const name = add(tile, "span", "", "name");
    name.style.webkitLineClamp = lines;
    const text = file.name.length > LONG_NAME ? file.name.replace(/\.\w+$/, "") : file.name;
    const words = text.split(/(?<=[a-z])(?=[A-Z])|(?<=[_-])|(?=\.)/);
    for (const word of words) name.append(word, document.createElement("wbr"));
  }
}

function drawFolderTile({ files, expected }, box, within) {
  const path = commonFolder(files);
  const depth = 0.1 + 0.9 * Math.sqrt(expected / expectedInAll); // of its blue
  const said = `${figure(expected)} of ${counted(files.length, "file")} expected to be defective`;
  const tile = addTile(`folder ${depth > 0.7 ? "dark" : ""}`, box, `${path}\n${said}`);
  tile.dataset.path = path;
  tile.style.setProperty("--depth", depth);
  tile.onclick = () => openFolder(path);
  if (box.width >= 36 && box.height >= 16) {
    const parts = path.slice(within.length, -1).split("/");
    const name = parts.length > 2 ? `${parts[0]}/…/${parts.at(-1)}` : parts.join("/");
    const heading = add(tile, "span", "", "heading");
    add(heading, "strong", figure(expected));
    if (box.width >= 56) add(heading, "span", `${name}/`);
  }
  return path;
}

// A folder shows its files if it has room for them, or if one of them is numbered.
function drawTiles(files, box, within, numbered) {
  const folder = commonFolder(files);
  const entries = grouped(files, ({ path }) => path.slice(0, path.indexOf("/", folder.length) + 1 || undefined));
  const boxes = squarified(entries.map(({ expected }) => expected), box);
  entries.forEach((entry, index) => {
    const own = boxes[index];
    const isNumbered = entry.files.some((file) => numbered.has(file));
    if (!isNumbered && !(own.width * own.height >= 4)) return;
    if (!entry.path.endsWith("/")) {
      drawFileTile(entry.files[0], own, isNumbered);
    } else if (own.width >= LEAST_HEADED.width && own.height >= LEAST_HEADED.height) {
      const inner = { x: own.x + 3, y: own.y + HEADING, width: own.width - 6, height: own.height - HEADING - 3 };
      drawTiles(entry.files, inner, drawFolderTile(entry, own, within), numbered);
    } else if (isNumbered) {
      drawTiles(entry.files, own, within, numbered);
    } else {
      drawFolderTile(entry, own, within);
    }
  });
}

function drawMap() {
  $("map").replaceChildren();
  $("map").hidden = !shown.length;
  const box = { x: 0, y: 0, width: Math.floor($("map").getBoundingClientRect().width), height: $("map").clientHeight };
  drawTiles(shown, box, commonFolder(shown), new Set(shown.slice(0, FIRST_FILES)));
}

function drawChosen() {
  const file = shown.find(({ path }) => path === view.get("file"));
  $("chosen").hidden = !file;
  $("chosen").replaceChildren();
  if (!file) return;
  add($("chosen"), "button", "Close").onclick = () => go({ file: "" }, { step: false });
  addPath(add($("chosen"), "strong"), file.path);
  add($("chosen"), "span", `Place ${thousands(file.place)}, risk ${percent(file.risk)}: ${file.reasons}.`);
}

function drawTrail(folder) {
  $("trail").replaceChildren();
  addFolderButton($("trail"), "", "All files");
  let path = "";
  for (const part of folder.split("/").slice(0, -1)) {
    path += `${part}/`;
    $("trail").append(" / ");
    addFolderButton($("trail"), path, part);
  }
}

function drawRiskiest([first, second]) {
  const line = $("riskiest");
  line.replaceChildren();
  if (!first) return line.append(view.get("text") ? "No file matches." : "There is no file to rank.");
  const [own, whole] = [figure(first.expected), figure(withSubfolders(first.path))];
  const expected = `${own} of its ${counted(first.files.length, "file")} expected to be defective`;
  const below = own === whole ? "" : ` (${whole} with its subfolders)`;
  line.append(`The ${second ? "riskiest " : ""}folder, with ${expected}${below}, is `);
  addFolderButton(line, first.path, first.path || "the top folder");
}

// The first rows of a table, and a button for more. The view holds their number, under `name`.
function drawRows(name, table, items, atFirst, drawRow) {
  const count = Math.max(parseInt(view.get(name)) || 0, atFirst);
  const body = table.tBodies[0];
  body.replaceChildren();
  for (const item of items.slice(0, count)) {
    const row = add(body, "tr");
    drawRow(item, (...given) => addCell(row, ...given));
  }
  $(`${name}-shown`).value = `${thousands(body.rows.length)} of ${thousands(items.length)}`;
  $(`more-${name}`).disabled = count >= items.length;
  $(`more-${name}`).onclick = () => go({ [name]: count * 4 }, { step: false });
}

function drawRisk(cell, risk) {
  add(cell, "span", "", `swatch ${colour(risk)}`).after(percent(risk));
}

function drawFolderRow({ path, files, expected }, cell) {
  addFolderButton(cell("path"), path, path || "The top folder");
  cell("number", "Expected defective", figure(expected));
  cell("number", "With its subfolders", figure(withSubfolders(path)));
  cell("number", "Files", thousands(files.length));
  drawRisk(cell("number", "Mean risk"), expected / files.length);
}

function drawFileRow(file, cell) {
  cell("number", "Place", thousands(file.place));
  addPath(add(cell("path", "", file.name), "div", "", "note"), file.folder);
  drawRisk(cell("number", "Risk"), file.risk);
  cell("number", "Lines", thousands(file.lines));
  cell("reasons whole", "", file.reasons);
}

// An address may have been made for another page, and name what this one lacks.
function chooseFiles() {
  const unknown = [];
  let [project, folder] = [view.get("project"), view.get("folder") ?? ""];
  if (!projects.has(project)) {
    if (project) unknown.push(`This page has no project “${project}”.`);
    [project] = projects.keys();
  }
  const files = projects.get(project);
  if (folder && !(folder.endsWith("/") && files.some((file) => file.folder.startsWith(folder)))) {
    unknown.push(`This page has no folder “${folder}”, so every folder is shown.`);
    folder = "";
  }
  $("unknown").textContent = unknown.join(" ");
  $("unknown").hidden = !unknown.length;
  $("project").value = project;
  $("text").value = view.get("text") ?? "";
  for (const part of document.querySelectorAll("[data-project]")) part.hidden = part.dataset.project !== project;
  drawTrail(folder);
  const wanted = $("text").value.trim().toLowerCase();
  return files.filter(({ path }) => path.startsWith(folder) && path.toLowerCase().includes(wanted));
}

const go = keepViewInAddress((changed) => {
  view = changed;
  shown = chooseFiles();
  expectedInAll = expectedOf(shown);
  const folders = grouped(shown, ({ folder }) => folder);
  drawRiskiest(folders);
  drawMap();
  drawChosen();
  $("by-folder").hidden = folders.length < 2;
  drawRows("folders", $("folders"), folders, FIRST_FOLDERS, drawFolderRow);
  drawRows("files", $("ranking"), shown, FIRST_FILES, drawFileRow);
});

$("text").oninput = () => go({ text: $("text").value, files: "", folders: "" }, { typed: true });
$("project").oninput = () => go({ project: $("project").value, folder: "", file: "", files: "", folders: "" });
$("filters").onsubmit = (event) => event.preventDefault();
new ResizeObserver(drawMap).observe($("map"));
