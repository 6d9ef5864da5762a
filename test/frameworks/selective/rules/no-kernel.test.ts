import assert from "node:assert/strict";
import { applyFix } from "../../../support/fixture";
import { findingsOf, node, taper } from "../support";

const CODE = "graph/no-kernel";
const GPU = 'device: "/job:a/device:GPU:0"';
const inFunction = (text) => `library { function { signature { name: "f" } ${text.replace("node", "node_def")} } }`;
const ON_GPU = `#if GOOGLE_CUDA
REGISTER_KERNEL_BUILDER(Name("Taper").Device(DEVICE_GPU).TypeConstraint<double>("T"), TaperGpuOp);
#endif`;

suite(CODE, () => {
  const faults = [
    ["a type with no kernel", node("Taper", "DT_DOUBLE"), /no kernel for T = double\. .* on CPU \(T: float\)\.$/],
    ["a custom op on a device that it lacks", node("Taper", "DT_FLOAT", GPU), /no GPU kernel for T = float/],
    ["a built-in op", node("Softmax", "DT_STRING"), /no kernel for T = string/],
    ["a missing attr", node("Softmax"), /lacks the attr T/],
    ["a node in a function", inFunction(node("Taper", "2")), /node "n" in function "f" .* T = double/],
    ["a type that XLA cannot compile either", inFunction(node("Softmax", "DT_INT32")), /no kernel for T = int32/],
    ["a label", node("Taper", "DT_FLOAT", 'attr { key: "_kernel" value { s: "fast" } }'), /_kernel = 'fast'/],
  ];
  for (const [title, graph, message] of faults) {
    test(`reports ${title}`, async () => {
      const [finding, ...others] = await findingsOf({ "op.cc": taper(), "m.pbtxt": graph });
      assert.deepEqual([finding.code, finding.severity, others], [CODE, "error", []]);
      assert.match(finding.message, message);
    });
  }

  const valid = [
    ["an attr's default", node("Taper"), taper()],
    ["an unplaced node that only a GPU build runs", node("Taper", "DT_DOUBLE"), taper(ON_GPU)],
    ["a device name with no type", node("Taper", "DT_FLOAT", 'device: "/job:ps"'), taper()],
    ["a built-in op on a device that the catalog lacks", node("Softmax", "DT_HALF", GPU), ""],
    ["an op that is rewritten away", node("AccumulateNV2", "DT_FLOAT"), ""],
    ["a placeholder", inFunction(node("Softmax", "", 'attr { key: "T" value { placeholder: "T" } }')), ""],
    ["an op that XLA compiles", node("Taper"), taper('REGISTER_XLA_OP(Name("Taper"), TaperXlaOp);')],
    [
      "a function's node that only XLA takes",
      inFunction(node("Taper", "DT_DOUBLE")),
      taper('REGISTER_XLA_OP(Name("Taper"), X);'),
    ],
    ["an unread kernel", node("Taper"), taper('REGISTER_KERNEL_BUILDER(Name("Taper").Device(Pick()), TaperOp);')],
    ["a node that a stray brace ends early", 'node { op: "Softmax" } attr { key: "T" value { type: 1 } } }', ""],
  ];
  for (const [title, graph, source] of valid) {
    test(`accepts ${title}`, async () => {
      assert.deepEqual(await findingsOf({ "op.cc": source, "m.pbtxt": graph }), []);
    });
  }

  const written = (type) =>
    `REGISTER_KERNEL_BUILDER(Name("Taper").Device(DEVICE_CPU).TypeConstraint<${type}>("T"), TaperOp<${type}>);`;
  const copies = [
    ["TF_CALL_float(REGISTER);", "TF_CALL_half(REGISTER);"],
    ["REGISTER(float);", "REGISTER(Eigen::half);"],
    [written("double"), written("Eigen::half")],
  ];
  for (const [statement, copy] of copies) {
    test(`registers the type beside ${statement.slice(0, 24)}`, async () => {
      const changed = await applyFix({ "op.cc": taper(statement), "m.pbtxt": node("Taper", "DT_HALF") }, CODE);
      assert.deepEqual(changed, { "op.cc": taper(`${statement}\n${copy}`) });
    });
  }

  test("registers no type that the op refuses, and repeats no other op's kernel", async () => {
    const both = `REGISTER_OP("Fade").Attr("T: type");
#define FADE(T) REGISTER_KERNEL_BUILDER(Name("Fade").Device(DEVICE_CPU).TypeConstraint<T>("T"), FadeOp<T>);
#define BOTH(T) REGISTER(T) FADE(T)
BOTH(float);
FADE(double);`;
    const files = (type) => ({ "op.cc": taper(both), "m.pbtxt": node("Taper", type) });
    assert.deepEqual((await findingsOf(files("DT_INT32")))[0].fixes, ["Show the types that have kernels"]);
    assert.ok((await applyFix(files("DT_HALF"), CODE))["op.cc"].includes("BOTH(float);\nBOTH(Eigen::half);"));
    assert.ok((await applyFix(files("DT_DOUBLE"), CODE))["op.cc"].includes(`BOTH(float);\n${written("double")}`));
  });
});
