"use strict";
const byId = (id) => document.getElementById(id);
const { title, rubric, students } = JSON.parse(byId("data").textContent);
const storageKey = `gradeline ${location.pathname} ${title}`;
let marks = recall();
let isSaved = true;

const itemAt = () => byId("item").selectedIndex;
const item = () => rubric[itemAt()];
const student = () => students[byId("student").selectedIndex];
// The version is in the key, so that a mark does not pass to new work.
const keyOf = (one, of = item()) => JSON.stringify([one.who.id, of.id, one.version]);
const hasScore = (one) => Boolean(marks[keyOf(one)]?.score) || one.scores[itemAt()] !== null;

function recall() {
  try {
    return JSON.parse(localStorage.getItem(storageKey)) ?? {};
  } catch {
    return {};
  }
}

function remember(change) {
  try {
    // Another tab may have added marks of its own.
    const all = { ...marks, ...recall() };
    change(all);
    localStorage.setItem(storageKey, JSON.stringify(all));
    marks = all;
  } catch {
    change(marks);
    byId("so-far").textContent = "This browser keeps nothing, so save the CSV before you leave.";
  }
  isSaved = false;
}

function problemWith(score, of) {
  if (score === "" || (/^(\d+\.?|\d*\.\d\d?)$/.test(score) && Number(score) <= of.max_score)) return "";
  return `Give a number from 0 to ${of.max_score}, with at most two decimals.`;
}

function takeMark() {
  const mark = { score: byId("score").value.trim().replace(",", "."), comment: byId("comment").value.trim() };
  // Kept with the mark, as the item's points may change before it is saved.
  mark.outOf = item().max_score;
  const problem = problemWith(mark.score, item());
  byId("problem").textContent = problem;
  byId("score").ariaInvalid = String(problem !== "");
  remember((all) => (all[keyOf(student())] = problem ? { ...mark, score: "" } : mark));
  showProgress();
}

function showProgress() {
  byId("progress").textContent = `${students.filter(hasScore).length} of ${students.length} have a score`;
}

function show() {
  const mark = marks[keyOf(student())] ?? { score: "", comment: "" };
  const [score, isMarked] = [student().scores[itemAt()], student().marked.includes(itemAt())];
  [byId("score").value, byId("comment").value] = [mark.score, mark.comment];
  byId("out-of").textContent = `Score, out of ${item().max_score}`;
  byId("problem").textContent = "";
  byId("so-far").textContent = isMarked
    ? `A marks file gives ${score}. To change that, replace its row there.`
    : score === null ? "" : `The checks gave ${score}. A score here overrides that.`;
  const used = new Set(students.map((one) => marks[keyOf(one)]?.comment).filter(Boolean));
  byId("comments").replaceChildren(...[...used].map((comment) => new Option(comment)));
  showProgress();
  loadWork();
}

function loadWork() {
  const script = document.createElement("script");
  script.src = `staff/${student().who.stem}.js?${student().version}`;
  script.onload = () => script.remove();
  script.onerror = () => (byId("work").textContent = "This student's work is missing: keep the folder staff beside this page.");
  byId("work").replaceChildren();
  document.head.append(script);
}

// Called by each student's script. gradeline made the markup, and escaped all text in it.
function showWork(id, markup) {
  if (id !== student().who.id) return;
  byId("work").innerHTML = markup;
  for (const part of document.querySelectorAll("#work [data-item]")) part.hidden = part.dataset.item !== item().id;
  const dialogs = [...document.querySelectorAll("#work [data-items]")];
  const own = dialogs.filter((dialog) => dialog.dataset.items.split(" ").includes(item().id));
  const shown = own.length > 0 ? own : dialogs;
  for (const dialog of dialogs) {
    dialog.hidden = !shown.includes(dialog);
    dialog.open = shown.slice(0, 3).includes(dialog);
  }
}

function goTo(index) {
  if (byId("problem").textContent === "" && index >= 0 && index < students.length) {
    byId("student").selectedIndex = index;
    show();
  }
  byId("score").focus();
}

function cell(text) {
  const isFormula = /^'*\s*[=+\-@＝＋－＠]/.test(text);
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function save() {
  const rows = [["submission", "item", "score", "comment", "version", "max_score"]];
  marks = { ...marks, ...recall() };
  for (const of of rubric) {
    for (const one of students) {
      const mark = marks[keyOf(one, of)];
      if (!mark?.score && !mark?.comment) continue;
      rows.push([one.who.id, of.id, mark.score, mark.comment, one.version, String(mark.outOf)]);
    }
  }
  const text = `\ufeff${rows.map((row) => row.map(cell).join(",")).join("\r\n")}\r\n`;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = "marks.csv";
  link.click();
  isSaved = true;
}

byId("item").append(...rubric.map((of) => new Option(`${of.id}: ${of.title}`.slice(0, 70))));
byId("student").append(...students.map(({ who }) => new Option(who.name ? `${who.id} (${who.name})` : who.id)));
const firstOpen = rubric.findIndex((_, at) => students.some((one) => one.scores[at] === null));
byId("item").selectedIndex = Math.max(0, firstOpen);
byId("item").onchange = byId("student").onchange = show;
byId("score").oninput = byId("comment").oninput = takeMark;
byId("previous").onclick = () => goTo(byId("student").selectedIndex - 1);
byId("unmarked").onclick = () => {
  const later = students.findIndex((one, at) => at > byId("student").selectedIndex && !hasScore(one));
  goTo(later >= 0 ? later : students.findIndex((one) => !hasScore(one)));
};
byId("mark").onsubmit = (event) => {
  event.preventDefault();
  goTo(byId("student").selectedIndex + 1);
};
byId("save").onclick = save;
byId("forget").onclick = () => {
  if (!confirm("Remove all the marks that you entered in this browser? Saved CSV files stay.")) return;
  remember((all) => Object.keys(all).forEach((key) => delete all[key]));
  isSaved = true;
  show();
};
window.onbeforeunload = () => (isSaved ? undefined : true);
show();
