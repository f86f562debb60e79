// The page of decisions. It never moves to another group unasked, so a key cannot decide one that was not read.
const MOST_LISTED = 200;
const view = { group: null, row: 0, turned: new Set(), last: null, isSending: false };
let open = [];

const loadClass = () => Promise.all([loadScript("class.js"), loadScript("verify.js")]);
const group = () => open.find(({ id }) => id === view.group);
const isIn = (row) => row.agrees !== view.turned.has(row.key);
const chosen = () => rowsIn(group()).flatMap((row) => (isIn(row) ? row.members : []));
const commit = () => true;

function complain(problem, field) {
  byId("problem").textContent = problem;
  byId("notice").textContent = "";
  if (["marker", "save"].includes(field)) byId("own").open = true;
  byId(field)?.focus();
  return false;
}

function goTo(id) {
  Object.assign(view, { group: id, row: 0 });
  byId("give").hidden = true;
  complain("");
  draw();
  scrollTo(0, 0);
  document.querySelector("#groups [aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

// Carries out a decision or an undo, and then goes to the group that `next` names.
async function send(act, last, next) {
  if (view.isSending) return;
  view.isSending = true;
  try {
    await act();
    view.last = last;
    readLedger();
    open = openGroups();
    goTo(next());
  } catch (error) {
    complain(`Nothing was changed: ${error.message}`);
  }
  view.isSending = false;
}

function decideOn(made) {
  const later = open.slice(open.indexOf(group())).map(({ id }) => id);
  // Those who were taken out stay in their group, which so comes up again in its turn.
  const next = () => later.slice(1).find((id) => open.some((other) => other.id === id)) ?? open[0]?.id ?? null;
  send(() => keeper.keep(made), { id: made.id, words: made.words, regrades: Boolean(made.edit || made.picked) }, next);
}

function undo(decision) {
  if (!decision || (!isServed && decision.earlier?.length > 0 && !hasMarker())) return;
  const last = { id: decision.id, words: `Undone: ${decision.words}`, regrades: Boolean(decision.patch || decision.picked) };
  send(
    () => keeper.undo(decision),
    last,
    () => decision.group,
  );
}

const withChosen = (act) => () => (chosen().length > 0 ? act(chosen()) : complain("Every row is taken out. Space puts one back."));

function actions() {
  const own = group();
  const served = (...made) => Object.assign(choice(...made), { disabled: !isServed });
  const leave = (words) =>
    choice("c", words, () => {
      const confirm = (members) => decideOn(decision(own, members, `Left as it is: ${own.title}`));
      return ["failure", "zero"].includes(own.kind) ? withChosen(confirm)() : confirm(own.members);
    });
  const mark = choice("m", "Give a score or a comment", withChosen(askForMarks));
  if (own.kind === "wording") {
    const accept = withChosen((members) => decideOn(accepting(own, members)));
    return [served("a", "Accept the ticked wordings", accept), leave("Accept none"), mark];
  }
  if (own.kind === "review") {
    const pick = (file, at) =>
      served(
        at < 9 ? String(at + 1) : null,
        `Grade ${file}`,
        withChosen((members) => decideOn(picking(own, members, file))),
      );
    return [...(own.candidates ?? []).map(pick), mark];
  }
  if (own.kind === "difference") {
    return [served("a", "Add it as a check", () => decideOn(editing(own, "Added", own.edit))), leave("Leave it out")];
  }
  if (own.kind === "disputed") {
    const drop = (whole) => () => decideOn(editing(own, whole ? "Dropped the check of" : "Dropped", { drop: { ...own.edit.drop, whole } }));
    const all = own.edit.drop.cases > 1 ? [served("D", `Drop its whole check, of ${own.edit.drop.cases} cases`, drop(true))] : [];
    return [served("d", "Drop the case", drop(false)), ...all, leave("Keep it")];
  }
  return [leave("Confirm the score"), mark];
}

function askForMarks(members) {
  if (!hasMarker()) return;
  const items = rubric.filter((item) => members.some((member) => member.items.includes(item.id)));
  const box = (words, properties, className = "") =>
    element("label", { className }, element("span", {}, words), element("input", { autocomplete: "off", size: 6, ...properties }));
  const share = ({ target }) => {
    for (const item of items)
      byId(`give-${item.id}`).value = target.value && within((item.max_score * parseFloat(target.value)) / 100 || 0, item);
  };
  byId("give").replaceChildren(
    ...(items.length > 1 ? [box("Percent of each", { oninput: share })] : []),
    ...items.map((item) => box(`${item.id}, out of ${item.max_score}`, { id: `give-${item.id}`, name: item.id, placeholder: "or +1, -1" })),
    box("Comment for the students", { id: "comment" }, "grows"),
    element("button", {}, "Give"),
  );
  byId("give").hidden = false;
  byId("give").querySelector("input").focus();
}

function giveMarks(members) {
  const boxes = [...byId("give").querySelectorAll("[name]")];
  const scores = new Map(boxes.map((box) => [box.name, box.value.trim().replace(",", ".").replace("−", "-")]));
  const comment = byId("comment").value.trim();
  for (const [id, score] of scores) {
    if (score === "" || isScore(score.replace(/^[+-]/, ""), itemById(id))) continue;
    return complain(`Give a number from 0 to ${itemById(id).max_score}, or a change such as +1, with at most two decimals.`, `give-${id}`);
  }
  if (comment === "" && ![...scores.values()].some(Boolean)) return complain("Give a score, a comment or both. Esc closes this.");
  readLedger();
  decideOn(marking(group(), members, scores, comment));
  document.activeElement.blur();
}

function turn(row) {
  if (!view.turned.delete(row.key)) view.turned.add(row.key);
  draw();
}

function showRow(at) {
  view.row = at;
  draw();
  document.querySelector("#members [aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

function memberRow(row, at) {
  const [first] = row.members;
  const one = studentsById.get(first.id);
  const box = element("input", { type: "checkbox", defaultChecked: isIn(row), ariaLabel: `Include ${first.id}`, onclick: () => turn(row) });
  const more = row.members.length > 1 ? ` and ${row.members.length - 1} more` : "";
  const name = Object.assign(
    button(label(one) + more, () => showRow(at)),
    { className: "link", title: row.members.map(({ id }) => id).join(", ") },
  );
  const reasons = new Set(
    row.members.map(({ wording, is_accepted }) => (is_accepted ? "Accepted, but the check still fails" : wording?.why)),
  );
  const points = first.items.map((id) => `${id} ${automatic(one, itemById(id)) ?? "–"}/${itemById(id).max_score}`);
  const remark = element(
    "td",
    { className: !first.wording ? "faint" : row.agrees ? "full" : "lost" },
    first.wording ? [...reasons].join(". ") : points.join(", "),
  );
  const cells = [
    element("td", {}, group().edit ? "" : box),
    element("th", { scope: "row" }, name),
    element("td", { className: "lines said" }, first.text),
    remark,
  ];
  return element("tr", { className: isIn(row) ? "" : "out", ariaCurrent: String(at === view.row) }, ...cells);
}

function showCandidates(files) {
  const sources = [...document.querySelectorAll("#work .source")];
  const column = (file, at) =>
    element(
      "section",
      {},
      element("h2", {}, `${at + 1}. ${file}`),
      sources.find((one) => one.dataset.file === file) ?? "There is no room to show this file.",
    );
  byId("work").replaceChildren(...files.map(column));
}

function drawGroup() {
  const own = group();
  for (const id of ["members-box", "work"]) byId(id).hidden = !own;
  redraw("facts", own?.facts.flatMap(([name, text]) => [element("dt", {}, name), element("dd", {}, text)]) ?? []);
  redraw("actions", own ? actions() : []);
  if (!own) {
    byId("give").hidden = true;
    const isComing = view.last?.regrades && !(view.last.id in keeper.state.moved) && keeper.state.activity;
    return redraw("heading", [isComing ? "Grading…" : open.length > 0 ? "Press ↓ for the next group" : "Nothing needs a decision"]);
  }
  const about = own.kind === "wording" || own.kind === "review" ? "" : ` · ${own.title}`;
  redraw("heading", [
    `${KINDS[own.kind]}: ${counted(own.members.length, "student", "students")}`,
    element("span", { className: "faint" }, about),
  ]);
  const rows = rowsIn(own);
  view.row = Math.min(view.row, rows.length - 1);
  redraw("members", rows.map(memberRow));
  const [member] = rows[view.row].members;
  loadWork(studentsById.get(member.id), own.candidates ?? member.items, () => own.candidates && showCandidates(own.candidates));
}

function drawOutcome() {
  const { id, words, regrades } = view.last ?? {};
  const moved = keeper.state.moved[id];
  const none = keeper.state.activity ? "No score has moved so far." : "No score moved.";
  const lines = !regrades ? [] : !moved && keeper.state.activity ? ["Grading…"] : moved?.length > 0 ? moved : [none];
  const count = regrades && moved?.length > 0 ? `. ${counted(moved.length, "score", "scores")} moved:` : "";
  byId("outcome").hidden = !words;
  redraw("outcome", words ? [element("b", {}, words + count), ...lines.map((line) => element("div", {}, line))] : []);
}

function drawLists() {
  const entry = (one) => {
    const made = button(
      [
        element("b", {}, String(one.members.length)),
        element("span", { className: "faint" }, KINDS[one.kind]),
        element("span", {}, one.title),
      ],
      () => goTo(one.id),
    );
    return Object.assign(made, { ariaCurrent: String(one.id === view.group), tabIndex: -1, title: one.title });
  };
  byId("left").textContent = `To decide (${open.length})`;
  redraw("groups", open.slice(0, open.indexOf(group()) + MOST_LISTED).map(entry));
  const done = keeper.decisions().filter((decision) => decision.group);
  const undoing = (decision) =>
    Object.assign(
      button("Undo", () => undo(decision)),
      { className: "link" },
    );
  byId("decided").textContent = `Decided (${done.length})`;
  redraw(
    "done",
    done.toReversed().map((decision) => element("div", {}, `${decision.words} `, undoing(decision))),
  );
}

function draw() {
  const waiting = students.filter((one) => rubric.some((item) => needsMark(one, item))).length;
  byId("progress").textContent = `${students.length - waiting} of ${students.length} have a score for every item`;
  byId("unsaved").textContent = keeper.status();
  const warning = ({ heading, lines }) => [heading, ...lines].join("\n");
  const troubles = [...warnings.map(warning), ...keeper.state.problems];
  redraw(
    "troubles",
    troubles.map((text) => element("p", { className: "finding lines" }, text)),
  );
  drawLists();
  drawOutcome();
  drawGroup();
}

function refresh() {
  readLedger();
  open = openGroups();
  draw();
}

function stepGroup(by) {
  const next = open[group() ? open.indexOf(group()) + by : 0];
  if (next) goTo(next.id);
}

const stepRow = (by) => group() && showRow(Math.max(view.row + by, 0));
const KEYS = {
  ArrowDown: () => stepGroup(1),
  ArrowUp: () => stepGroup(-1),
  ArrowRight: () => stepRow(1),
  ArrowLeft: () => stepRow(-1),
  " ": () => group() && !group().edit && turn(rowsIn(group())[view.row]),
  u: () => undo(keeper.decisions().findLast((decision) => decision.group)),
};

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "Escape" || (event.key === "Enter" && event.target === byId("marker"))) {
    byId("give").hidden = true;
    complain("");
    return document.activeElement.blur();
  }
  if (event.target.closest("#give, #own")) return;
  const keyed = [...document.querySelectorAll("#actions [data-key]")].find((one) => one.dataset.key === event.key);
  if (!keyed && !KEYS[event.key]) return;
  event.preventDefault();
  // A key that is held down would decide group after group.
  if (event.repeat && !event.key.startsWith("Arrow")) return;
  if (keyed) keyed.click();
  else KEYS[event.key]();
};
byId("give").onsubmit = (event) => {
  event.preventDefault();
  withChosen(giveMarks)();
};

start(() => {
  open = openGroups();
  goTo(open[0]?.id ?? null);
});
