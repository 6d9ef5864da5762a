import assert from "node:assert/strict";
import { tensorflow } from "../support";

suite("TensorFlow op names", () => {
  test("a rename takes only a name that TensorFlow does", () => {
    assert.equal(tensorflow.naming.refuse("Lab>Scale2"), undefined);
    for (const name of ["scale", "Lab>scale", '_a"b']) assert.ok(tensorflow.naming.refuse(name), name);
  });
});
