// The item's reusable comments on the desk. The comment box has a line for each that the student has.
let edited = null;

const draftScore = () => byId("score").value.trim().replace(",", ".");
const draftDeductions = () => deductionsIn(byId("comment").value, item(), deductionIds(decide(here())));

// Gives the deduction, or takes it away, and moves the score by its value.
function toggle(id) {
  const [{ used, rest }, score] = [draftDeductions(), draftScore()];
  const isGiven = used.some((one) => one.id === id);
  const now = isGiven ? used.filter((one) => one.id !== id) : [...used, deduction(item(), id)];
  const [before, after] = [totalOff(used), totalOff(now)];
  const comment = [...now.map((one) => one.comment), rest].filter(Boolean).join("\n");
  if (deduction(item(), id).off === "" || Number.isNaN(Number(score))) return fill({ score, comment });
  const moved = shifted(score, before ?? 0, after ?? 0, student(), item());
  fill({ score: after === null && moved === baseOf(student(), item()) ? "" : String(moved), comment });
}

// The cells for what is in the two boxes. A new line of comment becomes reusable, and is worth what it takes off here.
function draftSaying(score, before) {
  let { used, rest } = draftDeductions();
  if (rest !== "" && !rest.includes("\n") && !linesIn(before.comment).includes(rest)) {
    const off = hundredths(within(baseOf(student(), item()) - (totalOff(used) ?? 0), item()) - Number(score));
    const hasValue = score !== "" && (off !== 0 || totalOff(used) === null);
    [used, rest] = [[...used, define(item(), rest, hasValue ? String(off) : "")], ""];
  }
  return saying(student(), item(), score, used, rest);
}

function showReusable() {
  const marks = students.flatMap((one) => standing(subject(one, item())));
  const { used } = draftDeductions();
  const all = deductionsOf(item()).filter((one) => one.comment !== "");
  const row = (one) => {
    const words = [element("b", {}, one.isBroken ? "Markers disagree:" : valueInWords(one)), ` ${one.comment}`];
    const give = choice(one.letter, words, () => (one.isBroken ? edit(one.id) : toggle(one.id)));
    give.ariaPressed = String(used.some(({ id }) => id === one.id));
    const change = button("Edit", () => edit(one.id));
    Object.assign(change, { className: "link", ariaLabel: `Edit “${one.comment}”` });
    change.dataset.key = one.letter.toUpperCase();
    return element("div", {}, give, change);
  };
  // Comments from a spreadsheet have no identity until they are given here.
  const isPlain = (mark) => mark.deductions.length === 0 && mark.comment !== "" && !all.some((one) => one.comment === mark.comment);
  const plainOnes = new Map(marks.filter(isPlain).map((mark) => [`${mark.score} ${mark.comment}`, mark]));
  const plainRow = (mark) =>
    element(
      "div",
      {},
      choice(null, wordsOf(mark, mark.score), () => fill(mark)),
    );
  all.sort((one, other) => other.letter.length - one.letter.length || one.letter.localeCompare(other.letter));
  redraw("reuse", [...all.map(row), ...[...plainOnes.values()].map(plainRow)]);
}

function edit(id) {
  if (!commit() || !hasMarker()) return;
  edited = { item: item(), ...deduction(item(), id) };
  const count = students.filter((one) => deductionIds(decide(subject(one, item()))).includes(id)).length;
  byId("edit-count").textContent = `This changes it for ${count} ${count === 1 ? "student" : "students"}.`;
  [byId("edit-comment").value, byId("edit-off").value] = [edited.comment, edited.off];
  byId("edit").showModal();
  byId("edit-off").select();
}

function redefine(comment, off) {
  readLedger();
  // A mark that rests on this value would otherwise be left without a score.
  give(newMark(definitionSubject(edited.item, edited.id), { comment, off: off || (edited.off && "0") }));
  byId("edit").close();
  resumeMarking();
}

byId("edit").onsubmit = (event) => {
  event.preventDefault();
  const off = byId("edit-off").value.trim().replace(",", ".");
  redefine(byId("edit-comment").value.trim(), off && String(Number(off)));
};
byId("edit-remove").onclick = () => redefine("", "");
byId("edit-cancel").onclick = () => byId("edit").close();
