// Reading a line without callbacks, and the browser's prompt(), alert() and confirm().
const fs = require("fs");

let terminal;

// Null at the end of the input.
function ask(question) {
  process.stdout.write(String(question));
  // Not descriptor 0, which readline makes non-blocking.
  terminal ??= fs.openSync("/dev/tty", "r");
  const byte = Buffer.alloc(1);
  const bytes = [];
  while (fs.readSync(terminal, byte) === 1) {
    if (byte[0] === 10) return Buffer.from(bytes).toString();
    bytes.push(byte[0]);
  }
  return bytes.length > 0 ? Buffer.from(bytes).toString() : null;
}

globalThis.prompt ??= (question = "", fallback = "") => {
  const line = ask(`${question} `);
  return line === "" ? String(fallback) : line;
};
globalThis.alert ??= (message = "") => console.log(String(message));
globalThis.confirm ??= (question = "") => /^\s*(y|ok)/i.test(ask(`${question} `) ?? "");

module.exports = ask;
