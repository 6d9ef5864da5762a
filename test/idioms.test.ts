// Each folder of idioms/ is a way in which real projects register ops. Its expect.json has:
//   loud       the errors and warnings, as "code" or "code op". No other may come, but those that `mayBeLoud` begins.
//   reads      "op key" or "op device" pairs that `dump` must have from the files
//   schemas    ops whose schema `dump` must know
//   orUnread   listing a registration as unread will do for `loud`, `reads` and `schemas`
//   args       the command's paths and options
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { tensorflow } from "../server/src/frameworks/tensorflow";
import { torch } from "../server/src/frameworks/torch";
import { readWithinProject } from "../server/src/workspace/read-project";
import { openFolder, scratchFolder } from "./support/fixture";

const IDIOMS = path.join(__dirname, "idioms");

suite("idioms", () => {
  for (const name of readdirSync(IDIOMS).sort()) {
    test(name, async () => {
      assert.deepEqual(await problemsIn(path.join(IDIOMS, name)), []);
    });
  }
});

async function problemsIn(folder) {
  const expectation = JSON.parse(readFileSync(path.join(folder, "expect.json"), "utf8"));
  const { args = [], loud, mayBeLoud = [], reads = [], schemas = [], orUnread } = expectation;
  const root = scratchFolder();
  cpSync(folder, root, { recursive: true });
  const { values, positionals } = parseArgs({
    args,
    options: { configuration: { type: "string" } },
    allowPositionals: true,
  });
  const internalErrors = [];
  const log = (message) => /internal error/i.test(message) && internalErrors.push(message);
  const options = { paths: positionals.length > 0 ? positionals : ["."], log, ...values };
  const checked = await readWithinProject({ root, ...options });
  const { registry } = await openFolder(root, { configuration: "default", ...options });

  const found = checked
    .findings()
    .filter(({ severity }) => severity === "error" || severity === "warning")
    .map(({ code, op }) => `${code} ${op}`);
  const falseOnes = found.filter((each) => ![...loud, ...mayBeLoud].some((allowed) => each.startsWith(allowed)));
  const wrong = [...internalErrors, ...falseOnes.map((each) => `false ${each}`)];
  if (orUnread && checked.unread().length > 0) return wrong;

  const locate = ({ scope }) => ({ file: scope.role === "catalog" ? null : "a file", line: null });
  const [torchOps, tensorflowOps] = [torch.dump(registry, locate), tensorflow.dump(registry, locate)];
  const read = [
    ...torchOps.flatMap(({ op, registrations }) => registrations.map(({ key, file }) => file && `${op} ${key}`)),
    ...tensorflowOps.flatMap(({ op, kernels }) => kernels.map(({ device, file }) => file && `${op} ${device}`)),
  ];
  return [
    ...wrong,
    ...loud.filter((wanted) => !found.some((each) => each.startsWith(wanted))).map((each) => `missed ${each}`),
    ...reads.filter((wanted) => !read.includes(wanted)).map((each) => `did not read ${each}`),
    ...schemas
      .filter((name) => !torchOps.some(({ op, schema }) => op === name && schema))
      .map((op) => `no schema for ${op}`),
  ];
}
