// Holds `oplens diff` to the difference of two `dump`s, on real commits.
// Usage: node scripts/diff-against-dumps.mjs CLONE CONFIGURATION COMMIT…
// It checks each commit and its parent out in CLONE, so give it a clone that you do not work in.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const OPLENS = fileURLToPath(new URL("../dist/oplens.js", import.meta.url));
const [clone, configuration, ...commits] = process.argv.slice(2);
const run = (program, ...args) => execFileSync(program, args, { cwd: clone, encoding: "utf8", maxBuffer: 2 ** 30 });
const oplens = (...args) => JSON.parse(run(process.execPath, OPLENS, ...args, "--configuration", configuration));

/** As text that is the same wherever a registration is written, and in whichever order. */
function plain(value) {
  if (Array.isArray(value)) return [...new Set(value.map(plain))].sort().join();
  if (typeof value !== "object" || value === null) return String(value);
  const fields = Object.entries(value).filter(([name]) => !["file", "line", "registeredAt", "layer"].includes(name));
  return `{${plain(fields.map(([name, each]) => `${name}=${plain(each)}`))}}`;
}

const byDevice = (kernels) =>
  Object.fromEntries(kernels.map(({ device }) => [device, kernels.filter((each) => each.device === device)]));

/** For each framework, what an entry of the dump has as its schema, and at each key. */
const VIEWS = {
  torch: ({ schema, registrations }) => ({
    schema,
    keys: Object.fromEntries(registrations.flatMap(({ active, key, kernel }) => (active ? [[key, kernel]] : []))),
  }),
  tensorflow: ({ definition, kernels }) => ({
    schema: definition && JSON.stringify(definition.opDef),
    keys: byDevice(kernels),
  }),
  xla: ({ kernels }) => ({ keys: byDevice(kernels) }),
  onnx: ({ opsets }) => ({ keys: { symbolic: opsets } }),
};

function* differences(old, now) {
  for (const [framework, view] of Object.entries(VIEWS)) {
    const [before, after] = [old, now].map((dump) => new Map(dump[framework].map((each) => [each.op, view(each)])));
    for (const op of new Set([...before.keys(), ...after.keys()])) {
      const [was, is] = [before, after].map((side) => side.get(op) ?? { keys: {} });
      if (!was.schema !== !is.schema) {
        yield `${framework} ${op} ${is.schema ? "added" : "removed"}`;
        continue;
      }
      if (was.schema && was.schema !== is.schema) yield `${framework} ${op} schema`;
      for (const key of Object.keys({ ...was.keys, ...is.keys }))
        if (plain(was.keys[key]) !== plain(is.keys[key])) yield `${framework} ${op} kernel ${key}`;
    }
  }
}

/** A dump has no gradients, translations or fallbacks. */
const isInDump = ({ op, key }) => op !== "*" && key !== "gradient" && key !== "translation";

for (const commit of commits) {
  const dumps = [`${commit}^`, commit].map((revision) => {
    run("git", "checkout", "--quiet", "--detach", revision);
    return oplens("dump");
  });
  const expected = new Set(differences(...dumps));
  const changes = oplens("diff", "HEAD^", "--format", "json").changes.filter(isInDump);
  const found = new Set(
    changes.map(({ framework, op, kind, key }) => [framework, op, kind, key ?? []].flat().join(" ")),
  );
  const wrong = [
    ...[...expected].flatMap((each) => (found.has(each) ? [] : `  only in the dumps: ${each}`)),
    ...[...found].flatMap((each) => (expected.has(each) ? [] : `  only in the diff: ${each}`)),
  ];
  console.log([`${commit}: ${found.size} changes, ${wrong.length === 0 ? "equal" : "NOT EQUAL"}`, ...wrong].join("\n"));
  if (wrong.length > 0) process.exitCode = 1;
}
