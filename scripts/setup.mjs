// Makes a fresh clone ready to use. It imports no package, since it runs before any is installed.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

function runNode(...args) {
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

// npm writes this file last, so an interrupted install is done again.
if (!existsSync("node_modules/.package-lock.json")) {
  console.error("Installing the dependencies, once…");
  runNode(process.env.npm_execpath, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
}
runNode("scripts/build.mjs");
