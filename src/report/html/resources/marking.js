// The desk. What is typed is a draft until the marker goes on or saves, and a draft that is no score stops both.
const DOUBT_KEYS = "klmn";
const DOUBTS = {
  outdated: "The student has handed in other work since this was marked.",
  conflict: "Markers gave different scores.",
  refused: "This score cannot be used as it is.",
};
// The place is in the address, so that a reload or a link from another page comes back to it.
const place = { item: "", student: "", order: "id" };
const item = () => itemById(place.item) ?? rubric[0];
const student = () => studentsById.get(place.student) ?? students[0];
const here = () => subject(student(), item());
let isDraft = false;
// The version of the work that the draft is about.
let shownVersion = "";

const loadClass = () => loadScript("class.js").then(listChoices);

function complain(problem, field) {
  byId("problem").textContent = problem;
  for (const id of ["score", "marker"]) byId(id).ariaInvalid = String(id === field);
  byId(field)?.focus();
  return false;
}

function focusScore() {
  byId("score").focus();
  byId("score").select();
}

function resumeMarking() {
  complain("");
  showMark();
  focusScore();
}

// Turns the draft into a mark. Gives false, and says why, if it cannot.
function commit() {
  closeEditor();
  if (!commitOverall()) return false;
  if (!isDraft) return true;
  readLedger();
  const [score, comment, before] = [draftScore(), byId("comment").value.trim(), decide(here())];
  if (score !== "" && !isScore(score, item())) {
    return complain(`Give a number from 0 to ${item().max_score}, with at most two decimals. Esc undoes your typing.`, "score");
  }
  if (score === "" && before.doubted.some((mark) => mark.score !== "")) {
    return complain("Give a score, or keep or drop the earlier one. Esc undoes your typing.", "score");
  }
  if (!hasMarker()) return false;
  if (score !== before.score || comment !== before.comment) {
    const said = draftSaying(score && String(Number(score)), before);
    give(newMark(here(), { ...said, version: shownVersion }));
  }
  complain("");
  showMark();
  return true;
}

function commitOverall() {
  const box = byId("overall");
  if (box.value.trim() === box.defaultValue) return true;
  if (!hasMarker()) return false;
  box.value = box.defaultValue = box.value.trim();
  give(newMark(subject(student()), { comment: box.value }));
  showProgress();
  return true;
}

function fill({ score, comment }) {
  [byId("score").value, byId("comment").value] = [score, comment];
  isDraft = true;
  showReusable();
  focusScore();
}

const wordsOf = (mark, points) => [element("b", {}, points), ` ${mark.comment}`];

function showDoubt({ doubt, doubted }) {
  byId("doubt").hidden = !doubt;
  if (!doubt) return;
  const keep = (mark, at) => {
    const words = wordsOf(mark, mark.score && `${mark.score}/${mark.max_score ?? item().max_score}`);
    if (mark.marker) words.push(element("span", { className: "faint" }, ` (${mark.marker})`));
    return choice(DOUBT_KEYS[at], ["Keep ", ...words], () => {
      fill(mark);
      commit();
    });
  };
  const drop = () => {
    if (hasMarker()) give(newMark(here(), {}));
    if (hasMarker()) resumeMarking();
  };
  const checks = automatic(student(), item());
  const dropped = checks === null ? "Drop" : `Drop, so that the checks' ${checks} stands`;
  redraw("doubt", [element("b", {}, DOUBTS[doubt]), ...doubted.map(keep), choice("x", dropped, drop)]);
}

function showOverall() {
  const [box, { comment, doubted }] = [byId("overall"), decide(subject(student()))];
  if (box.value === box.defaultValue) box.value = box.defaultValue = comment;
  const earlier = doubted.map((mark) => mark.comment).join("\n");
  const settle = (comment) => () => {
    if (hasMarker()) give(newMark(subject(student()), { comment }));
    showMark();
  };
  const offer = [element("b", {}, "On earlier work: "), earlier, " ", button("Keep", settle(earlier)), " ", button("Remove", settle(""))];
  redraw("earlier-overall", earlier === "" ? [] : offer);
}

function showProgress() {
  const waits = (of) => students.filter((one) => needsMark(one, of)).length;
  byId("progress").textContent = `${students.length - waits(item())} of ${students.length} have a score`;
  const others = rubric.filter((of) => of !== item() && needsMark(student(), of));
  const link = (of) => [
    " ",
    Object.assign(
      button(of.id, () => goTo({ item: of })),
      { className: "link" },
    ),
  ];
  redraw("waiting", others.length === 0 ? [] : ["This student also needs a mark for", ...others.flatMap(link)]);
  byId("unsaved").textContent = keeper.status();
  redraw(
    "troubles",
    keeper.state.problems.map((problem) => element("p", { className: "finding lines" }, problem)),
  );
}

