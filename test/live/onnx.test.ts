import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import fc from "fast-check";
import { onnx } from "../../server/src/frameworks/onnx";
import { symbolicGenerator } from "../../server/src/frameworks/onnx/generate/symbolic";
import { applyEdits, openFixtureOnDisk, openFolder } from "../support/fixture";
import { liveSuite, recordSection, runPython, runPythonJson, SEED } from "./support";

const FIND_EXPORTER = `
import importlib, importlib.util, json, torch.onnx
moved = "torch.onnx._internal.torchscript_exporter"
package = moved if importlib.util.find_spec(moved) else "torch.onnx"
registration = (moved if package == moved else "torch.onnx._internal") + ".registration"
`;

// Prints what each opset gets, for all names or for those that the module "registrations" uses.
const TABLES = `${FIND_EXPORTER}
import sys, warnings
warnings.simplefilter("ignore")
names = json.load(sys.stdin)
if names:
    import registrations
for opset in range(7, 21):
    importlib.import_module(f"{package}.symbolic_opset{opset}")
api = importlib.import_module(registration)

def entry(group, target):
    opset = api._dispatch_opset_version(target, group._functions)
    return opset and {"registeredAt": opset, "function": getattr(group.get(target), "__qualname__", "<locals>")}

groups = {name: api.registry.get_function_group(name) for name in names or api.registry.all_functions()}
print(json.dumps({name: {target: entry(group, target) for target in range(7, 21)} for name, group in groups.items()}))
`;

const DEFINITIONS = `import torch

lib = torch.library.Library("demo", "DEF")
lib.define("soft_pool(Tensor[] xs, int[2] size, float gain, bool fast, str mode, Tensor? g=None) -> (Tensor, Tensor)")
lib.impl("soft_pool", lambda xs, size, gain, fast, mode, g=None: (xs[0] + 1, xs[1] + 1), "CPU")
`;

const EXPORT = `${FIND_EXPORTER}
import ops

class Model(torch.nn.Module):
    def forward(self, x):
        return torch.ops.demo.soft_pool([x, x], [2, 3], 0.5, True, "max")

importlib.import_module(package + ".symbolic_helper").GLOBALS.export_onnx_opset_version = 13
graph, _, _ = importlib.import_module(package + ".utils")._model_to_graph(Model(), (torch.ones(2),))
print(graph)
`;

/** The differences between `dump` and PyTorch's tables. A function that a factory made has no name to compare. */
function differences(registry, live) {
  const dumped = Object.fromEntries(
    onnx.dump(registry, () => ({ file: null, line: null })).map(({ op, opsets }) => [op, opsets]),
  );
  assert.deepEqual(Object.keys(dumped).sort(), Object.keys(live).sort());
  return Object.keys(live).flatMap((op) =>
    Object.keys(live[op]).flatMap((target) => {
      const [ours, theirs] = [dumped[op][target], live[op][target]];
      const isSame =
        ours?.registeredAt === theirs?.registeredAt &&
        (ours?.function === theirs?.function || theirs.function.includes("<locals>"));
      return isSame ? [] : [`${op} at ${target}: ${JSON.stringify(ours)}, not ${JSON.stringify(theirs)}`];
    }),
  );
}

function randomRegistrations(registration) {
  const names = [
    "aten::softmax",
    "aten::hardswish",
    "aten::where",
    ...Array.from({ length: 60 }, (_, n) => `demo::op${n}`),
  ];
  const forms = [
    (name, opset, fn) => `torch.onnx.register_custom_op_symbolic("${name}", ${fn}, ${opset})`,
    (name, opset) => `torch.onnx.unregister_custom_op_symbolic("${name}", ${opset})`,
    (name, opset, fn) => `onnx_symbolic("${name}", ${opset})(${fn})`,
    (name, opset, fn) => `custom_onnx_symbolic("${name}", range(${opset}, ${opset + 2}))(${fn})`,
    (name, opset, fn) => `registry.register("${name}", ${opset}, ${fn}, custom=${opset % 2 ? "True" : "False"})`,
  ];
  const step = fc.tuple(
    fc.constantFrom(...forms),
    fc.constantFrom(...names),
    fc.constantFrom(1, 7, 8, 9, 10, 13, 14, 21),
  );
  const steps = [
    ...names.map((name) => [forms[2], name, 14] as const),
    ...fc.sample(step, { seed: SEED, numRuns: 500 }),
  ];
  const lines = steps.flatMap(([form, name, opset], n) => [`def f${n}(g): ...`, form(name, opset, `f${n}`)]);
  const imports = `import torch.onnx\nfrom ${registration} import custom_onnx_symbolic, onnx_symbolic, registry`;
  return { names, text: `${[imports, ...lines].join("\n")}\n` };
}

liveSuite("torch", "ONNX against the installed exporter", (python) => {
  let exporter;
  suiteSetup(() => {
    const folder = "importlib.import_module(package).__path__[0]";
    exporter = runPythonJson(
      python,
      `${FIND_EXPORTER}print(json.dumps({"folder": ${folder}, "registration": registration}))`,
    );
  });

  test("the exporter's own modules give its registry", async () => {
    const paths = readdirSync(exporter.folder).filter((name) => name.startsWith("symbolic_opset"));
    const { registry } = await openFolder(exporter.folder, { paths, catalog: "none" });
    assert.deepEqual(differences(registry, runPythonJson(python, TABLES)), []);
  });

  test(`random registrations over a snapshot give PyTorch's tables (seed ${SEED})`, async () => {
    const catalog = recordSection(python, "onnx");
    const { names, text } = randomRegistrations(exporter.registration);
    const { registry, root } = await openFixtureOnDisk({ "registrations.py": text }, { catalog });
    assert.deepEqual(differences(registry, runPythonJson(python, TABLES, names, root)), []);
  });

  test("a generated symbolic exports its op", async () => {
    const { workspace, registry, root, file } = await openFixtureOnDisk({ "ops.py": DEFINITIONS });
    const request = { file: file("ops.py"), op: "demo::soft_pool", answer: "9" };
    await applyEdits(workspace, root, symbolicGenerator.generate(request, registry));
    assert.deepEqual(workspace.findings(), []);
    assert.match(
      runPython(python, EXPORT, { cwd: root }),
      /demo::SoftPool\[fast=1, gain=0\.5, mode="max", size=\[2, 3\]\]/,
    );
  });
});
