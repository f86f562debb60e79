"use strict";
// Laying out thousands of rows is what would make the page slow.
const FIRST_ROWS = 300;
const byId = (id) => document.getElementById(id);
const table = byId("students");
const rows = [...table.tBodies[0].rows];
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let tag = null;
let limit = FIRST_ROWS;

function draw() {
  const [words, status] = [plain(byId("search").value).split(/\s+/), byId("status").value];
  const fits = (row) =>
    (!status || row.dataset.status === status) &&
    (tag === null || row.dataset.tags.includes(` ${tag} `)) &&
    words.every((word) => plain(row.cells[0].textContent).includes(word));
  const chosen = rows.filter(fits);
  table.tBodies[0].replaceChildren(...chosen.slice(0, limit));
  byId("count").textContent = `${chosen.length} of ${rows.length} students`;
  byId("more").hidden = chosen.length <= limit;
  byId("more").textContent = `Show all ${chosen.length} rows`;
  byId("clear").hidden = tag === null;
}

function sortBy(heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const text = (row) => row.cells[heading.cellIndex].textContent.trim();
  const number = (row) => (text(row) === "" ? -1 : Number(text(row)));
  const words = new Intl.Collator(undefined, { numeric: true });
  const compare = heading.cellIndex < 2 ? (a, b) => words.compare(text(a), text(b)) : (a, b) => number(a) - number(b);
  rows.sort((a, b) => direction * compare(a, b));
  draw();
}

function showOnly(newTag, label) {
  tag = newTag;
  byId("search").value = byId("status").value = "";
  byId("clear").textContent = `${label} ✕`;
  draw();
  byId("table").scrollIntoView();
  byId(tag === null ? "search" : "clear").focus();
}

function showAllRows() {
  limit = Infinity;
  draw();
}

for (const heading of table.tHead.rows[0].cells) heading.onclick = () => sortBy(heading);
for (const button of document.querySelectorAll("[data-tag]")) {
  button.onclick = () => showOnly(button.dataset.tag, button.dataset.label);
}
byId("clear").onclick = () => showOnly(null, "");
byId("search").oninput = byId("status").onchange = draw;
byId("more").onclick = window.onbeforeprint = showAllRows;
draw();
