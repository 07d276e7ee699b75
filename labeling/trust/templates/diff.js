const PAGE = 100;
const FILTERS = ["text", "release", "side", "cause"];
const COLUMNS = data.columns.map(([column]) => column);
const TITLES = { commit: "fix", induced: "brought by" }; // of the lines of `labeling explain`
const compare = new Intl.Collator("en", { numeric: true }).compare;
const isTraced = COLUMNS.includes("inducing");

const commits = data.commits.map(([hash, url, date, message]) => ({
  hash, url, date, message, short: hash.slice(0, 10), subject: message.split("\n", 1)[0],
}));
const issues = data.issues.map(([key, url, type, summary, affects]) => ({ key, url, type, summary, affects }));
const marks = data.marks.map(([commit, issue, cause, inducing, lines]) => ({
  commit: commits[commit],
  issue: issues[issue],
  cause: data.causes[cause],
  inducing: inducing.map((position) => commits[position]),
  lines: lines.map((position) => data.lines[position]),
}));
// A row speaks of its first mark, the one that came nearest to both labelings agreeing.
const files = data.files.map(([release, path, side, ...positions], id) => {
  const own = positions.map((position) => marks[position]);
  const { commit, issue, cause, inducing } = own[0];
  return {
    id, release, path, side, cause, marks: own,
    issue: issue?.key ?? "",
    summary: issue?.summary || commit.subject,
    commit: commit.hash,
    inducing: inducing[0]?.date ?? "",
  };
});
const releaseName = (file) => data.releases[file.release].join(" ");
const linesNamed = (mark, wanted) => mark.lines.filter(([name]) => name === wanted).map(([, text]) => text);

let view;
let matching;

