import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { headerFor, headerForAll } from "../../../../server/src/frameworks/selective/generate/header";

const compiler = [process.env.CXX, "c++", "g++", "clang++"].find(
  (name) => name && spawnSync(name, ["--version"]).status === 0,
);

/** Compiles the header, included twice, with each claim as a static assertion. */
function assertHolds(header: string, claims: string[]) {
  const input = header + header + claims.map((claim) => `static_assert(${claim}, "");\n`).join("");
  const flags = ["-std=c++14", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-x", "c++", "-"];
  const run = spawnSync(compiler, flags, { input, encoding: "utf8" });
  assert.equal(run.status, 0, run.stderr);
}

(compiler ? suite : suite.skip)("the header, under a C++ compiler", () => {
  test("selects its ops, and its classes however they are spaced", () => {
    const pairs = [
      { op: "AccumulateNV2", className: "" },
      { op: "Add", className: "BinaryOp<CPUDevice, functor::add<float>>" },
      { op: "_Recv", className: "RecvOp" },
    ];
    assertHolds(headerFor(pairs), [
      ...pairs.map(({ op }) => `SHOULD_REGISTER_OP("${op}")`),
      ...["Ad", "AddV2", "add", "", "RecvOp"].map((op) => `!SHOULD_REGISTER_OP("${op}")`),
      'SHOULD_REGISTER_OP_KERNEL(" BinaryOp<CPUDevice,functor::add<float> > ")',
      '!SHOULD_REGISTER_OP_KERNEL("BinaryOp<CPUDevice, functor::add<double>>")',
      '!SHOULD_REGISTER_OP_KERNEL("")',
      "!SHOULD_REGISTER_OP_GRADIENT",
    ]);
  });

  test("keeps gradients where SymbolicGradient is selected", () => {
    assertHolds(headerFor([{ op: "SymbolicGradient", className: "" }]), ["SHOULD_REGISTER_OP_GRADIENT"]);
  });

  test("can select nothing, or everything", () => {
    const macros = ['SHOULD_REGISTER_OP("Add")', 'SHOULD_REGISTER_OP_KERNEL("AddOp")', "SHOULD_REGISTER_OP_GRADIENT"];
    assertHolds(headerForAll(), macros);
    assertHolds(
      headerFor([]),
      macros.map((macro) => `!${macro}`),
    );
  });

  test("keeps any name text", () => {
    const pairs = [
      { op: 'A", "B', className: "K\n#error out\n" },
      { op: "Größe1", className: "What??/" },
      { op: "Gz", className: "Ends\\" },
    ];
    assertHolds(headerFor(pairs), [
      String.raw`SHOULD_REGISTER_OP("A\", \"B") && !SHOULD_REGISTER_OP("A") && !SHOULD_REGISTER_OP("B")`,
      'SHOULD_REGISTER_OP("Größe1") && SHOULD_REGISTER_OP("Gz")',
      String.raw`SHOULD_REGISTER_OP_KERNEL("K\n#error out\n") && SHOULD_REGISTER_OP_KERNEL("What?\?/")`,
      String.raw`SHOULD_REGISTER_OP_KERNEL("Ends\\")`,
    ]);
  });

  test("holds thousands of classes within the compiler's limits", () => {
    const pairs = Array.from({ length: 5000 }, (_, index) => ({ op: "Cast", className: `CastOp< ${index}>` }));
    const kept = [0, 1, 10, 2500, 999, 4999].map((index) => `SHOULD_REGISTER_OP_KERNEL("CastOp<${index}>")`);
    assertHolds(headerFor(pairs), [...kept, '!SHOULD_REGISTER_OP_KERNEL("CastOp<5000>")']);
  });
});
