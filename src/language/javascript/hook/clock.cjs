// The program's clock. It starts today, at a time that follows the seed, and only the program's own doings move it.
// So a program that draws from the clock repeats with its seed, and a sleep takes no time.

// So that a loop which waits for the clock comes to an end.
const READING_MS = 0.01;
const HOUR_MS = 3_600_000;

const { exit, uptime } = process;
// As clock.rs describes them.
let bounds = { longest_sleep: Infinity };

const clock = {
  // Milliseconds since the start.
  elapsed: 0,
  realSeconds: uptime,

  // Gives a global object's `Date` this clock, if it is in use.
  replaceDate() {},

  sleep(ms) {
    if (ms >= bounds.longest_sleep || clock.elapsed + ms > Math.max(bounds.most_skipped, bounds.longest_sleep)) {
      require("node:fs").writeSync(1, '\x1b]7717;{"stopped":"Wall"}\x07');
      exit(1);
    }
    clock.elapsed += Math.max(ms, 0);
  },

  install({ seed, now, clock: given, uses }) {
    bounds = given;
    const today = given.base !== null;
    // Another thread keeps real time.
    if (uses.includes("worker_threads") && !today) return;
    const start = (given.base ?? new Date(now).setHours(0, 0, 0, 0)) + given.lead;
    const read = () => (clock.elapsed += READING_MS);
    clock.replaceDate = (realm) => replaceDate(realm, () => Math.floor(start + read()));
    clock.replaceDate(globalThis);
    if (today) replaceDateFormat();
    const nanoseconds = () => BigInt(start % HOUR_MS) * 1_000_000n + BigInt(seed[0] % 1_000_000) + BigInt(Math.round(read() * 1e6));
    process.hrtime = ([seconds, rest] = [0, 0]) => {
      const since = nanoseconds() - BigInt(seconds) * 1_000_000_000n - BigInt(rest);
      return [Number(since / 1_000_000_000n), Number(since % 1_000_000_000n)];
    };
    process.hrtime.bigint = nanoseconds;
    process.uptime = () => read() / 1000;
    if (uses.includes("performance")) performance.now = () => (seed[0] % 50_000) / 1000 + read();
    const { wait } = Atomics;
    Atomics.wait = (cells, index, value, ms) => {
      const result = wait(cells, index, value, 0);
      if (result === "timed-out") clock.sleep(ms ?? Infinity);
      return result;
    };
  },
};

function replaceDate(realm, now) {
  realm.Date.now = now;
  realm.Date = realm.Date.prototype.constructor = new Proxy(realm.Date, {
    construct: (real, values, kind) => Reflect.construct(real, values.length > 0 ? values : [now()], kind),
    apply: (real) => new real(now()).toString(),
  });
}

// Without a date, a format reads the machine's clock.
function replaceDateFormat() {
  const { prototype } = Intl.DateTimeFormat;
  const [{ get }, { formatToParts }] = [Object.getOwnPropertyDescriptor(prototype, "format"), prototype];
  Object.defineProperty(prototype, "format", {
    get() {
      return (date = Date.now()) => get.call(this)(date);
    },
  });
  prototype.formatToParts = function (date = Date.now()) {
    return formatToParts.call(this, date);
  };
}

module.exports = clock;
