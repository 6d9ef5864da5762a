import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { definitions, kernels } from "../../server/src/frameworks/torch/model/facts";
import { readYaml } from "../frameworks/torch/read/yaml/support";
import { openFixture, writeFixture } from "../support/fixture";
import { liveSuite, runPython, runPythonJson, SEED } from "./support";

const NATIVE_FOLDER = `
import pathlib, torchgen
native = pathlib.Path(torchgen.__file__).parent / "packaged/ATen/native"
`;

// The build writes the kernels of one key into files named after it, which tells them from all other registrations.
const BUILT_FROM_YAML = `
import json, re, torch
ops = {}
for op in torch._C._dispatch_get_all_op_names():
    dump = torch._C._dispatch_dump(op)
    if "RegisterSchema.cpp" in dump:
        keys = re.findall(r"^(\\w+)[^:\\n]*: registered at \\S*/Register\\1(?:_\\d+)?\\.cpp", dump, re.MULTILINE)
        ops[op] = {"schema": re.search(r"^schema: (.*)", dump, re.MULTILINE)[1], "keys": sorted({*keys} - {"BackendSelect"})}
print(json.dumps(ops))
`;

const GENERATED_FOR_BACKEND = `${NATIVE_FOLDER}
import json, re, sys
from torchgen import dest
from torchgen.gen import get_grouped_native_functions, parse_native_yaml
from torchgen.gen_backend_stubs import parse_backend_yaml
from torchgen.selective_build.selector import SelectiveBuilder
from torchgen.utils import Target

parsed = parse_native_yaml(str(native / "native_functions.yaml"), str(native / "tags.yaml"))
groups = get_grouped_native_functions(parsed.native_functions)
backend = parse_backend_yaml(json.load(sys.stdin), groups, parsed.backend_indices)
register = dest.RegisterDispatchKey(
    backend.backend_indices[backend.backend_key], Target.REGISTRATION, SelectiveBuilder.get_nop_selector(),
    rocm=False, symint=True, class_method_name="Functions", skip_dispatcher_op_registration=False,
)
code = "".join(line for group in groups for line in register(group))
print(json.dumps(["aten::" + name for name in re.findall(r'm\\.impl\\("([^"]+)"', code)]))
`;

liveSuite("torch", "PyTorch's YAML against the installed package", (python) => {
  let files, registry;
  suiteSetup(async () => {
    const folder = runPython(python, `${NATIVE_FOLDER}print(native)`).trim();
    files = { "native_functions.yaml": readFileSync(`${folder}/native_functions.yaml`, "utf8") };
    ({ registry } = await openFixture(files, { catalog: "none" }));
  });

  test("native_functions.yaml gives the schemas and keys that the build registered", () => {
    const built: Record<string, { schema: string; keys: string[] }> = runPythonJson(python, BUILT_FROM_YAML);
    // Written by hand in the template of the same generated file.
    delete built["aten::get_gradients"];
    const keysOfBuild = new Set(Object.values(built).flatMap(({ keys }) => keys));
    const read = registry.keys(definitions).map((op) => {
      const keys = registry.get(kernels, op).map(({ key }) => key);
      return [
        op,
        { schema: registry.get(definitions, op)[0].schema, keys: keys.filter((key) => keysOfBuild.has(key)).sort() },
      ];
    });
    assert.ok(keysOfBuild.has("CPU"));
    assert.deepEqual(Object.fromEntries(read), built);
  });

  for (const half of [0, 1]) {
    test(`a backend's list registers what torchgen generates for it (seed ${SEED}, half ${half + 1})`, async () => {
      const ops = registry.keys(definitions).filter((op) => registry.get(kernels, op).length > 0);
      const halves = fc.sample(fc.nat(1), { seed: SEED, numRuns: ops.length });
      const items = ops.filter((_, index) => halves[index] === half).map((op) => op.replace("aten::", "  - "));
      const list = `backend: XLA\ncpp_namespace: demo\nsupported:\n${items.join("\n")}\n`;
      const { keys } = await readYaml({ ...files, "backend.yaml": list }, { catalog: "none" });
      const generated = runPythonJson(
        python,
        GENERATED_FOR_BACKEND,
        "backend.yaml",
        writeFixture({ "backend.yaml": list }),
      );
      assert.deepEqual(
        Object.keys(keys)
          .filter((op) => keys[op].includes("XLA"))
          .sort(),
        generated.sort(),
      );
    });
  }
});
