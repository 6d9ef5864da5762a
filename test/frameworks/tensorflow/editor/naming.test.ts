import assert from "node:assert/strict";
import { openFixture } from "../../../support/fixture";
import { SCALE, tensorflow } from "../support";

suite("TensorFlow op names", () => {
  test("a call site leads to the files' op or the catalog's", async () => {
    const { registry } = await openFixture({ "a.cc": SCALE });
    const text = "tf.raw_ops.Scale(x=raw_ops.Abs(x=1)); tf.raw_ops.Nothing(); my_raw_ops.Abs()";
    const sites = tensorflow.callSites.find("/a.py", text);
    assert.deepEqual(
      sites.map(({ nameSpan }) => text.slice(nameSpan.start, nameSpan.end)),
      ["Scale", "Abs", "Nothing"],
    );
    assert.deepEqual(
      sites.map(({ name }) => tensorflow.lookUp(name, registry)),
      [["Scale"], ["Abs"], []],
    );
  });

  test("a rename takes only a name that TensorFlow does", () => {
    assert.equal(tensorflow.naming.refuse("Lab>Scale2"), undefined);
    for (const name of ["scale", "Lab>scale", '_a"b']) assert.ok(tensorflow.naming.refuse(name), name);
  });
});