function link(parent, text, address) {
  if (/^https?:\/\//.test(address ?? "")) add(parent, "a", text).href = address;
  else parent.append(text);
}

function drawFile(body, file, isOpen) {
  const [mark] = file.marks;
  const row = add(body, "tr", "", "file");
  const cell = (...given) => addCell(row, ...given);
  cell("short", "", releaseName(file));
  addPath(cell("path"), file.path);
  cell("short", "Defective in", data.sides[file.side]);
  cell("cause", "Cause", file.cause);
  const issue = cell("issue");
  if (mark.issue) link(issue, file.issue, mark.issue.url);
  if (mark.issue?.type) add(issue, "div", `affects: ${mark.issue.affects}`, "note");
  cell("summary whole", "", file.summary);
  drawCommit(cell("short", "Fix"), mark.commit);
  if (isTraced) {
    const inducing = cell("inducing whole", "Bug brought by");
    if (mark.inducing.length) drawCommit(inducing, mark.inducing[0]);
    for (const text of linesNamed(mark, "holds")) add(inducing, "div", text, "note");
  }
  const count = new Set(file.marks.map(({ commit }) => commit)).size;
  const toggle = add(cell("short"), "button", counted(count, "commit"), "plain");
  toggle.ariaExpanded = String(isOpen);
  toggle.id = `open-${file.id}`;
  toggle.onclick = () => {
    const others = view.getAll("open").filter((id) => id !== String(file.id));
    go({ open: isOpen ? others : [...others, file.id] }, { step: false });
    $(toggle.id).focus({ preventScroll: true });
  };
  if (isOpen) drawMarks(add(add(body, "tr", "", "marks"), "td"), file);
}

function drawCommit(cell, commit) {
  link(add(cell, "code"), commit.short, commit.url);
  cell.append(" ");
  add(cell, "span", commit.date, "note date");
}

function drawMarks(cell, file) {
  cell.colSpan = COLUMNS.length + 1;
  const list = add(cell, "ul");
  const denier = data.sides[file.side === "noisy" ? "clean" : "noisy"];
  for (const { commit, issue, cause, inducing, lines } of file.marks) {
    const item = add(list, "li");
    add(item, "p", `Counted by ${data.sides[file.side]}, and not by ${denier}: ${cause}.`);
    const addresses = new Map([commit, ...inducing].map(({ short, url }) => [short, url]));
    if (issue) addresses.set(issue.key, issue.url);
    const terms = add(item, "dl");
    let previous;
    for (const [name, text] of lines) {
      if (name && name !== previous) add(terms, "dt", TITLES[name] ?? name);
      previous = name;
      const line = add(terms, "dd", "", name === "line" ? "code" : "");
      const [first] = text.split(/[ ,]/, 1);
      link(line, first, addresses.get(first));
      line.append(text.slice(first.length));
      if (name === "issue" && !issue.type) line.append(" (not mined)");
    }
    if (commit.message !== commit.subject) {
      add(terms, "dt", "message");
      add(add(terms, "dd"), "pre", commit.message);
    }
  }
}

// The column and direction that the view has under `name`. The buttons of `attribute` show it.
function orderOf(name, attribute) {
  const [, minus, wanted] = /^(-?)(.*)$/s.exec(view.get(name) ?? "");
  let found = null;
  for (const button of document.querySelectorAll(`[data-${attribute}]`)) {
    const isChosen = button.dataset[attribute] === wanted;
    button.parentElement.ariaSort = isChosen ? (minus ? "descending" : "ascending") : null;
    if (isChosen) found = { column: wanted, index: button.parentElement.cellIndex, sign: minus ? -1 : 1 };
  }
  return found;
}

function sortReleases() {
  const { index, sign } = orderOf("order", "order") ?? { index: 0, sign: 1 };
  const body = $("releases").tBodies[0];
  const value = (row, at) => Number(row.cells[at].dataset.value) || 0;
  body.append(...[...body.rows].sort((a, b) => sign * (value(a, index) - value(b, index)) || value(a, 0) - value(b, 0)));
}

function select() {
  const [text, release, side, cause] = FILTERS.map((id) => $(id).value);
  const wanted = text.trim().toLowerCase();
  const says = (...texts) => texts.some((one) => one.toLowerCase().includes(wanted));
  const ofCommits = new Set(wanted && commits.filter((c) => says(c.hash, c.message)));
  const ofIssues = new Set(wanted && issues.filter((i) => says(i.key, i.type, i.summary)));
  const isFound = (mark) => ofIssues.has(mark.issue) || [mark.commit, ...mark.inducing].some((c) => ofCommits.has(c));
  const found = files.filter(
    (file) =>
      (!release || releaseName(file) === release) &&
      (!side || file.side === side) &&
      (!cause || file.cause === cause) &&
      (says(file.path) || file.marks.some(isFound)),
  );
  const order = orderOf("sort", "column");
  return order ? found.sort((a, b) => order.sign * compare(a[order.column], b[order.column])) : found;
}

const lastPage = () => Math.max(1, Math.ceil(matching.length / PAGE));
const page = () => Math.min(Math.max(1, parseInt(view.get("page")) || 1), lastPage());

function drawFiles(start = (page() - 1) * PAGE, size = PAGE) {
  const body = $("files").tBodies[0];
  const open = new Set(view.getAll("open").map(Number));
  const shown = matching.slice(start, start + size);
  body.replaceChildren();
  for (const file of shown) drawFile(body, file, open.has(file.id));
  $("shown").value = shown.length ? `${start + 1}–${start + shown.length} of ${matching.length}` : "No file matches";
  $("previous").disabled = page() === 1;
  $("next").disabled = page() === lastPage();
}

// An address may have been made for another page, and name what this one lacks.
function setFilters() {
  const unknown = [];
  for (const id of FILTERS) {
    $(id).value = view.get(id) ?? "";
    if ($(id).selectedIndex < 0) {
      unknown.push(`This page has no ${id} “${view.get(id)}”, so every ${id} is listed.`);
      $(id).value = "";
    }
  }
  $("unknown").textContent = unknown.join(" ");
  $("unknown").hidden = !unknown.length;
}

const go = keepViewInAddress((changed) => {
  view = changed;
  setFilters();
  sortReleases();
  matching = select();
  drawFiles();
});

// An address that names rows opens at them.
function showRows() {
  if (![...FILTERS, "sort", "page", "open"].some((name) => view.has(name))) return;
  $("listing").scrollIntoView();
  const opened = document.querySelector(".marks");
  if ($("unknown").hidden && opened?.getBoundingClientRect().top > innerHeight) {
    opened.previousElementSibling.scrollIntoView();
  }
}

// A spreadsheet runs a cell that starts like a formula. A leading apostrophe stops it.
const csvCell = (text) => `"${text.replace(/^'*[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;

function csvRow(file) {
  const [mark] = file.marks;
  const [project, release] = data.releases[file.release];
  const traced = {
    inducing_commit: mark.inducing.map(({ hash }) => hash).join(" "),
    induced: mark.inducing[0]?.date ?? "",
    inducing_subject: mark.inducing[0]?.subject ?? "",
  };
  return {
    project, release, path: file.path, defective_in: data.sides[file.side], cause: file.cause,
    issue: file.issue, commit: file.commit, issue_type: mark.issue?.type ?? "", summary: file.summary,
    commits: [...new Set(file.marks.map(({ commit }) => commit.hash))].join(" "),
    affects: mark.issue?.affects ?? "",
    ...(isTraced ? traced : {}),
    explanation: mark.lines.map((line) => line.filter(Boolean).join(": ")).join(" | "),
  };
}

function download() {
  const header = Object.keys(csvRow(files[0]));
  const rows = matching.map((file) => Object.values(csvRow(file)).map(csvCell));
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
$("download").disabled = !files.length;
for (const button of document.querySelectorAll("[data-column]")) {
  const { column } = button.dataset;
  button.onclick = () => go({ sort: view.get("sort") === column ? `-${column}` : column, page: "" });
}
for (const button of document.querySelectorAll("[data-order]")) {
  const { order } = button.dataset; // the greatest come first
  button.onclick = () => go({ order: view.get("order") === `-${order}` ? order : `-${order}` });
}
for (const button of document.querySelectorAll("[data-cause], [data-release]")) {
  const { release = "", cause = "" } = button.dataset;
  button.onclick = () => {
    go({ text: "", side: "", page: "", release, cause });
    $("listing").scrollIntoView();
  };
}
// Paper has no Next button, so it gets the view from its start, up to a limit.
onbeforeprint = () => drawFiles(0, data.printed);
onafterprint = () => drawFiles();
onhashchange = showRows;
showRows();
