"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data")?.textContent ?? "null");
const thousands = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

// Users' text reaches a page only as text nodes.
function add(parent, tag, text = "", className = "") {
  const node = parent.appendChild(document.createElement(tag));
  node.textContent = text;
  if (className) node.className = className;
  return node;
}

// The label shows where the row is a card.
function addCell(row, className, label = "", text = "") {
  const cell = add(row, "td", text, className);
  if (label) cell.dataset.label = label;
  return cell;
}

// A path whose lines break after its slashes.
function addPath(parent, path) {
  for (const part of path.split(/(?<=\/)/)) parent.append(part, document.createElement("wbr"));
}

// A page's view (filters, order, what is open) is kept in its address, so that it can be shared
// and Back works. `draw` is called with it now, and whenever it changes.
function keepViewInAddress(draw) {
  let typing = false; // a search adds one step to the history, not one for each letter
  const read = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  addEventListener("popstate", () => {
    typing = false;
    draw(read());
  });
  draw(read());
  return function go(changes, { step = true, typed = false } = {}) {
    const view = read();
    for (const [name, values] of Object.entries(changes)) {
      view.delete(name);
      for (const value of [values].flat()) if (value !== "") view.append(name, value);
    }
    history[step && !(typed && typing) ? "pushState" : "replaceState"](null, "", `#${view}`);
    typing = typed;
    draw(view);
  };
}

// A link within the page leaves the view in the address as it is.
for (const link of document.querySelectorAll("a.jump")) {
  link.onclick = (event) => {
    event.preventDefault();
    const target = $(link.hash.slice(1));
    target.scrollIntoView();
    (target.querySelector("input") ?? target).focus({ preventScroll: true });
  };
}

// A box that is wider than the screen says so, and can be scrolled from the keyboard.
for (const box of document.querySelectorAll(".scroll")) {
  const hint = add(box.parentElement, "p", "There is more to the right: scroll sideways →", "hint screen");
  box.before(hint);
  const update = () => {
    hint.hidden = box.scrollWidth <= box.clientWidth + 1;
    box.tabIndex = hint.hidden ? -1 : 0;
    box.classList.toggle("cut", box.scrollLeft + box.clientWidth < box.scrollWidth - 1);
  };
  box.onscroll = update;
  const observer = new ResizeObserver(update);
  for (const watched of [box, box.firstElementChild]) observer.observe(watched);
  update();
}
