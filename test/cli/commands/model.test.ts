import assert from "node:assert/strict";
import { commandIn } from "../../support/command";
import { PYTORCH_BACKEND } from "../../support/models";

suite("oplens model", () => {
  let oplens;
  suiteSetup(() => {
    oplens = commandIn({
      ...PYTORCH_BACKEND,
      "slow.txt": "aten::sin\naten::_fft_c2c\n",
      "graph.pbtxt":
        'node { name: "dense/[det](x)" op: "MatrixDeterminant" attr { key: "T" value { type: DT_FLOAT } } }',
      "cut.pbtxt": 'node { name: "a" op: "Rel',
    });
  });

  test("it gives its verdict first, lists what does not run on the device, and passes where that only falls back", () => {
    const args = ["model", "slow.txt", "--device", "npu", "--sources", "backend.cpp"];
    const { status, stdout } = oplens(...args);
    assert.equal(status, 0);
    assert.match(stdout, /^slow\.txt on PrivateUse1\n\nSome of it runs on the CPU.* 1 on the CPU and 1 native\./);
    assert.match(
      stdout,
      /aten::_fft_c2c +1 +line 2 +PrivateUse1 has only its fallback, to_cpu\. Source \(backend\.cpp:1\)/,
    );
    assert.doesNotMatch(stdout, /aten::sin/);
    assert.match(oplens(...args, "--all", "--format", "markdown").stdout, /`aten::sin`.*\[Source\]\(backend\.cpp#L2\)/);
  });

  test("it fails where a kernel is surely missing, and a node's name stays text", () => {
    const { status, stdout } = oplens("model", "graph.pbtxt", "--device", "XLA_CPU_JIT", "--format", "json");
    const reason = "XLA has no lowering for it.";
    const ops = [
      { op: "MatrixDeterminant", attrs: { T: "DT_FLOAT" }, how: "raises", count: 1, nodes: ["dense/[det](x)"], reason },
    ];
    assert.deepEqual([status, JSON.parse(stdout)], [1, { version: 1, device: "XLA_CPU_JIT", ops, notes: [] }]);
    assert.ok(
      oplens("model", "graph.pbtxt", "--device", "XLA", "--format", "markdown").stdout.includes("dense/\\[det\\](x)"),
    );
  });

  test("a bad model or device gets one line and status 2", () => {
    for (const [model, device] of [
      ["cut.pbtxt", "CPU"],
      ["missing.pt2", "cpu"],
      ["slow.txt", "gpu"],
    ]) {
      const { status, stdout, stderr } = oplens("model", model, "--device", device);
      assert.deepEqual([status, stdout], [2, ""]);
      assert.match(stderr, /^oplens: (?!Internal)[^\n]+\n$/);
    }
  });
});
