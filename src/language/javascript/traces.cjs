// The runtime of a traced program. syntax/tracing.rs describes it. It ends each file, so it has only hoisted functions.
// biome-ignore-all lint/correctness/noUnusedVariables: the program calls them

function gradeline_room() {
  return 5000 - (globalThis.gradelineNotes ?? 0);
}

// Empty for a value that only the student's own code could show.
function gradeline_show(value, depth) {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (Object(value) !== value) return String(value);
  const isList = Array.isArray(value);
  if (depth > 1 || !(isList || value.constructor?.name === "Object")) return "";
  const keys = (isList ? [...value.slice(0, 20).keys()] : Object.keys(value)).slice(0, 20);
  const items = keys.map((key) => gradeline_show(Object.getOwnPropertyDescriptor(value, key)?.value, depth + 1));
  if (items.includes("")) return "";
  return isList ? `[${items.join(", ")}]` : `{ ${keys.map((key, at) => `${key}: ${items[at]}`).join(", ")} }`;
}

// `pairs` has each name before its value.
function gradeline_note(head, ...pairs) {
  const values = [];
  for (let at = 0; at < pairs.length && gradeline_room() > 0; at += 2) {
    const shown = gradeline_show(pairs[at + 1], 0);
    values.push(JSON.stringify([pairs[at], shown.length > 60 ? `${shown.slice(0, 60)}...` : shown]));
  }
  return `${head}${values}]}}`;
}

function gradeline_say(note) {
  if (gradeline_room() < 0) return;
  process.stdout.write(`\x1b]7717;${gradeline_room() > 0 ? note : '"untraced"'}\x07`);
  globalThis.gradelineNotes = (globalThis.gradelineNotes ?? 0) + 1;
}

function gradeline_leave() {
  if (gradeline_room() >= 0) process.stdout.write('\x1b]7717;"left"\x07');
}
