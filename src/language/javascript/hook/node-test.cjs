// Runs a file of `node:test` in this process. The file gets the real module through a wrapper that tells the ledger what is
// about to run. Each verdict is Node's own, and comes through node-reporter.cjs.
const { AsyncLocalStorage } = require("node:async_hooks");
const real = require("node:test");
const { pathToFileURL } = require("node:url");
const ledger = require("./ledger.cjs");
const reporter = require("./node-reporter.cjs");

const { setImmediate } = globalThis;
const turn = () => new Promise((resolve) => setImmediate(resolve));
// The titles of the groups around the running code, or `null` within a test, whose subtests are a part of it.
const within = new AsyncLocalStorage();
const groups = () => (within.getStore() === undefined ? [] : within.getStore());
// By their titles, the names of the tests that Node has yet to report.
const unreported = new Map();
// Each fails a hook or a body that has not finished.
const running = new Set();
let [loads, hasBegun, innerError, thrown, onIdle] = [0, false];

function argumentsOf(given) {
  const [title, options, body] = ["string", "object", "function"].map((type) => given.find((it) => it !== null && typeof it === type));
  return [title || body?.name || "<anonymous>", options ?? {}, body];
}

// Results travel through a stream, and must be out before code runs that might hang. A promise that nothing is left to
// settle would have Node cancel all the later tests too.
function guarded(code, nameOfTest) {
  const start = async (self, values) => {
    if (hasBegun) await turn().then(turn);
    hasBegun = true;
    if (!ledger.begin(nameOfTest())) return new Promise(() => {});
    let fail;
    try {
      return await new Promise((resolve, reject) => {
        fail = reject;
        running.add(fail);
        const done = (error) => (error ? reject(error) : resolve());
        const result = within.run(null, () => code.call(self, ...values, ...(takesCallback ? [done] : [])));
        if (!takesCallback) Promise.resolve(result).then(resolve, reject);
      });
    } catch (error) {
      thrown = error;
      throw error;
    } finally {
      running.delete(fail);
    }
  };
  const takesCallback = code.length > 1;
  return function (context) {
    return start(this, [context]);
  };
}

const withVariants = (wrap, original) =>
  Object.assign(wrap(original), ...["skip", "todo", "only"].map((key) => original[key] && { [key]: wrap(original[key]) }));

const wrapTest =
  (declare) =>
  (...given) => {
    if (!groups()) return declare(...given);
    const [title, options, body] = argumentsOf(given);
    const [titles, name] = [[...groups(), title], ledger.declare([...groups(), title])];
    const key = JSON.stringify(titles);
    unreported.set(key, [...(unreported.get(key) ?? []), name]);
    return declare(title, ledger.isToRun(name) ? options : { ...options, skip: true }, body && guarded(body, () => name));
  };

const wrapGroup =
  (declare) =>
  (...given) => {
    if (!groups()) return declare(...given);
    const [title, options, body] = argumentsOf(given);
    const titles = [...groups(), title];
    return declare(title, options, async function (...values) {
      try {
        await within.run(titles, () => body?.apply(this, values));
      } catch (error) {
        ledger.failGroup(titles, error);
      }
    });
  };

const wrapHook = (declare, isAhead) => (code, options) => {
  const titles = groups();
  if (!titles) return declare(code, options);
  const hook = guarded(code, () => (isAhead ? ledger.next(titles) : undefined));
  // A group's hook that got stuck must not run again for none of its tests.
  const isNeedless = () => isAhead && titles.length > 0 && ledger.next(titles) === undefined;
  return declare(function (context) {
    return isNeedless() ? undefined : hook.call(this, context);
  }, options);
};

const test = withVariants(wrapTest, real);
const describe = withVariants(wrapGroup, real.describe);
for (const key of Object.keys(real).filter((key) => !(key in test)))
  Object.defineProperty(test, key, { get: () => real[key], configurable: true });
const wrapped = { test, it: withVariants(wrapTest, real.it), describe, suite: describe };
for (const key of ["before", "beforeEach", "after", "afterEach"]) wrapped[key] = wrapHook(real[key], key.startsWith("before"));
for (const [key, value] of Object.entries(wrapped)) Object.defineProperty(test, key, { value });
globalThis[Symbol.for("gradeline.test")] = test;

reporter.onResult = (titles, { details, skip, todo }, hasPassed) => {
  const { error } = details;
  const name = details.type === "suite" ? undefined : unreported.get(JSON.stringify(titles))?.shift();
  const causes = { subtestsFailed: innerError, cancelledByParent: thrown };
  const cause = causes[error?.failureType] ?? (error?.cause instanceof Object ? error.cause : error);
  if (name === undefined) {
    if (!hasPassed && details.type !== "suite") innerError ??= cause;
    return;
  }
  innerError = undefined;
  const reason = skip ?? todo;
  const skipped = reason === true ? `it is marked ${skip ? "skip" : "todo"}` : reason;
  ledger.finish(name, hasPassed || skipped ? { skipped } : { error: cause });
};

// Node's own listener would cancel every test that is left.
const { emit } = process;
process.emit = function (name, ...values) {
  if (name !== "beforeExit") return emit.call(this, name, ...values);
  process.removeAllListeners(name).once(name, () => {
    for (const fail of running) fail(new Error("the test never finished: a promise was not settled, or a callback was not called"));
    if (running.size > 0) setImmediate(() => {});
    else onIdle?.();
  });
  return emit.call(this, name, ...values);
};

module.exports = {
  run: (file) =>
    new Promise((resolve) => {
      onIdle = () => resolve(new Error("the test file waits for a promise that is never settled"));
      // Node keeps a failed import by its address.
      import(`${pathToFileURL(file)}?${loads++}`).then(() => resolve(null), resolve);
    }),
  whenDone: () =>
    new Promise((resolve) => {
      onIdle = resolve;
      ledger.begin();
      setImmediate(() => {});
    }),
};
