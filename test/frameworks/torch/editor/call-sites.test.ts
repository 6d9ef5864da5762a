import assert from "node:assert/strict";
import fc from "fast-check";
import { callSites } from "../../../../server/src/frameworks/torch/editor/call-sites";
import { fuzzRuns } from "../../../support/fuzz";

function sitesIn(text, file = "/w/use.py") {
  const sites = callSites.find(file, text);
  if (sites.length > 0) assert.ok(callSites.words.some((word) => text.includes(word)));
  for (const { name, nameSpan } of sites)
    assert.equal(text.slice(nameSpan.start, nameSpan.end), /::(\w+)/.exec(name)[1]);
  return sites.map(({ name, span }) => `${name} at ${text.slice(span.start, span.end)}`);
}

suite("PyTorch call sites", () => {
  test("an op, with its overload if it names one", () => {
    assert.deepEqual(sitesIn("torch.ops.demo.demo(torch.ops.aten.add.Tensor(x).shape, torch.ops.a.f.overloads())"), [
      "demo::demo at torch.ops.demo.demo",
      "aten::add.Tensor at torch.ops.aten.add.Tensor",
      "a::f at torch.ops.a.f",
    ]);
  });

  test("through imports and assignments, with CRLF too", () => {
    const text = `import torch as th
from torch import nn, ops as O
from torch.ops import prims
aten = th._ops.ops.aten  # short
mine: Any = O.demo
aten.relu.default(mine.scale(prims.abs(O.demo.shift(x))))
self.aten.other(x)`;
    const names = ["aten::relu.default", "demo::scale", "prims::abs", "demo::shift"];
    for (const each of [text, text.replaceAll("\n", "\r\n")]) {
      assert.deepEqual(
        sitesIn(each).map((site) => site.split(" ")[0]),
        names,
      );
    }
  });

  test("by name in hasattr and getattr", () => {
    assert.deepEqual(sitesIn('hasattr(torch.ops.demo, "scale"); print(torch.ops.demo, "text")'), [
      "demo::scale at scale",
    ]);
  });

  test("not in comments, strings or other attributes", () => {
    const text = `# torch.ops.a.b
"""it's torch.ops.a.b
"""
s = 'torch.ops.a.b'; tf.ops.a.b(); torch.ops.load_library.x; torch.ops.higher_order.cond(p)`;
    assert.deepEqual(sitesIn(text), []);
  });

  test("findSchemaOrThrow in C++", () => {
    const text = 'int n = 1\'000; d.findSchemaOrThrow(\n "demo::scale", ""); // d.findSchemaOrThrow("demo::old", "")';
    assert.deepEqual(sitesIn(text, "/w/a.cpp"), ["demo::scale.default at demo::scale"]);
  });

  test("any mix of their pieces gives only sites whose name is where they say", () => {
    const pieces = fc.constantFrom(
      "torch",
      ".ops",
      ".a",
      ".b",
      " ",
      "\n",
      "a = ",
      '"',
      "'''",
      "#",
      "(",
      "hasattr(",
      ', "f"',
      "a",
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => void sitesIn(parts.join(""))),
      { seed: 1, numRuns: fuzzRuns(2000) },
    );
  });
});
