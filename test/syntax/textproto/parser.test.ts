import assert from "node:assert/strict";
import fc from "fast-check";
import { LimitError } from "../../../server/src/core/errors";
import { expand, parseTextProto } from "../../../server/src/syntax/textproto/parser";
import { textNamed, textOf } from "../../../server/src/syntax/textproto/tree";
import { fuzzRuns } from "../../support/fuzz";

const plain = ({ fields }) =>
  fields.map(({ name, value }) => [name, value.kind === "message" ? plain(value) : textOf(value)]);

const SAMPLE = `# head
a: 1, b { c: "x" 'y' } ; d: < e: -1.5e-3 >
f: [1, 2] g [{ h: DT_FLOAT }, {}] i: []
[type.googleapis.com/pkg.Any] { j: "#}" }`;

suite("text protobuf parser", () => {
  test("reads every spelling of a field", () => {
    const { root, problems } = parseTextProto(SAMPLE);
    assert.deepEqual(problems, []);
    assert.deepEqual(plain(root), [
      ["a", "1"],
      ["b", [["c", "xy"]]],
      ["d", [["e", "-1.5e-3"]]],
      ["f", "1"],
      ["f", "2"],
      ["g", [["h", "DT_FLOAT"]]],
      ["g", []],
      ["[type.googleapis.com/pkg.Any]", [["j", "#}"]]],
    ]);
  });

  test("places fields and values", () => {
    const text = `é: 0\r\nnode { op: "Add" }`;
    const node = parseTextProto(text).root.fields.at(-1);
    const { value } = node.value.fields[0];
    assert.equal(text.slice(node.start, node.end), `node { op: "Add" }`);
    assert.equal(text.slice(value.start, value.end), `"Add"`);
  });

  test("takes escapes as bytes of UTF-8", () => {
    const { root } = parseTextProto(String.raw`s: "é\303" "\251\x41\u00e9\U0001F600\n\"\\"`);
    assert.equal(textNamed(root, "s"), 'ééAé😀\n"\\');
  });

  test("checks an opaque message and keeps nothing of it", () => {
    const { root, problems } = parseTextProto(`tensor { a { b: } c: 1 } d: 2`, new Set(["tensor"]));
    assert.deepEqual(plain(root), [
      ["tensor", []],
      ["d", "2"],
    ]);
    assert.equal(problems[0].message, "b has no value");
  });

  test("expands an opaque message later, with its places in the whole text", () => {
    const text = "a: 1 node { b: 2 } c: 3";
    const { value } = parseTextProto(text, new Set(["node"])).root.fields[1];
    assert.deepEqual(expand(text, value, new Set()), parseTextProto(text).root.fields[1].value);
  });

  test("goes on after a fault, and marks the messages that hold one", () => {
    const { root, problems } = parseTextProto(`a { b: "open\n} c { d = = 1 } e { f: 2 } g {`);
    assert.deepEqual(
      problems.map(({ message }) => message),
      ["the string is never closed", "a colon or { is expected after d", "g is never closed"],
    );
    assert.deepEqual(
      root.fields.map(({ name, value }) => `${name} ${value.isBroken}`),
      ["a true", "c true", "e false", "g true"],
    );
  });

  test("reads a string of many megabytes", () => {
    const { root, problems } = parseTextProto(`tensor_content: "${"\\000".repeat(3e6)}" after: 1`);
    assert.deepEqual([problems, textNamed(root, "after")], [[], "1"]);
  });

  test("names its limit of nesting", () => {
    assert.throws(
      () => parseTextProto("a {".repeat(5000)),
      (error) => error instanceof LimitError && /200 deep/.test(error.message),
    );
  });

  test("survives any cut or splice, with every problem inside the text", () => {
    const place = fc.nat(SAMPLE.length);
    const splice = fc.string({ unit: fc.constantFrom(..."{}<>[]:,;\"'\\#\n a1é") });
    const property = fc.property(place, place, splice, (from, to, inserted) => {
      const text = SAMPLE.slice(0, from) + inserted + SAMPLE.slice(Math.max(from, to));
      const { root, problems } = parseTextProto(text);
      plain(root);
      return problems.every(({ start, end }) => start <= end && end <= text.length);
    });
    fc.assert(property, { seed: 1, numRuns: fuzzRuns(1000) });
  });
});
