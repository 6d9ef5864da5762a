#!/usr/bin/env node
// The entry of the pre-commit hook. That tool installs a Node hook globally from git, where npm leaves out what the
// build needs, so the hook builds itself in its own clone on first use.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const home = fileURLToPath(new URL("..", import.meta.url));
const command = `${home}dist/oplens.js`;

if (!existsSync(command)) {
  const { status } = spawnSync("npm run --silent setup", { cwd: home, shell: true, stdio: "inherit" });
  if (status !== 0) process.exit(2);
}
process.exitCode = spawnSync(process.execPath, [command, ...process.argv.slice(2)], { stdio: "inherit" }).status ?? 2;
