import assert from "node:assert/strict";
import { commandIn } from "../../support/command";

suite("oplens coverage", () => {
  let oplens;
  suiteSetup(() => {
    oplens = commandIn({
      "backend.cpp": `TORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor"); }
        TORCH_LIBRARY_IMPL(_, XLA, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&to_cpu>()); }
        TORCH_LIBRARY_IMPL(aten, XLA, m) { m.impl("relu", relu); }`,
    });
  });

  test("text opens with a bar for each backend, and lists built-in ops only when asked", () => {
    const { stdout } = oplens("coverage");
    assert.match(
      stdout,
      /^PyTorch, \d+ ops +covered +█ native +▓ decomposes +░ falls-back +× raises +\? unknown\nCPU /,
    );
    assert.match(stdout, /^XLA +█▓+░+×+ +[45]\d% +1 /m);
    assert.match(stdout, /^demo::f +raises +raises +raises +raises\n\nNot shown: \d+ built-in ops\./m);
    assert.ok(stdout.split("\n").length < 24);
    assert.match(oplens("coverage", "--all").stdout, /^aten::relu +native +native +native +native$/m);
  });

  test("--backend, --namespace and --only narrow it, and the totals still count every how", () => {
    const narrowed = ["--backend", "xla", "--namespace", "aten", "--only", "native"];
    const { backends, ops, totals } = JSON.parse(oplens("coverage", ...narrowed, "--format", "json").stdout).torch;
    assert.deepEqual([backends, ops.map(({ op }) => op)], [["XLA"], ["aten::relu"]]);
    assert.ok(totals[0].backends.XLA.how["falls-back"] > 500);
    const gaps = oplens("coverage", "--backend", "XLA", "--only", "falls-back,raises").stdout;
    assert.match(gaps, /^aten::_fft_c2c +falls-back\n(.*\n)*aten::_mps_convolution +raises$/m);
    assert.doesNotMatch(gaps, /aten::relu /);
  });

  test("CSV keeps its columns and totals, and gains how after them", () => {
    const lines = oplens("coverage", "--backend", "CPU,XLA", "--format", "csv").stdout.split("\n");
    assert.equal(lines[0], "framework,op,CPU,XLA,CPU how,XLA how");
    assert.ok(lines.includes("torch,aten::_fft_c2c,own,inherited,native,falls-back"));
    const totals = lines.filter((line) => line.startsWith("torch,Total (")).map((line) => /: ([\w-]+)/.exec(line)[1]);
    assert.equal(totals.join(), "own,inherited,none,covered,native,decomposes,falls-back,raises");
  });

  test("a backend, namespace or how that it lacks gets the list of those that it has", () => {
    const refusal = (...args) => {
      const { status, stdout, stderr } = oplens("coverage", ...args);
      assert.deepEqual([status, stdout], [2, ""]);
      return stderr;
    };
    assert.match(refusal("--backend", "TPU"), /no backend TPU\. It has CPU, CUDA, Meta and XLA\.\n$/);
    assert.match(refusal("--namespace", "prim"), /no namespace prim\. It has .*demo/);
    assert.match(refusal("--only", "own"), /native, decomposes, falls-back, raises, unknown/);
  });
});
