import assert from "node:assert/strict";
import fc from "fast-check";
import { TextDocument } from "vscode-languageserver-textdocument";
import { Positions } from "../../server/src/render/positions";

suite("positions", () => {
  test("agree with the protocol's own library, whatever the line breaks", () => {
    const pieces = fc.array(fc.constantFrom("a", "\t", "é", "😀", "\n", "\r\n", "\r"));
    const property = fc.property(pieces, pieces, (before, after) => {
      const [text, offset] = [`${before.join("")}x${after.join("")}`, before.join("").length];
      const positions = new Positions({ text: () => text }, "/");
      const position = positions.position("/f", offset);
      assert.deepEqual(position, TextDocument.create("", "", 0, text).positionAt(offset));
      assert.equal(positions.offset("/f", position), offset);
    });
    fc.assert(property, { seed: 1 });
  });

  test("a position past an end means that end", () => {
    const positions = new Positions({ text: () => "ab\r\ncd" }, "/");
    assert.equal(positions.offset("/f", { line: 0, character: 9 }), 2);
    assert.equal(positions.offset("/f", { line: 9, character: 1 }), 6);
  });
});
