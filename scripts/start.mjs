// A first look: the findings and one table for the PyTorch example.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const EXAMPLE = "examples/pytorch";
const OP = "demo::scale";
const FOUND_ERRORS = 1;

function show(...args) {
  console.log(`\n$ oplens ${args.join(" ")}\n`);
  const { status } = spawnSync(process.execPath, ["dist/oplens.js", ...args], { stdio: "inherit" });
  // The example's faults are planted, so finding them is a success.
  if (status !== 0 && status !== FOUND_ERRORS) process.exit(status ?? 1);
}

show("check", EXAMPLE);
show("table", OP, EXAMPLE);

const { name, version } = JSON.parse(readFileSync("package.json", "utf8"));
console.log(`
To see the same in VS Code, open this folder and press F5, or install the extension:

  npm run package
  code --install-extension ${name}-${version}.vsix
  code ${EXAMPLE}

To check your own project: node dist/oplens.js check PATH`);
