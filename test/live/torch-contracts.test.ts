// Holds the checks of calls, readiness and backward formulas to what PyTorch does, on ops and calls made up at random.
import assert from "node:assert/strict";
import fc from "fast-check";
import { addAutograd } from "../../server/src/frameworks/torch/generate/autograd";
import { readinessOf } from "../../server/src/workspace/queries/readiness";
import { refusedCalls } from "../frameworks/torch/calls";
import { applyEdits, openFixtureOnDisk } from "../support/fixture";
import { liveSuite, runPythonJson, SEED } from "./support";
import { BUILD } from "./torch-support";

const TYPES =
  "Tensor Tensor? Tensor[] Tensor?[] int SymInt int? float bool Scalar str ScalarType? Device? int[] int[2] SymInt[] float[] float[]? bool[] str[]";
const LITERALS = [
  "None",
  "True",
  "1",
  "-2",
  "1.5",
  '"cpu"',
  "[]",
  "[1, 2]",
  "(1,)",
  "[0.5]",
  "[None]",
  "[[1]]",
  '["a"]',
];

const CALL = `
import json, sys, torch
lib, x, refused = torch.library.Library("calls", "DEF"), torch.ones(1), []
for case in json.load(sys.stdin):
    lib.impl(lib.define(case["schemas"][0]), lambda *args, **kwargs: None, "CompositeExplicitAutograd")
    try:
        eval(case["call"])
        refused.append(False)
    except Exception:
        refused.append(True)
print(json.dumps(refused))`;

/** Compiles, differentiates and maps each op, called with a tensor for `x` and `w` and 2 for `n`. */
const TRY = `${BUILD}
import warnings
def state(attempt):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            attempt()
        except Exception:
            return "fails"
    return "unsafe" if any("autograd kernel was not registered" in str(each.message) for each in caught) else "ok"
job = json.load(sys.stdin)
build("ops.cpp")
for module in job["modules"]:
    exec(open(module).read(), {})
outcomes = {}
for name in job["ops"]:
    op = getattr(getattr(torch.ops, name.split("::")[0]), "f").default
    def call(x):
        result = op(*[x * 1 if each.name in "xw" else 2 for each in op._schema.arguments])
        return (result[0] if isinstance(result, (tuple, list)) else x if result is None else result) * 2
    torch._dynamo.reset()
    outcomes[name] = {
        "compile": state(lambda: torch.compile(call, fullgraph=True, backend="aot_eager")(torch.ones(3))),
        "backward": state(lambda: call(torch.ones(3, requires_grad=True)).sum().backward()),
        "vmap": state(lambda: torch.vmap(call)(torch.ones(2, 3))),
    }
print(json.dumps(outcomes))`;

const SHAPES = [
  { schema: "(Tensor x, int n) -> Tensor", cpp: "at::Tensor", results: 1, body: "return x + 1;", python: "x + 1" },
  {
    schema: "(Tensor x, int n) -> (Tensor, Tensor)",
    cpp: "std::tuple<at::Tensor, at::Tensor>",
    results: 2,
    body: "return {x + 1, x + 2};",
    python: "x + 1, x + 2",
  },
  {
    schema: "(Tensor x, int n) -> Tensor[]",
    cpp: "std::vector<at::Tensor>",
    results: 1,
    body: "return {x + 1};",
    python: "[x + 1]",
  },
  { schema: "(Tensor(a!) x, int n) -> ()", cpp: "void", results: 0, body: "x.detach().add_(1);", python: "None" },
  {
    schema: "(Tensor(a!) x, int n) -> Tensor[]",
    cpp: "std::vector<at::Tensor>",
    results: 0,
    body: "return {x + 1};",
    python: "[x + 1]",
  },
  {
    schema: "(Tensor(a) x, int n) -> Tensor(a)",
    cpp: "at::Tensor",
    results: 0,
    body: "return x.view(-1);",
    python: "x.view(-1)",
  },
];

const op = fc.record({
  shape: fc.constantFrom(...SHAPES),
  inCpp: fc.boolean(),
  fake: fc.constantFrom("none", "right", "right", "wrong"),
  gradients: fc.constantFrom(0, 1, 2, 2, 2, 3),
  unpacked: fc.constantFrom("x, n", "x, n", "x, n", "x,"),
  extraParameter: fc.constantFrom("", "", "", ", other"),
});

function sourcesOf({ shape, inCpp, fake, gradients, unpacked, extraParameter }, namespace) {
  const name = `"${namespace}::f"`;
  const incoming = ["grad", "second"].slice(0, shape.results).join(", ");
  const first = shape.schema.endsWith("[]") ? "grad[0]" : "grad";
  // Another number of values than two would corrupt PyTorch's stack, and a list takes any.
  const wrong = shape.results === 2 ? "None" : shape.schema.endsWith("[]") ? shape.python : "x + 1, x + 2";
  const python = [
    "import torch",
    !inCpp &&
      `torch.library.define(${name}, "${shape.schema}")\ntorch.library.impl(${name}, "cpu", lambda x, n: (${shape.python}))`,
    fake !== "none" &&
      `torch.library.register_fake(${name}, lambda x, n: (${fake === "right" ? shape.python : wrong}))`,
    gradients > 0 &&
      shape.results > 0 &&
      `def setup(ctx, inputs, output):\n    ${unpacked} = inputs
def backward(ctx, ${incoming}${extraParameter}):\n    return ${[first, "None", "None"].slice(0, gradients).join(", ")},
torch.library.register_autograd(${name}, backward, setup_context=setup)`,
  ];
  const cpp = `static ${shape.cpp} ${namespace}_f(const at::Tensor& x, int64_t n) { ${shape.body} }
TORCH_LIBRARY(${namespace}, m) { m.def("f${shape.schema}"); }
TORCH_LIBRARY_IMPL(${namespace}, CPU, m) { m.impl("f", ${namespace}_f); }\n`;
  return { python: `${python.filter(Boolean).join("\n")}\n`, cpp: inCpp ? cpp : "" };
}

