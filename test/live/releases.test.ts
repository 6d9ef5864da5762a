// Holds each bundled release against its installation. OPLENS_RELEASES names the folder in which
// `scripts/record-catalogs.mjs` keeps their environments.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { nowhere } from "../../server/src/core/framework";
import { tensorflowCatalog } from "../../server/src/frameworks/tensorflow/model/catalog";
import { torch } from "../../server/src/frameworks/torch";
import { PYTHON_KEYS } from "../../server/src/frameworks/torch/model/keys";
import { NEWEST_TRAITS } from "../../server/src/frameworks/torch/model/traits";
import { readBundled } from "../../server/src/workspace/catalogs/catalog-file";
import { BUNDLED_RELEASES } from "../../server/src/workspace/catalogs/releases";
import { openFixture, openFolder, writeFixture } from "../support/fixture";
import { randomOps, sourceOf } from "./random-ops";
import { recordSection, runPythonJson, SEED } from "./support";
import { assertLookUps, assertTypeFamilies } from "./tensorflow-checks";

const TABLES = 300;
const MODULES = 400;
const NODES = 5000;

const DUMP_TABLES = `
import json, re, sys, torch, ops
dump = lambda op: dict(re.findall(r"^(\\w+): .*\\[([a-z ]+)\\]$", torch._C._dispatch_dump_table(op), re.M))
print(json.dumps({op: dump(op) for op in json.load(sys.stdin)}))`;

const RAISES = `
import json, sys, warnings
warnings.simplefilter("ignore")
def raises(source):
    try:
        exec(source, {"__name__": "case"})
    except Exception:
        return True
    return False
print(json.dumps([raises(source) for source in json.load(sys.stdin)]))`;

const HEADER = `import collections.abc, torch
from typing import List, Optional, Sequence
from torch import Tensor
lib = torch.library.Library("NS", "FRAGMENT")
lib.define("f(Tensor x) -> Tensor")
`;

const oneOf = (values: Iterable<string>, write: (value: string) => string) => fc.constantFrom(...values).map(write);

/** Each uses something that some release may refuse. */
const statement = fc.oneof(
  oneOf(PYTHON_KEYS, (key) => `lib.impl("f", lambda x: x + 1, "${key}")`).filter((line) => !line.includes("Undefined")),
  oneOf(Object.keys(NEWEST_TRAITS.dtypes), (name) => `lib.define("g(Tensor x, ScalarType to=${name}) -> Tensor")`),
  oneOf(["Dimname", "SymBool", "SymInt", "Scalar"], (type) => `lib.define("g(Tensor x, ${type} y) -> Tensor")`),
  oneOf(
    ["list[int]", "List[int]", "collections.abc.Sequence[int]", "'int'", "str = 'a'", "torch.dtype = torch.half"],
    (type) =>
      `@torch.library.custom_op("NS::g", mutates_args=())\ndef g(x: Tensor, y: ${type}) -> Tensor: return x + 1`,
  ),
  oneOf(
    ["", ", allow_override=True", ", allow_override=False"],
    (option) => `lib.impl("f", lambda x: x + 1, "CPU")\nlib.impl("f", lambda x: x + 2, "CPU"${option})`,
  ),
  oneOf(["", ", allow_override=True", ", allow_override=False"], (option) =>
    ["", option].map((each) => `torch.library.register_fake("NS::f", lambda x: x + 1${each})`).join("\n"),
  ),
  oneOf(
    [
      'register_vmap("NS::f", lambda info, dims, x: (x + 1, dims[0]))',
      'register_autocast("NS::f", "cpu", torch.bfloat16)',
      'impl_abstract("NS::f", lambda x: x + 1)',
    ],
    (call) => `torch.library.${call}`,
  ),
);

const folder = process.env.OPLENS_RELEASES;

for (const release of BUNDLED_RELEASES) {
  const { name, framework } = release;
  const python = `${folder}/${name}/bin/python`;
  const options = { releases: [name], configuration: "default" };

  (folder ? suite : suite.skip)(
    `${name}, seed ${SEED}${folder ? "" : " (set OPLENS_RELEASES to run it)"}`,
    function () {
      this.timeout(10 * 60_000);

      test("the bundled catalog is what the probe records", () => {
        const { sections } = JSON.parse(readFileSync(recordSection(python, framework), "utf8"));
        assert.deepEqual(sections[framework], readBundled(framework, release));
      });

      if (framework === "tensorflow") {
        const catalog = async () => (await openFixture({}, options)).registry.catalog(tensorflowCatalog);
        test(`${NODES} random nodes get its kernel, or none`, async () =>
          assertLookUps(python, await catalog(), NODES));
        test("its type families are the header's", async () => assertTypeFamilies(python, (await catalog()).traits));
        return;
      }

      test(`${TABLES} random ops get its tables`, async () => {
        const ops = randomOps((await openFixture({}, options)).registry, TABLES);
        const root = writeFixture({ "ops.py": sourceOf(ops) });
        const dumped = torch.dump((await openFolder(root, options)).registry, nowhere);
        const ours = Object.fromEntries(dumped.map(({ op, table }) => [op, table]));
        assert.equal(dumped.length, TABLES);
        assert.deepEqual(ours, runPythonJson(python, DUMP_TABLES, Object.keys(ours), root));
      });

      test(`of ${MODULES} random modules, just those that it refuses have an error`, async () => {
        const bodies = fc.sample(statement, { seed: SEED, numRuns: MODULES, unbiased: true });
        const sources = bodies.map((body, index) => (HEADER + body).replaceAll("NS", `n${index}`));
        const files = Object.fromEntries(sources.map((text, index) => [`n${index}.py`, text]));
        const { workspace, file } = await openFixture(files, options);
        const errors = workspace.findings().filter(({ severity }) => severity === "error");
        const raises = runPythonJson(python, RAISES, sources);
        const wrong = bodies.flatMap((body, index) => {
          const hasError = errors.some(({ span }) => span.file === file(`n${index}.py`));
          return hasError === raises[index] ? [] : `${hasError ? "loads" : "raises"}: ${body}`;
        });
        assert.ok(raises.includes(true) && raises.includes(false));
        assert.deepEqual([...new Set(wrong)], []);
      });
    },
  );
}
