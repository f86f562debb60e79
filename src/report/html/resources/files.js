// The marker's name, and their file of marks.
const COLUMNS = [
  "submission",
  "item",
  "score",
  "comment",
  "deductions",
  "off",
  "version",
  "max_score",
  "code_line",
  "marker",
  "time",
  "replaces",
  "browser",
];

let markerName = "";
const marker = () => markerName;
const hasMarker = () => marker() !== "" || complain("Give your name first. Your marks are saved under it.", "marker");

function setMarker(next) {
  readLedger();
  if (!isServed && next.toLowerCase() !== marker().toLowerCase() && keeper.unsaved() > 0) {
    byId("marker").value = marker();
    return complain(`Save the marks of ${marker()} before you change the name.`, "save");
  }
  byId("marker").value = markerName = next;
  storage.set("gradeline marker", next);
  if (next !== "") adoptFormat1();
  complain("");
  refresh();
}

// A marker's last word on each subject, on any version of the work.
function rowsOf(marker) {
  return [...ledger.values()].flatMap((marks) => {
    const own = marks.filter((mark) => isBy(mark, marker));
    return own.filter((mark) => !own.some((other) => replaces(other, mark)));
  });
}

// A file stands alone, so it also defines the other markers' deductions that it uses.
function fileOf(marker) {
  const own = rowsOf(marker);
  const used = own.flatMap((mark) => mark.deductions.flatMap((id) => standing(definitionSubject({ id: mark.item }, id))));
  return [...new Set([...own.filter(isDefinition), ...used, ...own])];
}

// The header's last cell names this save. It stays when rows are deleted, and so shows that they were.
function toCsv(marks, save) {
  const cell = (text) => `"${/^'*\s*[=+\-@＝＋－＠]/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
  const cells = (mark) => [...COLUMNS.map((column) => [mark[column] ?? ""].flat().join(" ")), ""];
  const rows = [[...COLUMNS, `saved ${save} for ${title}`], ...marks.map(cells)];
  return `\ufeff${rows.map((row) => row.map(cell).join(",")).join("\r\n")}\r\n`;
}

// Gives null unless the page saved the file. A spreadsheet may have saved it again since.
function fromCsv(text) {
  const separator = text.match(/^"?submission"?([,;\t])/)?.[1] ?? ",";
  const cells = new RegExp(`(?:"((?:[^"]|"")*)"|([^"${separator}\\r\\n]*))(${separator}|\\r?\\n)`, "gy");
  const [rows, ended] = [[[]], `${text.replace(/[\r\n]+$/, "")}\n`];
  let read = 0;
  for (const [all, quoted, bare, end] of ended.matchAll(cells)) {
    rows.at(-1).push((bare ?? quoted.replaceAll('""', '"')).replace(/^'(?='*\s*[=+\-@＝＋－＠])/, ""));
    if (end !== separator) rows.push([]);
    read += all.length;
  }
  const [header, ...body] = rows.slice(0, -1);
  if (read !== ended.length || !["submission", "item", "marker", "time"].every((column) => header.includes(column))) return null;
  const [, save, savedFor] = header.at(-1).match(/^saved (\S+) for (.*)$/s) ?? [];
  const markOf = (row) => {
    const mark = Object.fromEntries(COLUMNS.map((column) => [column, row[header.indexOf(column)] ?? ""]));
    const [list, number] = [(column) => mark[column].split(" ").filter(Boolean), (column) => mark[column].replace(",", ".")];
    const numbers = { score: number("score"), off: number("off"), max_score: mark.max_score ? Number(number("max_score")) : null };
    return { ...mark, ...numbers, replaces: list("replaces"), deductions: list("deductions"), isSaved: true, saves: save ? [save] : [] };
  };
  return { marks: body.map(markOf), savedFor };
}

async function save() {
  if (!commit() || !hasMarker()) return;
  // A run since this page was opened may have read a file from which rows were deleted.
  await loadClass().catch(() => {});
  readLedger();
  const id = randomId();
  const href = URL.createObjectURL(new Blob([toCsv(fileOf(marker()), id)], { type: "text/csv" }));
  element("a", { href, download: `marks-${marker().replace(/[^\p{L}\p{N}\p{M}]+/gu, "-")}.csv` }).click();
  keeper.noteSaved(id);
  refresh();
}

// Takes the rows that are newer than those known here.
async function load(file) {
  const { marks, savedFor } = fromCsv(await file.text()) ?? {};
  if (!marks) return complain(`${file.name} was not saved by this page. Give it to gradeline grade as --marks, and reload.`);
  const onWork = marks.filter((mark) => !isDefinition(mark));
  if (onWork.length > 0 && !onWork.some((mark) => mark.version === versionOf(mark.submission))) {
    const named = savedFor && savedFor !== title ? `, “${savedFor}”` : "";
    return complain(`${file.name} is for another class or assignment${named}: none of its marks is on this work. Nothing was taken.`);
  }
  readLedger();
  const isKnown = (mark) => marksOn(mark).some((other) => isBy(other, mark.marker) && other.time >= mark.time);
  const newer = marks.filter((mark) => mark.marker !== "" && (isDefinition(mark) || studentsById.has(mark.submission)) && !isKnown(mark));
  give(...newer);
  complain("");
  refresh();
  const count = newer.filter((mark) => !isDefinition(mark)).length;
  byId("notice").textContent = `${count} of the ${onWork.length} marks in ${file.name} were new here.`;
}

// Format 1 kept all marks in one entry under the page's path, without a marker. The first marker here takes them over.
function adoptFormat1() {
  const key = `gradeline ${location.pathname} ${title}`;
  for (const [about, { score, comment, outOf }] of Object.entries(JSON.parse(storage.get(key) ?? "{}"))) {
    const [submission, item, version] = JSON.parse(about);
    const subject = { submission, item, code_line: "" };
    // A mark on the present work goes before one on earlier work. Rows that a file gives already stay as they are.
    const isTaken = standing(subject).some((other) => other.id || other.version === versionOf(submission));
    if (score + comment !== "" && !isTaken) give(newMark(subject, { score, comment, version, max_score: outOf }));
  }
  if (storage.get(key) !== null) storage.remove(key);
}

byId("marker").onchange = (event) => setMarker(event.target.value.trim());
byId("marker").onfocus = () => {
  const known = new Set(allMarks().flatMap((mark) => mark.marker || []));
  byId("markers").replaceChildren(...[...known].map((name) => new Option(name)));
};
byId("save").onclick = save;
byId("load").onclick = () => commit() && byId("file").click();
byId("file").onchange = ({ target }) => load(target.files[0]).then(() => (target.value = ""));
