import assert from "node:assert/strict";
import { renameEdits, renamingOf } from "../../../../../server/src/workspace/queries/edits/rename";
import { targetAt } from "../../../../../server/src/workspace/queries/targets";
import { applyEdits, applyFix, checkFindings, openFixture } from "../../../../support/fixture";
import { readYaml } from "./support";

const read = (entries) => readYaml(`//- native_functions.yaml\n${entries.replace(/^ {6}/gm, "")}`, { catalog: "none" });

suite("native_functions.yaml", () => {
  test("an entry gets its dispatch keys, or the default", async () => {
    const { keys } = await read(`
      - func: plain(Tensor self) -> Tensor
      - func: keyed(Tensor self) -> Tensor
        dispatch:
          CPU, CUDA: keyed
          SparseCPU: keyed_sparse
      - func: by_hand(Tensor self) -> Tensor
        manual_kernel_registration: True
      - func: extra::own(Tensor self) -> Tensor
    `);
    assert.deepEqual(keys, {
      "aten::plain": "CompositeImplicitAutograd",
      "aten::keyed": "CPU CUDA SparseCPU",
      "aten::by_hand": "",
      "extra::own": "CompositeImplicitAutograd",
    });
  });

  test("delegates get the structured kernel's backends, but no sparse one", async () => {
    const { keys } = await read(`
      - func: bend(Tensor self) -> Tensor
        structured_delegate: bend.out
      - func: bend_(Tensor(a!) self) -> Tensor(a!)
        structured_delegate: bend.out
        dispatch:
          MkldnnCPU: bend_mkldnn_
      - func: bend.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
        structured: True
        ufunc_inner_loop:
          Generic: bend (Float)
        dispatch:
          MPS: bend_mps
          SparseCPU: bend_sparse
    `);
    assert.deepEqual(keys, {
      "aten::bend": "CPU CUDA CompositeExplicitAutogradNonFunctional MPS Meta",
      "aten::bend_": "CPU CUDA CompositeExplicitAutogradNonFunctional MPS Meta MkldnnCPU",
      "aten::bend.out": "CPU CUDA MPS Meta SparseCPU",
    });
  });

  test("an in-place op with one result and no composite kernel gets a Meta kernel", async () => {
    const { keys } = await read(`
      - {func: "a_(Tensor(a!) self) -> Tensor(a!)", dispatch: {CPU: f}}
      - {func: "__iand__(Tensor(a!) self) -> Tensor(a!)", dispatch: {CPU: f}}
      - {func: "__and__(Tensor self) -> Tensor", dispatch: {CPU: f}}
      - {func: "b_(Tensor(a!)[] self) -> ()", dispatch: {CPU: f}}
      - {func: "c_(Tensor(a!) self) -> Tensor(a!)", dispatch: {CompositeExplicitAutograd: f}}
    `);
    const withMeta = Object.keys(keys).filter((op) => keys[op].includes("Meta"));
    assert.deepEqual(withMeta, ["aten::__iand__", "aten::a_"]);
  });

  for (const [func, autogen, generated] of [
    [
      "f(int n, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor",
      "f.out",
      ["f.out(int n, *, Tensor(a!) out) -> Tensor(a!)"],
    ],
    [
      "f.two(Tensor x) -> (Tensor p, Tensor q)",
      "f.two_out",
      ["f.two_out(Tensor x, *, Tensor(a!) out0, Tensor(b!) out1) -> (Tensor(a!), Tensor(b!))"],
    ],
    ["f(Tensor x) -> Tensor[]", "f.out", ["f.out(Tensor x, *, Tensor(a!)[] out) -> ()"]],
    [
      "f_(Tensor(a!) self) -> Tensor(a!)",
      "f, f.out",
      ["f(Tensor self) -> Tensor", "f.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)"],
    ],
    [
      "f(Tensor self, Tensor(a!) state) -> Tensor",
      "f_functional, f.out",
      [
        "f.out(Tensor self, Tensor(a!) state, *, Tensor(b!) out) -> Tensor(b!)",
        "f_functional(Tensor self, Tensor state) -> (Tensor, Tensor state_out)",
      ],
    ],
  ]) {
    test(`autogen: ${autogen} from ${func}`, async () => {
      const { schemas } = await read(`- func: ${func}\n  dispatch: {CPU: f}\n  autogen: ${autogen}`);
      assert.deepEqual(
        schemas.map((schema) => schema.slice("aten::".length)).filter((schema) => schema !== func),
        generated,
      );
    });
  }

  test("autogen needs the core tag on a composite entry, and defines a name once", async () => {
    const { keys } = await read(`
      - func: a(Tensor x) -> Tensor
        autogen: a.out
      - func: b(Tensor self) -> Tensor
        tags: [core]
        autogen: b.out
      - func: b_(Tensor(a!) self) -> Tensor(a!)
        tags: core
        autogen: b.out
    `);
    assert.equal(keys["aten::a.out"], undefined);
    assert.equal(keys["aten::b.out"], "CompositeExplicitAutograd");
  });

  test("half-typed entries are unread, and the others count", async () => {
    const { keys, unread } = await read(`
      - func: a(Tensor x) -> Tensor
        dispatch:
          CPU: a
          CUDA:
      - func: b(Tensor x) -> Tensor
        tags: [core
      - variants: function
      - func: c(Tensor x) -> Tensor
    `);
    assert.deepEqual(keys, { "aten::a": "CPU", "aten::c": "CompositeImplicitAutograd" });
    assert.equal(unread.length, 3);
    assert.match(unread.join("\n"), /CUDA names no kernel\n.*not valid YAML.*\n.*has no func/);
  });

  const faulty = `
    //- native_functions.yaml
    - func: twin(Tensor x) -> Tensor
      dispatch:
        CPU, CompositeImplicitAutograd: twin
        CompositeExplicitAutograd: twin
    #   ^^^ error torch/composite-conflict
    - func: typo(Tensor x, double y) -> Tensor
    #                      ^^^^^^ error torch/invalid-schema
      dispatch:
        CPU, cuda: typo
    #        ^^^^ error torch/unknown-dispatch-key
  `;

  test("what torchgen refuses is an error", () => checkFindings(faulty));

  test("a key can be removed from a line that it shares", async () => {
    const changed = await applyFix(faulty, "torch/composite-conflict", /Remove the CompositeImplicit/);
    assert.match(changed["native_functions.yaml"], /^ {4}CPU: twin$/m);
  });

  test("copies conflict neither with the catalog nor with each other", () =>
    checkFindings(`
      //- packaged/native_functions.yaml
      - func: relu(Tensor self) -> Tensor
        dispatch:
          CPU, CUDA: relu
      //- fork/native_functions.yaml
      - func: relu(Tensor self) -> Tensor
        dispatch:
          CompositeExplicitAutograd: relu
      //- test/native_functions.yaml
      - func: relu(Tensor self) -> Tensor
    `));

  test("renaming an op reaches its delegates, generated variants and backends' lists", async () => {
    const { workspace, cursor, root } = await openFixture(`
      //- native_functions.yaml
      - func: be$0nd(Tensor self) -> Tensor
        structured_delegate: bend.out
      - func: bend.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
        structured: True
        dispatch: {CPU: curve}
      - func: bend.by(Tensor self, int n) -> Tensor
        dispatch: {CPU: curve_by}
        autogen: bend.by_out
      //- xla.yaml
      {backend: XLA, supported: [bend, bend], symint: [bend.by]}
    `);
    const renaming = renamingOf(workspace, targetAt(workspace, cursor.file, cursor.offset), String);
    const changed = await applyEdits(workspace, root, renameEdits(workspace, renaming, "fold", String));
    assert.deepEqual(
      Object.values(changed)
        .join()
        .match(/bend|fold/g),
      Array(8).fill("fold"),
    );
  });

  test("a file past a limit is left out with a finding", () =>
    checkFindings(`
      //- native_functions.yaml
      ${"[".repeat(200)}
      #^ warning workspace/limit
    `));
});
