// The harness for a test file. Its framework finds the tests and runs them; the ledger only says which, and answers requests.
const fs = require("node:fs");
const path = require("node:path");
const { job } = require("./protocol.cjs");
const ledger = require("./ledger.cjs");

const framework = require(job.tests.jest ? "./jest.cjs" : "./node-test.cjs");
const LACKS_EXPORT = /does not provide an export named|Named export .* not found/;

// One name that a module lacks fails a whole `import`. Taken from the module's object, it fails only the tests that use it.
function loosened(source) {
  const named = /\bimport\s*(?:([\w$]+)\s*(?:,\s*\{([^}]*)\})?|\{([^}]*)\})\s*from\s*(["']\.[^"']*["'])/g;
  return source.replace(named, (whole, standard, more, only, from, at) => {
    const names = (more ?? only ?? "").split(",").filter((name) => name.trim());
    const pairs = [...names.map((name) => name.trim().split(/\s+as\s+/)), ...(standard ? [["default", standard]] : [])];
    const values = pairs.map(([name, alias = name]) => `const ${alias} = $module${at}.${name} ?? $module${at}.default?.${name};`);
    return `import * as $module${at} from ${from}; ${values.join(" ")}${whole.replace(/[^\n]/g, "")}`;
  });
}

// Gives what the file threw as it was loaded, if anything.
function run(source) {
  const scripts = Object.entries({ ...job.tests.scripts, [job.tests.path]: source });
  for (const [name, text] of scripts) fs.writeFileSync(path.join(job.folder, name), text);
  return framework.run(path.join(job.folder, job.tests.path));
}

async function main() {
  const source = job.tests.scripts[job.tests.path];
  let error = await run(source);
  if (LACKS_EXPORT.test(error?.message)) error = await run(loosened(source));
  if (error) ledger.failGroup([], error);
  await framework.whenDone();
  ledger.close();
}

main();
