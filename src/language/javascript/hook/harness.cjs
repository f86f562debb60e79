// Loads the student's file and makes each call. harness.rs describes the protocol.
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { job, settings, timers, record, send, sendLoaded, end, guardLoading, placesIn, describe } = require("./protocol.cjs");
const { Answer, Scope, obstacle } = require("./scope.cjs");
const { Operation, encode, events } = require("./values.cjs");

const NODES_OWN = new Map(Object.getOwnPropertyNames(globalThis).map((name) => [name, Object.getOwnPropertyDescriptor(globalThis, name)]));

// Thrown to end the loading.
const STOP = Symbol("stop");

// Evaluates code among the file's top-level names, where `$value` is the second argument.
let evaluate = () => undefined;
let exported = {};
// The exports of the other files that the calls use.
const parts = [];
let wasStopped = false;

events.onManyParts = () => record("encoding");

// Gives what the top level threw, if anything. Loading ends where the program would read input or exit.
async function load() {
  const stop = () => {
    wasStopped = true;
    throw STOP;
  };
  globalThis[Symbol.for("gradeline")] = (given) => (evaluate = given);
  // Node may report a failed import a second time, as a rejection that nothing handles.
  process.on("unhandledRejection", () => {});
  let endLoading;
  const awaitsInput = new Promise((_, reject) => {
    endLoading = guardLoading(stop, () => {
      wasStopped = true;
      reject(STOP);
    });
  });
  try {
    const loaded = (file) => Promise.race([import(pathToFileURL(path.join(job.folder, file))), awaitsInput]);
    exported = await loaded(job.script);
    // A call that needs one which fails is then made on that file, where its error shows.
    for (const part of job.parts) parts.push(await loaded(part.path).catch(() => ({})));
    return null;
  } catch (error) {
    return error === STOP ? null : placed(error);
  } finally {
    endLoading();
  }
}

function placed(error) {
  const places = placesIn(error?.stack);
  const isWritten = ({ file }) => !/^(\.\.|\.gradeline|node_modules)\//.test(file);
  return describe(error, places.find(({ file }) => job.own.includes(file)) ?? places.find(isWritten));
}

// The name that an error is about, if the program lacks it only because its top level did not all run.
function unloadedName(error) {
  const [, early] = /^Cannot access '(.*)' before initialization/.exec(error?.message) ?? [];
  const [, absent] = /^(.*) is not defined$/.exec(error?.message) ?? [];
  return (wasStopped && early) || (job.left_out.includes(absent) && absent);
}

function topLevel(name) {
  try {
    const value = evaluate(name);
    const builtIn = NODES_OWN.get(name);
    const isNodes = builtIn && value === (builtIn.get ? globalThis[name] : builtIn.value);
    return isNodes || ["module", "exports", "require"].includes(name) ? undefined : value;
  } catch (error) {
    if (unloadedName(error)) throw new Answer({ fault: { "not-loaded": name } });
    return undefined;
  }
}

function mayBeFunction(name) {
  try {
    return typeof evaluate(name) === "function";
  } catch {
    return true;
  }
}

const member = (owner, name) => (Object.hasOwn(Object(owner), name) ? owner[name] : undefined);

// In the main file, or else among the exports of the student's other files that it has required.
function places(name) {
  const others = job.own.map((file) => require.cache[path.join(job.folder, file)]?.exports);
  others.push(...parts.flatMap((part) => [part, part.default]));
  const inOthers = others.map((whole) => (typeof whole === "function" && whole.name === name ? whole : member(whole, name)));
  return [topLevel(name), exported[name], member(exported.default, name), ...inOthers];
}

const program = {
  find(names, isWanted) {
    for (const name of names) {
      const value = places(name).find(isWanted);
      if (value !== undefined) return value;
    }
    return undefined;
  },
  get: topLevel,
  set: (name, value) => evaluate(`${name} = $value`, value),
  isVariable: (name) => !["undefined", "function"].includes(typeof topLevel(name)) || job.unset.includes(name),
  defaultExport: () => exported.default,
  // A module may export its one function or class without a name.
  nameless: () => typeof exported.default === "function" && ["", "default"].includes(exported.default.name) && exported.default,
};

async function answer(call) {
  const scope = new Scope(program);
  const lastTimer = timers.lastId();
  let event = "setup-raised";
  try {
    for (const statement of call.setup) await scope.execute(statement);
    event = "raised";
    const returned = [];
    let result;
    while (returned.length < call.times) {
      result = await scope.evaluate(call.code);
      returned.push(encode(result));
    }
    event = "setup-raised";
    scope.own.set("result", result);
    for (const expression of call.after) returned.push(encode(await scope.evaluate(expression)));
    // What the call's timers print is its own output, and no later call's.
    event = "raised";
    await timers.finish(lastTimer, settings.clock.longest_sleep);
    return { returned };
  } catch (error) {
    if (error instanceof Answer) return error.event;
    if (error instanceof Operation) return { fault: { operands: encode(error) } };
    const isEngines = (words) => error instanceof TypeError && words.test(error.message);
    if (scope.bigNumber && isEngines(/^Cannot (mix|convert a) BigInt/)) return obstacle("whole-number", String(scope.bigNumber)).event;
    const name = unloadedName(error);
    const is_refusal = scope.lacksArguments && isEngines(/^Cannot .* of undefined|is not a function$|is not iterable/);
    return name ? { fault: { "not-loaded": name } } : { [event]: { ...placed(error), is_refusal } };
  } finally {
    await timers.finish(lastTimer, -Infinity);
    for (const undo of scope.undo) undo();
  }
}

async function main() {
  const error = await load();
  sendLoaded({ functions: job.names.filter(mayBeFunction), error, is_cut_short: wasStopped || error !== null });
  for (const call of job.calls) send(await answer(call));
  end();
}

main();
