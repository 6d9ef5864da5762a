import assert from "node:assert/strict";
import { naming } from "../../../../server/src/frameworks/torch/editor/naming";

suite("PyTorch op names", () => {
  test("overloads share a base", () =>
    assert.deepEqual(naming.split("demo::scale.out"), { namespace: "demo", base: "scale" }));

  test("a new name must pass the schema parser and be reachable from Python", () => {
    assert.equal(naming.refuse("_scale2_"), undefined);
    for (const base of ["", "2x", "a.b", "a::b", "größe", "return", "lambda"]) assert.ok(naming.refuse(base), base);
  });
});
