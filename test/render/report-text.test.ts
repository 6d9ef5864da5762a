import assert from "node:assert/strict";
import { Positions } from "../../server/src/render/positions";
import { reportsAsText } from "../../server/src/render/report-text";

const positions = new Positions({ text: () => "" }, "/project");
const kernel = (text, file) => ({ text, style: "code", link: { file: `/project/${file}`, start: 0, end: 0 } });
const linesOf = (...sections) =>
  reportsAsText([{ title: "op", sections }], positions)
    .split("\n")
    .filter(Boolean)
    .slice(1);

suite("a report as text", () => {
  test("a wide table wraps within its cells, and loses no word", () => {
    const keys = Array.from({ length: 30 }, (_, at) => `Backend${at}`).join(", ");
    const kernels = [kernel("Fast<Device, float>", "cpu/fast.cpp"), " or ", kernel("slow", "slow.cpp")];
    const lines = linesOf({ rows: [[keys, kernels, "own kernel"]] });
    assert.ok(lines.every((line) => line.length <= 110));
    assert.match(lines[0], /^ {2}Backend0, .* Fast<Device, float> \(cpu\/fast\.cpp:1\) or +own kernel$/);
    assert.match(lines[1], /^ {4}Backend\d.* slow \(slow\.cpp:1\)$/);
    assert.equal(
      lines
        .join(" ")
        .match(/Backend\d+/g)
        .join(", "),
      keys,
    );
  });

  test("a path is given once, and then by the shortest end that is clear", () => {
    const notes = ["x/a/ops.cpp", "x/a/kernels.cpp", "x/b/kernels.cpp"].map((file) => [kernel("f", file), "."]);
    assert.deepEqual(linesOf({ notes }, { notes }), [
      ...["f (x/a/ops.cpp:1).", "f (x/a/kernels.cpp:1).", "f (x/b/kernels.cpp:1)."],
      ...["f (ops.cpp:1).", "f (a/kernels.cpp:1).", "f (b/kernels.cpp:1)."],
    ]);
  });
});
