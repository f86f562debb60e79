// What the harnesses for calls and for tests share: the job, events, and errors as harness.rs describes them.
const fs = require("node:fs");
const path = require("node:path");
const tty = require("node:tty");
const { fileURLToPath } = require("node:url");
const job = require("./job.json");
const { prototypes } = require("./values.cjs");

const settings = JSON.parse(process.env.GRADELINE_RUN);
const hook = (name) => require(path.join(job.folder, job.hook, `${name}.cjs`));
const [chance, clock, keyboard, timers] = ["chance", "clock", "keyboard", "timers"].map(hook);
const { exit } = process;
const write = process.stdout.write.bind(process.stdout);
const report = fs.openSync(job.report, "a");
let loadedAt = 0;

const record = (event) => fs.writeSync(report, `${JSON.stringify([clock.realSeconds() - loadedAt, event])}\n`);
const notify = (notice) => write(`\x1b]7717;${notice ? JSON.stringify(notice) : ""}\x07`);
const end = () => write("", () => exit(0));

function send(event) {
  record(event);
  notify();
}

function sendLoaded(loaded) {
  // What the top level drew must not change what a call draws, as that is compared with the solution's.
  chance.begin(settings.seed, 1);
  loadedAt = clock.realSeconds();
  send({ loaded });
}

// Calls `stop` where the program would read input or exit, and `onWaiting` where it awaits input. Gives what undoes that.
function guardLoading(stop, onWaiting) {
  const { readSync, readFileSync } = fs;
  let isLoading = true;
  const reads = (file) => isLoading && ([0, "/dev/stdin"].includes(file) || tty.isatty(file));
  fs.readSync = (file, ...rest) => (reads(file) ? stop() : readSync(file, ...rest));
  fs.readFileSync = (file, ...rest) => (reads(file) ? stop() : readFileSync(file, ...rest));
  process.exit = keyboard.beforeRead = stop;
  timers.onWaiting = onWaiting;
  return () => {
    isLoading = false;
    Object.assign(fs, { readSync, readFileSync });
    process.exit = exit;
    keyboard.beforeRead = () => {};
    Object.assign(timers, { onWaiting: null, isInCall: true });
  };
}

// The files and lines that a stack names, innermost first.
function placesIn(stack) {
  return [...String(stack).matchAll(/((?:file:\/\/)?(?:\/|\b[A-Z]:\\)[^\n]*?\.[cm]?js):(\d+)/g)].map(([, file, line]) => ({
    file: path.relative(job.folder, file.startsWith("file:") ? fileURLToPath(file) : file).replaceAll("\\", "/"),
    line: Number(line),
  }));
}

function describe(error, place) {
  const kinds = prototypes(error).map((kind) => kind.constructor.name);
  return { kinds, message: String(error?.message ?? error).slice(0, job.limits.text), file: null, line: null, ...place };
}

module.exports = { job, settings, clock, timers, record, notify, send, sendLoaded, end, guardLoading, placesIn, describe };
