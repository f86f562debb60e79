// Reusable comments with a value. The rules are those of batch/marks/deductions.rs.
//
// A row without a submission defines one. Its id opens with the letter that gives it, so the letter keeps its meaning.
const LETTERS = "abcdefghijopqrstuvwyz";

const hundredths = (points) => Math.round(points * 100) / 100;
const within = (score, item) => hundredths(Math.min(Math.max(score, 0), item.max_score));
const baseOf = (one, item) => (one && automatic(one, item)) ?? item.max_score;
const definitionSubject = (item, id) => ({ submission: "", item: item.id, code_line: "", deductions: [id] });
const linesIn = (text) => text.split("\n").map((line) => line.trim());

function deduction(item, id) {
  const [all, rows] = [marksOn(definitionSubject(item, id)), standing(definitionSubject(item, id))];
  const { comment = "", off = "" } = rows.toSorted((one, other) => one.time.localeCompare(other.time)).at(-1) ?? {};
  const isBroken = all.length === 0 || rows.some((row) => row.problem || row.off !== off);
  return { id, comment, off, isBroken, maker: all.toSorted((one, other) => one.time.localeCompare(other.time))[0] };
}

// Also those that were removed, whose letters are not given out again. Of two markers' with one letter, the own has it.
function deductionsOf(item) {
  const ids = new Set(allMarks().flatMap((mark) => (isDefinition(mark) && mark.item === item.id ? mark.deductions : [])));
  const all = [...ids].map((id) => deduction(item, id));
  all.sort((one, other) => isBy(other.maker, marker()) - isBy(one.maker, marker()) || one.maker.time.localeCompare(other.maker.time));
  const letterOf = ({ id }) => (id[1] === "-" && LETTERS.includes(id[0]) ? id[0] : "");
  return all.map((one) => ({ ...one, letter: all.find((other) => letterOf(other) === letterOf(one)) === one ? letterOf(one) : "" }));
}

// `null` if none of them has a value.
function totalOff(deductions) {
  const valued = deductions.filter((one) => one.off !== "");
  return valued.length === 0 ? null : hundredths(valued.reduce((sum, one) => sum + Number(one.off), 0));
}

// What a score becomes when its deductions go from `then` to `now`.
function shifted(score, then, now, one, item) {
  const base = baseOf(one, item);
  return within((score === "" || Number(score) === within(base - then, item) ? base : Number(score) + then) - now, item);
}

// The row with the comments and the score that its deductions now give.
function withDeductions(mark, item) {
  if (mark.deductions.length === 0 || mark.problem) return mark;
  const all = mark.deductions.map((id) => deduction(item, id));
  const comment = [...all, mark].flatMap((one) => one.comment || []).join("\n");
  if (all.some((one) => one.isBroken)) return { ...mark, comment, score: mark.score || "?", problem: "deduction" };
  const off = totalOff(all);
  if (off === null || Number(mark.score) > item.max_score) return { ...mark, comment };
  const score = shifted(mark.score, mark.off === "" ? off : Number(mark.off), off, studentsById.get(mark.submission), item);
  return { ...mark, comment, score: String(score) };
}

// Gives the new deduction.
function define(item, comment, off) {
  const taken = deductionsOf(item).map((one) => one.letter);
  const letter = [...LETTERS].find((free) => !taken.includes(free)) ?? "0";
  // Its first words make a marks file readable.
  const words = plain(comment).match(/[a-z\d]+/g) ?? [];
  const id = [letter, ...words.slice(0, 3), randomId().slice(-5)].join("-");
  give(newMark(definitionSubject(item, id), { comment, off }));
  return deduction(item, id);
}

// The deductions whose comments are lines of this text, and the text without those. The `preferred` ids win a tie.
function deductionsIn(text, item, preferred) {
  const all = deductionsOf(item).filter((one) => one.comment !== "" && !one.isBroken);
  all.sort((one, other) => preferred.includes(other.id) - preferred.includes(one.id));
  const find = (line) => all.find((one) => one.comment === line.trim());
  const rest = text.split("\n").filter((line) => !find(line));
  return { used: [...new Set(linesIn(text).flatMap((line) => find(line) ?? []))], rest: rest.join("\n").trim() };
}

const deductionIds = ({ current, doubted }) => [...current, ...doubted].flatMap((mark) => mark.deductions);

// The cells of a mark with this score, deductions and own comment. An empty score is left to the deductions.
function saying(one, item, score, used, comment) {
  const off = totalOff(used);
  const total = score === "" && off !== null ? within(baseOf(one, item) - off, item) : score;
  return { score: String(total), comment, deductions: used.map(({ id }) => id), off: used.length > 0 ? String(off ?? 0) : "" };
}

const valueInWords = ({ off }) => (off === "" ? "" : Number(off) < 0 ? `+${-off}` : `−${Number(off)}`);
