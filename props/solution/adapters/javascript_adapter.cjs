// Serves a JavaScript solution. solution.hpp describes the protocol.
const fs = require("fs");
const vm = require("vm");

const [path, filename, mode] = process.argv.slice(2);
const source = fs.readFileSync(path, "utf8").replace(/^#!/, "//").replace(/^export (default )?/gm, "");
// `finder` gives `load` access to the file's `solution`. It goes at the start of the first line, so that it
// runs even if later code throws, and shifts no line numbers. "use strict" must stay before it.
const strict = /^\s*(['"])use strict\1/.test(source) ? "'use strict';" : "";
const finder = "arguments[3].find = () => typeof solution === 'function' ? solution : module.exports.solution;";
const script = vm.compileFunction(strict + finder + source, ["require", "module", "exports"], { filename });
const standardGlobals = new Set(Object.keys(globalThis));

// Runs the user's file with new globals, and returns its `solution`.
function load() {
  for (const name of Object.keys(globalThis)) if (!standardGlobals.has(name)) delete globalThis[name];
  const module = { exports: {} };
  const found = {};
  const exit = process.exit;
  process.exit = () => { throw new Error("process.exit was called"); };
  try {
    script(require, module, module.exports, found);
  } catch (error) {
    // If `solution` is defined, ignore the error: it is from the user's own test or input-reading code.
    if (typeof found.find() !== "function") throw error;
  }
  process.exit = exit;
  return found.find();
}

const first = load();
if (typeof first !== "function") {
  console.error("no function called solution");
  process.exit(1);
}
fs.writeSync(4, "ready\n");
const buffer = Buffer.alloc(2048);
for (let length; (length = fs.readSync(3, buffer)) > 0; ) {
  const rows = buffer.toString("ascii", 0, length).trim().split(" ");
  const solution = mode === "fresh" ? load() : first;
  const answer = solution(rows.length, rows[0].length, rows);
  fs.writeSync(4, `${typeof answer === "number" ? answer : JSON.stringify(answer)}\n`);
}
