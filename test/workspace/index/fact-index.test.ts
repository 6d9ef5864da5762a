import assert from "node:assert/strict";
import { namespaceOf } from "../../../server/src/frameworks/torch/model/op-name";
import { FactIndex } from "../../../server/src/workspace/index/fact-index";

const topic = { name: "definition" };

function indexWithWatch(namespace) {
  const index = new FactIndex(() => undefined);
  const define = (unit, ops) =>
    index.replace(
      unit,
      ops.map((key) => ({ topic, key, fact: { span: { file: unit }, scope: { unit } } })),
    );
  const observer = { isOutdated: false, outdate: () => (observer.isOutdated = true) };
  const look = () => (
    (observer.isOutdated = false),
    index.keysBy(topic, namespaceOf, namespace, { observer, undo: [] })
  );
  return { define, observer, look };
}

suite("the groups of the index's keys", () => {
  const many = Array.from({ length: 300 }, (_, number) => `other::op${number}`);

  test("a group follows the keys that come and go, few or many", () => {
    const { define, observer, look } = indexWithWatch("demo");
    assert.deepEqual(look(), []);
    for (const [ops, expected] of [
      [["demo::b"], ["demo::b"]],
      [
        ["demo::b", "demo::a", "other::a"],
        ["demo::a", "demo::b"],
      ],
      [["demo::c", ...many], ["demo::c"]],
      [many, []],
    ]) {
      define("a.py", ops);
      assert.deepEqual([observer.isOutdated, look()], [true, expected]);
    }
  });

  test("a new key of another group outdates nothing, even in a file with many", () => {
    const { define, observer, look } = indexWithWatch("demo");
    define("a.py", ["demo::a", ...many]);
    look();
    define("a.py", ["demo::a", ...many, "other::new"]);
    assert.equal(observer.isOutdated, false);
  });
});
