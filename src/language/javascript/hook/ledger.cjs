// Which tests of a file run in this process, and the answer to each request.
//
// A test may build on an earlier one, so those run too, as with the framework alone. They count as cells of the loading:
// gradeline then leaves out one that gets stuck, and does not blame the test that it asked for.
const assert = require("node:assert");
const { stripVTControlCharacters } = require("node:util");
const { job, timers, record, notify, send, sendLoaded, end, guardLoading, placesIn, describe } = require("./protocol.cjs");

const { requests, stuck_tests, stuck_cells } = job.tests;
const SEPARATOR = " > ";
const names = [];
const finished = new Set();
// What a group's own code threw, by the start of its tests' names. The file is the outermost group.
const groupErrors = new Map();
// The framework's functions, each with its owner, its key and its name.
const watched = [];
let answered = 0;
let [isLoaded, wasStopped, isOver] = [false, false, false];

timers.keepsPaceWhenBusy = true;
const endLoading = guardLoading(stopLoading, stopLoading);

function stopLoading() {
  const error = new Error("the program asks for input, or exits, as soon as it is imported");
  wasStopped = true;
  ledger.failGroup([], error);
  ledger.close();
  throw error;
}

const prefixOf = (titles) => titles.map((title) => title + SEPARATOR).join("");
const groupErrorOf = (name) => [...groupErrors].findLast(([prefix]) => name.startsWith(prefix))?.[1];

function failure(error, has_started) {
  // Jest's advice on a timeout is for the test's author.
  const message = stripVTControlCharacters(String(error?.message ?? error)).replace(/\nAdd a timeout value.*/, "");
  // A message may quote another error's stack. Babel names the place of a syntax error apart from its stack.
  const stack = String(error?.stack).replace(error?.message, "");
  const places = placesIn(error?.loc ? `${message.split(": ")[0]}:${error.loc.line}` : stack);
  const own = places.find(({ file }) => job.own.includes(file));
  const inTest = places.find(({ file }) => file === job.tests.path);
  const [, lacked] = /^Cannot find (?:module|package) '([^./][^']*)'/.exec(message) ?? [];
  if (lacked && !own && !job.own.some((file) => message.includes(file)))
    notify({ lacks: { module: { name: lacked, is_standard: false, is_for_student: false } } });
  const described = describe(error, own);
  described.message = message
    .replaceAll(`${job.folder}/`, "")
    .trim()
    .slice(0, 2 * job.limits.text);
  if (error?.matcherResult) described.kinds = ["AssertionError"];
  described.kinds = described.kinds.filter((kind) => kind !== "ErrorWithStack");
  const line = inTest ? job.tests.lines[inTest.line - 1]?.trim() : null;
  return { failed: { error: described, line, has_started } };
}

function ensureLoaded() {
  if (isLoaded) return;
  isLoaded = true;
  const thrown = groupErrors.has("") ? failure(groupErrors.get(""), false).failed.error : null;
  // A file that has declared tests did load the program.
  const error = thrown?.file && names.length === 0 ? thrown : null;
  sendLoaded({ functions: [], error, is_cut_short: wasStopped || error !== null });
}

function answer(result) {
  if (isOver) return;
  ensureLoaded();
  send({ tested: result });
  if (++answered === requests.length) stop();
}

// Answers the requests for tests that an error kept from being declared.
function answerUndeclared() {
  while (!isOver && !names.includes(requests[answered]) && groupErrorOf(requests[answered] ?? "") && requests.length > 0)
    answer(failure(groupErrorOf(requests[answered]), false));
}

function stop(event) {
  if (event) record(event);
  isOver = true;
  end();
}

const ledger = {
  // Gives the test's name, from the titles of its groups and its own.
  declare(titles) {
    const plain = titles.join(SEPARATOR);
    let name = plain;
    for (let count = 2; names.includes(name); count++) name = `${plain} (${count})`;
    names.push(name);
    return name;
  },

  isToRun: (name) =>
    requests.length > 0 && (requests.includes(name) || !(stuck_tests.includes(name) || stuck_cells.includes(names.indexOf(name)))),

  // The test of this group that runs next.
  next: (titles) => names.find((name) => name.startsWith(prefixOf(titles)) && !finished.has(name) && ledger.isToRun(name)),

  // Call it before each hook and body of a test. It is false if the process is about to end, and the code must not run.
  begin(name) {
    endLoading();
    answerUndeclared();
    if (isOver || name === undefined) return !isOver;
    if (name === requests[answered]) ensureLoaded();
    else if (isLoaded) stop("spent");
    else notify({ cell: names.indexOf(name) });
    return !isOver;
  },

  // `outcome` has the `error` of a test that failed, or why it was `skipped`.
  finish(name, outcome) {
    finished.add(name);
    answerUndeclared();
    if (name !== requests[answered]) return;
    const replaced = watched.find(({ owner, key, value }) => owner[key] !== value);
    if ("error" in outcome) answer(failure(outcome.error, true));
    else if (outcome.skipped) answer({ skipped: outcome.skipped });
    else answer(replaced ? { disturbed: `the program replaced ${replaced.name}` } : "passed");
  },

  failGroup(titles, error) {
    if (!groupErrors.has(prefixOf(titles))) groupErrors.set(prefixOf(titles), error);
  },

  // A program that replaces one of these could pass any test.
  watch(owner, ownersName, keys = Object.keys(owner)) {
    for (const key of keys) watched.push({ owner, key, value: owner[key], name: `${ownersName}${key}` });
  },

  // Nothing more will run.
  close() {
    if (isOver) return;
    ensureLoaded();
    if (requests.length === 0) {
      const [error] = groupErrors.values();
      send(error ? { tested: failure(error, false) } : { listed: { framework: job.tests.framework, tests: names } });
      return stop();
    }
    answerUndeclared();
    // It came earlier in the file than the request before it.
    if (!isOver && answered > 0 && finished.has(requests[answered])) return stop("spent");
    if (!isOver) answer(failure(new Error("with this program, the test file does not reach this test"), false));
    if (!isOver) stop("spent");
  },
};

ledger.watch(assert, "assert.");
ledger.watch(assert.strict, "assert.");

module.exports = ledger;
