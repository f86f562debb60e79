// Which groups are still open, and the decisions that settle them.
const KINDS = {
  wording: "Other wording",
  failure: "The same failure",
  review: "Needs review",
  zero: "Zero, or did not build",
  difference: "Full marks, but differs from the solution",
  disputed: "A case that the class disputes",
};
let findings = [];

// Called by verify.js.
function takeFindings(groups) {
  findings = groups;
}

const counted = (count, one, several) => `${count} ${count === 1 ? one : several}`;
const hasScore = (one, id) => itemById(id) && decide(subject(one, itemById(id))).score !== "";
const memberKey = (group, { id, version, wording }) => JSON.stringify([group, id, version, wording ?? ""]);
const settling = (member) => ({ id: member.id, version: versionOf(member.id), wording: member.wording?.other ?? "" });

// Each with only its open members, largest first.
function openGroups() {
  const settled = new Map();
  for (const decision of keeper.decisions()) {
    for (const member of decision.members ?? []) settled.set(memberKey(decision.group, member), { ...member, decision });
  }
  const open = (group, member) => {
    const one = studentsById.get(member.id);
    const { decision, is_accepted } = settled.get(memberKey(group.id, settling(member))) ?? {};
    const isGrading = decision && keeper.state.activity !== "" && !(decision.id in keeper.state.moved);
    if (!one) return [];
    if (group.kind === "review") {
      const items = one.unsettled.filter((id) => !hasScore(one, id));
      return items.length === 0 || (decision?.picked && isGrading) ? [] : { ...member, items };
    }
    // An accepted wording is back if it has not made the check pass.
    if (decision && (!is_accepted || isGrading)) return [];
    const items = member.items.filter((id) => itemById(id) && !hasScore(one, id));
    return items.length === 0 ? [] : { ...member, items, is_accepted };
  };
  const all = [...groups, ...findings].map((group) => ({ ...group, members: group.members.flatMap((member) => open(group, member)) }));
  const rank = (group) => Object.keys(KINDS).indexOf(group.kind);
  return all
    .filter((group) => group.members.length > 0)
    .sort((one, other) => other.members.length - one.members.length || rank(one) - rank(other));
}

// What can be taken out of a group: a student, or all who have one wording. It starts out if its answers do not agree.
function rowsIn(group) {
  const rows = new Map();
  for (const member of group.members) {
    const key = `${group.id} ${member.wording?.other.toLowerCase() ?? member.id}`;
    rows.set(key, { key, members: [...(rows.get(key)?.members ?? []), member] });
  }
  const agrees = ({ members }) => 2 * members.filter(({ wording }) => wording?.agrees ?? true).length >= members.length;
  const all = [...rows.values()].map((row) => ({ ...row, agrees: agrees(row) }));
  return all.sort((one, other) => other.agrees - one.agrees || other.members.length - one.members.length);
}

const decision = (group, members, words, more) => ({
  id: randomId(),
  group: group.id,
  members: members.map(settling),
  words,
  marks: [],
  ...more,
});

// The wordings that were taken out are turned down by the same decision.
function accepting(group, members) {
  const offers = [...new Map(members.map(({ wording }) => [wording.other.toLowerCase(), wording])).values()];
  const synonyms = offers.filter((offer) => offer.needs_synonym).map(({ phrase, other }) => [phrase, other]);
  const by_value = members.flatMap(({ wording, items }) => (wording.by_value === null ? [] : items.map((id) => [id, wording.by_value])));
  const words = `Accepted ${counted(offers.length, "wording", "wordings")} for “${group.title}”${by_value.length > 0 ? ", with any decimals" : ""}`;
  return decision(group, [], words, {
    members: group.members.map((member) => ({ ...settling(member), is_accepted: members.includes(member) })),
    edit: { accept: { synonyms, by_value } },
    affected: Object.fromEntries(members.map((member) => [member.id, member.items])),
  });
}

function editing(group, words, edit) {
  const affected = Object.fromEntries(group.members.map((member) => [member.id, member.items]));
  return decision(group, group.members, `${words} ${group.title}`, { edit, affected });
}

function picking(group, members, picked) {
  const words = `Picked ${picked} for ${members.length === 1 ? members[0].id : `${members.length} students`}`;
  return decision(group, members, words, { picked, affected: Object.fromEntries(members.map(({ id }) => [id, []])) });
}

// `scores` are by item: a score, a change such as +2, or nothing. The comment is a deduction, and so can be changed for all.
function marking(group, members, scores, comment) {
  const [marks, earlier, made] = [[], [], new Map()];
  const reusable = (item, off) => {
    const known = deductionsOf(item).find((one) => one.comment === comment && one.off === off && !one.isBroken);
    return made.set(item, made.get(item) ?? known ?? define(item, comment, off)).get(item);
  };
  for (const member of members) {
    const [one, scored] = [studentsById.get(member.id), member.items.filter((id) => scores.get(id))];
    for (const item of (scored.length > 0 ? scored : member.items.slice(0, comment ? 1 : 0)).map(itemById)) {
      const [typed, before] = [scores.get(item.id) ?? "", decide(subject(one, item))];
      const change = /^[+-]/.test(typed) ? Number(typed) : null;
      const { used, rest } = deductionsIn(before.comment, item, deductionIds(before));
      earlier.push({ subject: subject(one, item), said: saying(one, item, before.score, used, rest) });
      const added = comment ? [reusable(item, change === null ? "" : String(-change))] : [];
      const score = change === null ? typed && Number(typed) : within(baseOf(one, item) + change, item);
      marks.push(newMark(subject(one, item), saying(one, item, score, [...used.filter((own) => own.comment !== comment), ...added], rest)));
    }
  }
  const given = [...scores].flatMap(([id, score]) => (score ? `${id} ${score}` : []));
  const words = `Gave ${counted(members.length, "student", "students")} ${[...given, ...(comment ? [`“${comment}”`] : [])].join(", ")}`;
  return decision(group, members, words, { marks, ...(isServed ? {} : { earlier }) });
}
