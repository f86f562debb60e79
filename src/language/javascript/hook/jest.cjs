// Runs a test file with the real Jest, in this process. This file is also Jest's `testRunner`: it adds one listener to the
// events of jest-circus, which tells the ledger what is about to run and how it went.
const { createRequire } = require("node:module");
const path = require("node:path");
const { job, clock, notify, end } = require("./protocol.cjs");
const ledger = require("./ledger.cjs");

const { modules, config: configFile, babel } = job.tests.jest;
const names = new Map();
let loadError = null;

// Jest's parts are found from one another, as a package manager may nest them.
function resolve(...chain) {
  return chain.reduce((from, name) => createRequire(from).resolve(name), path.join(modules, "jest", "package.json"));
}

const titlesOf = (block) => (block.parent ? [...titlesOf(block.parent), block.name] : []);

// Gives whether any of the block's tests is to run.
function declare(block) {
  const runs = block.children.map((child) => {
    if (child.children) return declare(child);
    names.set(child, ledger.declare(titlesOf(child)));
    if (!ledger.isToRun(names.get(child))) child.mode = "skip";
    return !["skip", "todo"].includes(child.mode);
  });
  // A hook that got stuck must not run again for none of its tests.
  if (!runs.includes(true)) block.hooks = [];
  return runs.includes(true);
}

// With Jest alone, an error in one group's own code fails the whole file.
function confineErrors(global, state) {
  const { describe } = global;
  const confined = (title, body) =>
    describe(title, () => {
      try {
        return body();
      } catch (error) {
        ledger.failGroup(titlesOf(state.currentDescribeBlock), error);
      }
    });
  global.describe = Object.assign(confined, describe);
}

// Jest keeps a second error, which has the test's line, beside one that has none.
function errorOf(kept) {
  const [error, declared] = Array.isArray(kept) ? kept : [kept];
  return error?.stack || !declared ? error : Object.assign(declared, { message: String(error?.message ?? error) });
}

function listen(global, event, state) {
  const never = new Promise(() => {});
  const { name, test, hook } = event;
  if (name === "setup") {
    confineErrors(global, state);
    ledger.watch(global, "", ["expect"]);
    ledger.watch(global[Symbol.for("$$jest-matchers-object")].matchers, "the matcher ");
  } else if (name === "run_start") {
    declare(state.rootDescribeBlock);
    ledger.begin();
  } else if (name === "hook_start" && hook.type.startsWith("before")) return ledger.begin(ledger.next(titlesOf(hook.parent))) || never;
  else if (name === "test_fn_start") return ledger.begin(names.get(test)) || never;
  else if (name === "test_done") ledger.finish(names.get(test), test.errors.length > 0 ? { error: errorOf(test.errors[0]) } : {});
  else if (name === "test_skip" || name === "test_todo") ledger.finish(names.get(test), { skipped: `it is marked ${name.slice(5)}` });
  else if (name === "run_finish") ledger.close();
}

async function runTests(globalConfig, config, environment, ...rest) {
  const { global, handleTestEvent } = environment;
  // Jest's tests have built-in objects of their own, which know nothing of the run's seed.
  global.Math.random = Math.random;
  clock.replaceDate(global);
  global.process.exit = (status) => process.exit(status);
  environment.handleTestEvent = (event, state) => {
    const waited = listen(global, event, state);
    return waited?.then ? waited : handleTestEvent?.call(environment, event, state);
  };
  const circus = require(resolve("@jest/core", "jest-config", "jest-circus/runner"));
  try {
    return await (circus.default ?? circus)(globalConfig, config, environment, ...rest);
  } catch (error) {
    loadError = error;
    throw error;
  }
}

function configFor(file) {
  const own = configFile ? require(path.join(job.folder, configFile)) : {};
  // A student's own settings for Babel are not read.
  const options = { babelrc: false, configFile: false, plugins: (babel ?? []).map((name) => resolve(name)) };
  const transform = babel ? { "\\.[cm]?js$": [resolve("@jest/core", "jest-config", "babel-jest"), options] } : {};
  const ours = { rootDir: path.dirname(file), roots: [job.folder], testRunner: __filename, modulePaths: [modules] };
  const anyName = { testMatch: undefined, testRegex: ".", testPathIgnorePatterns: [], projects: undefined };
  const lean = { reporters: [], collectCoverage: false, bail: 0, haste: { forceNodeFilesystemAPI: true } };
  return { transform, ...own, ...ours, ...anyName, ...lean };
}

async function run(file) {
  loadError = null;
  let problem;
  try {
    // With `ci`, a snapshot that is missing fails, and is not written.
    const flags = { runInBand: true, runTestsByPath: true, ci: true, watchman: false, silent: true, cache: false };
    const { results } = await require(resolve("@jest/core")).runCLI({ _: [file], config: JSON.stringify(configFor(file)), ...flags }, [
      job.folder,
    ]);
    problem = results.testResults[0]?.testExecError;
  } catch (error) {
    problem = error;
  }
  if (loadError || !problem) return loadError;
  notify({ lacks: { harness: `Jest did not start: ${String(problem.message).trim().slice(0, job.limits.text)}` } });
  end();
  return new Promise(() => {});
}

module.exports = Object.assign(runTests, { run, whenDone() {} });
