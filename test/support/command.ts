import { spawnSync } from "node:child_process";
import { packagedFile } from "../../server/src/workspace/files/paths";
import { writeFixture } from "./fixture";

/** The built command, which `npm test` builds first. */
export const OPLENS = packagedFile("dist/oplens.js");

/** Writes a fixture to a new folder, and gives a function that runs the command there. */
export function commandIn(fixture, env = {}) {
  const root = writeFixture(fixture);
  const options = {
    cwd: root,
    encoding: "utf8",
    // Mocha's own timeout cannot end a wait that blocks.
    timeout: 60_000,
    maxBuffer: 2 ** 28,
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
  } as const;
  return Object.assign((...args: string[]) => spawnSync(process.execPath, [OPLENS, ...args], options), { root });
}
