import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { openSnapshot } from "../../../../server/src/core/catalog";
import { UserError } from "../../../../server/src/core/errors";
import { tensorflowCatalog } from "../../../../server/src/frameworks/tensorflow/model/catalog";
import { NEWEST_TRAITS } from "../../../../server/src/frameworks/tensorflow/model/traits";
import { openFixture } from "../../../support/fixture";
import { kernels } from "../../../../server/src/frameworks/tensorflow/model/facts";

suite("the TensorFlow catalog", () => {
  test("the bundled one is a valid snapshot, with a class for every kernel", () => {
    const data = JSON.parse(readFileSync("server/catalogs/tensorflow.json", "utf8")).sections.tensorflow;
    const catalog = openSnapshot(tensorflowCatalog, data);
    assert.deepEqual(data.traits, NEWEST_TRAITS);
    assert.ok(catalog.defines("_Arg") && !catalog.defines("constructor"));
    assert.deepEqual(
      catalog.opNames().filter((op) => catalog.entry(op).kernels.some(({ className }) => !className)),
      [],
    );
  });

  test("a malformed snapshot is refused with the place", () => {
    const data = { version: "2", devices: [], ops: { Abs: { kernels: [["CPU", "AbsOp", { T: "DT_FLOAT" }]] } } };
    assert.throws(
      () => openSnapshot(tensorflowCatalog, data),
      (error) => error instanceof UserError && error.message.includes("ops.Abs.kernels.0.2.T"),
    );
    assert.throws(() => openSnapshot(tensorflowCatalog, null), UserError);
  });

  test("a snapshot brings its release's type macros, and one that was recorded without them has the usual ones", async () => {
    const source = `#define K(T) REGISTER_KERNEL_BUILDER(Name("F").Device("X").TypeConstraint<T>("T"), FOp<T>);
      TF_CALL_FLOAT_TYPES(K)`;
    const countWith = async (typeFamilies) => {
      const sections = { tensorflow: { version: "2.11.0", devices: [], typeFamilies, ops: {} } };
      const files = { "k.cc": source, "catalog.json": JSON.stringify({ format: 1, sections }) };
      return (await openFixture(files, { catalog: "./catalog.json" })).registry.get(kernels, "F").length;
    };
    assert.deepEqual([await countWith({ FLOAT_TYPES: ["float"] }), await countWith(undefined)], [1, 4]);
  });
});