function showMark() {
  const [decision, checks] = [decide(here()), automatic(student(), item())];
  // Setting a box to what it holds would move the caret.
  for (const id of ["score", "comment"]) if (byId(id).value !== decision[id]) byId(id).value = decision[id];
  [isDraft, shownVersion] = [false, student().version];
  const others = new Set(decision.current.filter((mark) => !isBy(mark, marker())).map((mark) => mark.marker || "a marks file"));
  const isUnsettled = student().unsettled.includes(item().id);
  byId("so-far").textContent = [
    checks === null
      ? ""
      : `The checks gave ${checks}${isUnsettled ? ", which is in doubt until you give a score." : ". A score here overrides that."}`,
    others.size === 0 ? "" : `Marked by ${[...others].join(" and ")}. A change here replaces that.`,
  ].join(" ");
  byId("item-title").textContent = item().title;
  byId("out-of").textContent = `Score, out of ${item().max_score}`;
  showDoubt(decision);
  showOverall();
  showReusable();
  showProgress();
  loadWork(student(), [item().id], offerComments);
}

// A list that is being typed into keeps the focus, so that the rest of an id is not taken for a score.
function goTo({ item: toItem = item(), student: toStudent = student(), keepsFocus = false }) {
  if (commit()) {
    Object.assign(place, { item: toItem.id, student: toStudent.who.id });
    history.replaceState(null, "", `#${new URLSearchParams(place)}`);
    byId("notice").textContent = "";
    complain("");
    showMark();
    if (!keepsFocus) focusScore();
  }
  [byId("item").value, byId("student").value] = [item().id, student().who.id];
}

function step(by) {
  const next = students[students.indexOf(student()) + by];
  goTo({ student: next });
  if (!next && by > 0 && !isDraft) byId("notice").textContent = "That was the last student.";
}

function listChoices() {
  students.sort((one, other) => alphabet.compare(sortKey(one.who, place.order), sortKey(other.who, place.order)));
  redraw(
    "item",
    rubric.map((of) => new Option(of.id, of.id)),
  );
  redraw(
    "student",
    students.map((one) => new Option(label(one), one.who.id)),
  );
  byId("order").value = place.order;
  if (students.length > 0) [byId("item").value, byId("student").value] = [item().id, student().who.id];
}

// Without a place in the address, it opens on a manual item, where no slip can override the checks.
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  place.order = ["first", "last"].includes(address.get("order")) ? address.get("order") : "id";
  listChoices();
  const named = studentsById.get(address.get("student"));
  const waiting = (of) => (named ? [named] : students).find((one) => needsMark(one, of));
  const manual = rubric.filter((of) => of.is_manual);
  const toItem =
    itemById(address.get("item")) ??
    manual.find(waiting) ??
    (named && rubric.find(waiting)) ??
    manual[0] ??
    rubric.find(waiting) ??
    rubric[0];
  goTo({ item: toItem, student: named ?? waiting(toItem) ?? students[0] });
}

// Shows what another tab or the server has done, and leaves a draft alone.
function refresh() {
  readLedger();
  if (students.length === 0) return;
  if (isDraft) showProgress();
  else showMark();
  if (document.activeElement === byId("score") && !isDraft) byId("score").select();
  drawComments();
}

const fromHere = () => {
  const at = students.indexOf(student()) + 1;
  return [...students.slice(at), ...students.slice(0, at)];
};

let isTypingInList = false;
for (const id of ["marker", "item", "student"]) {
  byId(id).onkeydown = (event) => {
    isTypingInList = event.key !== "Enter";
    if (event.key !== "Enter") return;
    event.preventDefault();
    focusScore();
  };
  byId(id).onblur = byId(id).onpointerdown = () => (isTypingInList = false);
}
byId("item").onchange = (event) => goTo({ item: itemById(event.target.value), keepsFocus: isTypingInList });
byId("student").onchange = (event) => goTo({ student: studentsById.get(event.target.value), keepsFocus: isTypingInList });
byId("order").onchange = (event) => {
  place.order = event.target.value;
  listChoices();
  goTo({ keepsFocus: true });
};
byId("find").onsubmit = (event) => {
  event.preventDefault();
  const isFound = searchFor(byId("search").value);
  const found = fromHere().find((one) => isFound(label(one)));
  if (found) goTo({ student: found });
  else complain(`No student's name or id has “${byId("search").value}”.`, "search");
};
byId("previous").onclick = () => step(-1);
byId("unmarked").onclick = () => commit() && goTo({ student: fromHere().find((one) => needsMark(one, item())) });
byId("overall").onchange = commitOverall;
byId("mark").onsubmit = (event) => {
  event.preventDefault();
  step(1);
};
byId("mark").oninput = () => {
  isDraft = true;
  showReusable();
};
byId("score").onfocus = () => byId("score").select();
// A click would put the caret beside the old score, and what is typed would be added to it.
byId("score").onmousedown = (event) => {
  event.preventDefault();
  focusScore();
};
byId("mark").onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const keyed = event.target === byId("score") ? document.querySelectorAll("#doubt:not([hidden]) [data-key], #reuse [data-key]") : [];
  const picked = [...keyed].find((one) => one.dataset.key === event.key);
  if (picked) picked.click();
  else if (event.key === "Escape") resumeMarking();
  else if (event.key === "Enter" && !event.shiftKey && event.target === byId("comment")) step(1);
  else return;
  event.preventDefault();
};

start(() => {
  window.onhashchange = followAddress;
  if (students.length > 0) followAddress();
});
