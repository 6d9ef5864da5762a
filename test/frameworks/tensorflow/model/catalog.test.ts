import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { UserError } from "../../../../server/src/core/errors";
import { tensorflowCatalog } from "../../../../server/src/frameworks/tensorflow/model/catalog";

suite("the TensorFlow catalog", () => {
  test("the bundled one is a valid snapshot, with a class for every kernel", () => {
    const data = JSON.parse(readFileSync("server/catalogs/tensorflow.json", "utf8")).sections.tensorflow;
    const catalog = tensorflowCatalog.open(data, "snapshot");
    assert.ok(catalog.defines("_Arg") && !catalog.defines("constructor"));
    assert.deepEqual(
      catalog.opNames().filter((op) => catalog.entry(op).kernels.some(({ className }) => !className)),
      [],
    );
  });

  test("a malformed snapshot is refused with the place", () => {
    const data = { version: "2", devices: [], ops: { Abs: { kernels: [["CPU", "AbsOp", { T: "DT_FLOAT" }]] } } };
    assert.throws(
      () => tensorflowCatalog.open(data, "snapshot"),
      (error) => error instanceof UserError && error.message.includes("ops.Abs.kernels.0.2.T"),
    );
    assert.throws(() => tensorflowCatalog.open(null, "snapshot"), UserError);
  });
});
