import assert from "node:assert/strict";
import { addFake, addPythonKernel, newPythonOperator } from "../../server/src/frameworks/torch/generate/python";
import { schemaOf } from "../../server/src/frameworks/torch/model/known-ops";
import { applyEdits, openFixtureOnDisk } from "../support/fixture";
import { liveSuite, runPythonJson } from "./support";

const HEADER = "import collections.abc, numbers, torch\nfrom typing import *\nfrom torch import Tensor\n";

/** Runs each module, and gives the op's schema or the class of what was raised. */
const OUTCOMES = `
import json, sys, torch
outcomes = []
for index, source in enumerate(json.load(sys.stdin)):
    try:
        exec(source, {"__name__": "case"})
        outcomes.append(str(getattr(torch.ops, f"n{index}").f.default._schema))
    except Exception as error:
        outcomes.append(type(error).__name__)
print(json.dumps(outcomes))
`;

/** Gives each module a namespace of its own, and compares what OpLens says of it with what PyTorch does. */
async function compare(python: string, bodies: readonly string[], code: string) {
  const sources = bodies.map((body, index) => HEADER + body.replaceAll("NS", `n${index}`));
  const { workspace, registry } = await openFixtureOnDisk(
    Object.fromEntries(sources.map((text, n) => [`n${n}.py`, text])),
  );
  const refused = workspace.findings().filter((finding) => finding.code === code);
  const ours = bodies.map((body, n) => {
    const isRefused = refused.some(({ span }) => span.file.endsWith(`/n${n}.py`));
    return [body, isRefused ? "raises" : schemaOf(`n${n}::f`, registry)];
  });
  const theirs = runPythonJson(python, OUTCOMES, sources).map((outcome, n) => [
    bodies[n],
    outcome.replace(/^\w+Error$/, "raises"),
  ]);
  assert.deepEqual(ours, theirs);
}

liveSuite("torch", "Python registrations in PyTorch", (python) => {
  test("custom_op infers the same schemas, and refuses the same functions", () => {
    const bases =
      "Tensor int float bool str complex torch.dtype torch.device torch.types.Number numbers.Number torch.Size Any";
    const forms =
      "T;Optional[T];T | None;List[T];collections.abc.Sequence[T];list[Optional[T]];Optional[Sequence[T]];Tuple[T, T];tuple[T, ...];'list[T]'";
    const types = bases.split(" ").flatMap((base) => forms.split(";").map((form) => form.replace(/\bT\b/g, base)));
    const defaults = [
      "float = 1e-5",
      "float = 2.0",
      "int = -1",
      "bool = True",
      "str = 'a b'",
      "torch.dtype = torch.long",
      "List[int] = [1]",
    ];
    const functions = [
      ...[...types, ...defaults].map((type) => ["()", `(x: Tensor, y: ${type}) -> None`]),
      ...types.map((type) => ["()", `(x: Tensor) -> ${type}`]),
      ...['"unknown"', '"x"', '["x", "z"]', '("y",)', '{"w"}'].map((names) => [
        names,
        "(x: Tensor, y: int, z: List[Tensor]) -> None",
      ]),
      ...["(x) -> None", "(x: int)", "(*x: int) -> None", "(*, x: Tensor) -> None", "(*, x: int) -> Tuple[Tensor]"].map(
        (each) => ["()", each],
      ),
    ];
    const bodies = functions.map(
      ([names, signature]) => `@torch.library.custom_op("NS::f", mutates_args=${names})\ndef f${signature}: pass`,
    );
    return compare(python, bodies, "torch/invalid-custom-op");
  });

  test("a kernel is a mismatch exactly where some call raises", () => {
    const calls = {
      "Tensor x, int a": ["1"],
      "Tensor x, int a=0, int b=0": ["", "1", "1, 1"],
      "Tensor x, *, int a": ["a=1"],
      "Tensor x, int a=0, *, int b=0": ["", "1", "b=1", "1, b=1"],
    };
    const lists = [
      "x",
      "x, a",
      "x, a=0",
      "x, a, b=0",
      "x, a=0, b=0",
      "x, p=0, q=0",
      "x, *, a",
      "x, a=0, *, b",
      "*r",
      "x, **k",
      "*r, **k",
      "x, a, /",
    ];
    const bodies = Object.entries(calls).flatMap(([schema, extras]) =>
      lists.map((list) =>
        [
          `torch.library.define("NS::f", "(${schema}) -> ()")`,
          `torch.library.impl("NS::f", "cpu", lambda ${list}: None)`,
          ...extras.map((extra) => `torch.ops.NS.f(torch.ones(1), ${extra})`),
        ].join("\n"),
      ),
    );
    return compare(python, bodies, "torch/arity-mismatch");
  });

  test("generated operators, kernels and fakes load and run", async () => {
    const calls = {
      "a(Tensor x, Tensor? y=None, float weight=0.5) -> Tensor": "x",
      "b(Tensor(a!) x, int[2] pad=1, ScalarType to=float, str mode='sum') -> ()": "x",
      "c(Tensor[] xs, SymInt[] shape, *, bool flag=False) -> (Tensor, Tensor[], SymInt)": "[x], [1]",
      "d.out(Tensor x, Scalar from=1, *, Tensor(a!) out) -> Tensor(a!)": "x, out=x.clone()",
      "e(int n, Device? device=None) -> Tensor": "1",
      "f(Tensor x, MemoryFormat format=contiguous_format) -> (Tensor values, Tensor? indices)": "x",
    };
    const defined = 'import torch\n\ntorch.library.define("made::g", "(Tensor x, int n=2) -> Tensor")\n';
    const { workspace, registry, root, file } = await openFixtureOnDisk({ "made.py": defined });
    const generate = (generator, op, answer) =>
      applyEdits(workspace, root, generator.generate({ file: file("made.py"), op, answer }, registry));
    for (const schema of Object.keys(calls)) await generate(newPythonOperator, undefined, schema);
    for (const op of ["made::a", "made::g"]) await generate(addPythonKernel, op, "CPU");
    await generate(addFake, "made::g", "");
    assert.deepEqual([workspace.findings(), workspace.unread()], [[], []]);

    const uses = [...Object.entries(calls).map(([schema, given]) => [schema.split("(")[0], given]), ["g", "x"]];
    const script = `
import json, sys, torch, made
from torch._subclasses import FakeTensorMode
schemas = []
for name, given in json.load(sys.stdin):
    op = eval("torch.ops.made." + (name if "." in name else name + ".default"))
    eval(f"op({given})", {"op": op, "x": torch.ones(2)})
    with FakeTensorMode():
        eval(f"op({given})", {"op": op, "x": torch.ones(2)})
    schemas.append(str(op._schema))
print(json.dumps(schemas))`;
    assert.deepEqual(
      runPythonJson(python, script, uses, root),
      uses.map(([name]) => schemaOf(`made::${name}`, registry)),
    );
  });
});
