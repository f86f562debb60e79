// The class, and which of its marks stand. The rules are those of batch/marks.
//
// A mark is a row of a marks file. It is never edited: a correction is a later row, and an empty one takes a mark back.
// `given` has the rows that gradeline last read, and the keeper has those made since.
let title, maxScore, classKey, given, saves, rubric, students, groups, warnings, studentsById;
// All rows by their subject. A row has no `id` until gradeline has read it.
let ledger = new Map();

// Called by class.js.
function takeClass(data) {
  ({ title, maxScore, classKey, given, saves, rubric, students, groups, warnings } = data);
  studentsById = new Map(students.map((one) => [one.who.id, one]));
}

// A page that is opened from disk can load nothing but scripts.
function loadScript(path) {
  return new Promise((onload, onerror) => {
    const script = element("script", { src: `${path}?${randomId()}`, onload, onerror });
    document.head.append(script);
    script.addEventListener("load", () => script.remove());
  });
}

const randomId = () => crypto.getRandomValues(new Uint32Array(2)).reduce((id, part) => id + part.toString(36), "");
const label = ({ who }) => (who.name ? `${who.id} (${who.name})` : who.id);
const itemById = (id) => rubric.find((item) => item.id === id);
const automatic = (one, item) => one.automatic[rubric.indexOf(item)];
const versionOf = (submission) => studentsById.get(submission)?.version;
const subject = (one, item) => ({ submission: one.who.id, item: item?.id ?? "", code_line: "" });

const whole = (mark) => ({ score: "", comment: "", deductions: [], off: "", max_score: "", ...mark });
const isDefinition = (mark) => mark.submission === "" && mark.deductions?.length === 1;
const subjectOf = (mark) => JSON.stringify([mark.submission, mark.item, isDefinition(mark) ? mark.deductions[0] : mark.code_line]);
const isBy = (mark, marker) => marker !== "" && mark.marker.toLowerCase() === marker.toLowerCase();
const saysSomething = (mark) =>
  mark.score !== "" || mark.comment !== "" || (isDefinition(mark) ? mark.off !== "" : mark.deductions.length > 0);
// One name in two browsers may be two people.
const isOwn = (mark, { marker, browser }) =>
  isBy(mark, marker) && mark.time !== "" && (!browser || !mark.browser || mark.browser === browser);
const isSame = (mark, other) => isBy(other, mark.marker) && other.time === mark.time;
const replaces = (mark, other) =>
  (isOwn(other, mark) && mark.time > other.time) ||
  mark.replaces.some((name) => name === other.id || (name.toUpperCase() === other.time && !isSame(mark, other)));

function readLedger() {
  ledger = new Map();
  const add = (mark) => ledger.set(subjectOf(mark), [...marksOn(mark), whole(mark)]);
  keeper.given().forEach(add);
  for (const mark of keeper.marks()) if (!marksOn(mark).some((other) => isSame(mark, other))) add(mark);
}

const marksOn = (subject) => ledger.get(subjectOf(subject)) ?? [];
const allMarks = () => [...ledger.values()].flat();

function standing(subject) {
  const marks = marksOn(subject);
  const left = marks.filter((mark) => saysSomething(mark) && !marks.some((other) => replaces(other, mark)));
  return left.filter((mark, at) => !mark.id || at === left.findIndex((other) => other.id === mark.id && other.version === mark.version));
}

function isScore(score, item) {
  return /^(\d+\.?|\d*\.\d\d?)$/.test(score) && Number(score) <= item.max_score;
}

// What gradeline will make of a subject's marks: a score and comment, or a `doubt` and the marks that are `doubted`.
function decide(subject) {
  const item = itemById(subject.item);
  const marks = standing(subject).map((mark) => (item ? withDeductions(mark, item) : mark));
  const current = marks.filter((mark) => mark.version === versionOf(subject.submission));
  const scored = current.filter((mark) => mark.score !== "");
  const old = marks.filter((mark) => !current.includes(mark) && (current.length === 0 || (mark.score !== "" && scored.length === 0)));
  const fits = (mark) =>
    item &&
    !mark.problem &&
    isScore(mark.score, item) &&
    (Number(mark.score) === 0 || Number(mark.max_score ?? item.max_score) === item.max_score);
  const comment = [...new Set(current.map((mark) => mark.comment).filter(Boolean))].join("\n");
  const doubtful = (doubt) => ({ score: "", comment: "", doubt, doubted: scored, current: [] });
  if (!scored.every(fits)) return doubtful("refused");
  if (new Set(scored.map((mark) => Number(mark.score))).size > 1) return doubtful("conflict");
  return { score: scored[0]?.score ?? "", comment, doubt: old.length > 0 ? "outdated" : null, doubted: old, current };
}

// Whether the student can have no final score until this item has a mark.
function needsMark(one, item) {
  const { score, doubted } = decide(subject(one, item));
  const needsPerson = automatic(one, item) === null || one.unsettled.includes(item.id);
  return doubted.some((mark) => mark.score !== "") || (score === "" && needsPerson);
}

// A new row, which replaces the marker's own and every other that this page knows on the subject.
function newMark(subject, said) {
  const [known, author] = [marksOn(subject), { marker: marker(), browser: keeper.browser() }];
  const own = known.filter((mark) => isOwn(mark, author));
  const seen = known.filter((mark) => !own.includes(mark)).map((mark) => mark.id ?? mark.time);
  // A correction is later than what it corrects, even if this clock is behind.
  const time = new Date(Math.max(Date.now(), ...known.map((mark) => (Date.parse(mark.time) || 0) + 1))).toISOString();
  const replaced = [...new Set([...seen, ...own.flatMap((mark) => mark.replaces)])];
  const max_score = itemById(subject.item)?.max_score ?? null;
  return whole({ ...subject, version: versionOf(subject.submission) ?? "", max_score, ...said, ...author, time, replaces: replaced });
}

function give(...marks) {
  keeper.keep({ id: randomId(), marks });
  readLedger();
}