liveSuite("torch", "Calls, readiness and gradients in PyTorch", (python) => {
  test(`a call has an error exactly where PyTorch refuses it (seed ${SEED})`, async () => {
    const argument = fc.record({
      type: fc.constantFrom(...TYPES.split(" ")),
      literal: fc.constantFrom(...LITERALS),
      how: fc.constantFrom("position", "position", "keyword", "keyword", "left out", "misspelled", "twice"),
    });
    const call = fc.record({ all: fc.array(argument, { minLength: 1, maxLength: 2 }), keywordOnly: fc.boolean() });
    const cases = fc.sample(call, { seed: SEED, numRuns: 3000 }).map(({ all, keywordOnly }, number) => {
      const declared = all.map(({ type }, at) => `${keywordOnly && at === all.length - 1 ? "*, " : ""}${type} a${at}`);
      const given = (wanted, print) =>
        all.flatMap(({ how, literal }, at) => (wanted.test(how) ? print(literal, at, how) : []));
      const written = [
        ...given(/position|twice/, (literal) => literal),
        ...given(
          /keyword|twice|misspelled/,
          (literal, at, how) => `${how === "misspelled" ? "b" : "a"}${at}=${literal}`,
        ),
      ];
      return {
        schemas: [`f${number}(Tensor x, ${declared.join(", ")}) -> ()`],
        call: `torch.ops.calls.f${number}(x, ${written.join(", ")})`,
      };
    });
    const [ours, theirs] = [await refusedCalls(cases), runPythonJson(python, CALL, cases)];
    assert.ok(theirs.filter((refused) => !refused).length > 100);
    assert.deepEqual(
      cases.filter((_, at) => ours[at] !== theirs[at]),
      [],
    );
  });

  test(`readiness says what PyTorch does, for ops in C++ and in Python (seed ${SEED})`, async () => {
    const sources = fc.sample(op, { seed: SEED, numRuns: 90 }).map((each, at) => sourcesOf(each, `n${at}`));
    const modules = Object.fromEntries(sources.map(({ python }, at) => [`n${at}.py`, python]));
    const cpp = `#include <ATen/ATen.h>\n#include <torch/library.h>\n${sources.map((each) => each.cpp).join("")}`;
    const { workspace, root } = await openFixtureOnDisk({ ...modules, "ops.cpp": cpp });
    const { rows } = readinessOf(workspace)[0];
    const outcomes = runPythonJson(
      python,
      TRY,
      { modules: Object.keys(modules), ops: rows.map((row) => row.op) },
      root,
    );
    const wrong = rows.flatMap(({ op, verdicts }) =>
      Object.entries(outcomes[op]).flatMap(([need, state]) =>
        [state, "not-needed"].includes(verdicts[need].state)
          ? []
          : [`${modules[op.replace("::f", ".py")]}${need}: ${state}, but "${verdicts[need].reason}"`],
      ),
    );
    assert.deepEqual([rows.length, wrong], [sources.length, []]);
  });

  test("what Add Autograd writes is imported, and is called with the right arguments", async () => {
    const schemas = ["(Tensor x) -> Tensor", "(Tensor x, int ctx, *, bool exact=False) -> (Tensor, Tensor)"];
    const kernels = ["lambda x: x + 1", "lambda x, n, exact=False: (x + 1, x + 2)"];
    const lines = schemas.map(
      (schema, at) =>
        `torch.library.define("a::f${at}", "${schema}")\ntorch.library.impl("a::f${at}", "cpu", ${kernels[at]})\n`,
    );
    const { workspace, registry, root, file } = await openFixtureOnDisk({
      "ops.py": `import torch\n${lines.join("")}`,
    });
    for (const op of ["a::f0", "a::f1"])
      await applyEdits(workspace, root, addAutograd.generate({ file: file("ops.py"), op, answer: "" }, registry));
    const script = `
import json, re, torch
exec(re.sub(r'raise NotImplementedError\\("setup.*', "pass", open("ops.py").read()))
x, messages = torch.ones(1, requires_grad=True), []
for result in torch.ops.a.f0(x), torch.ops.a.f1(x, 1)[0]:
    try:
        result.backward()
    except NotImplementedError as error:
        messages.append(str(error))
print(json.dumps(messages))`;
    assert.deepEqual(runPythonJson(python, script, null, root), [
      "backward formula of a::f0",
      "backward formula of a::f1",
    ]);
  });
});
