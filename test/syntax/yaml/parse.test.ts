import assert from "node:assert/strict";
import fc from "fast-check";
import { LimitError } from "../../../server/src/core/errors";
import { editableSpan } from "../../../server/src/core/text/source-string";
import { fieldNamed, fieldsOf, itemsOf, textOf } from "../../../server/src/syntax/yaml/node";
import { parseYaml } from "../../../server/src/syntax/yaml/parse";
import { fuzzRuns } from "../../support/fuzz";

function plain(node) {
  if (node?.kind === "sequence") return node.items.map((item) => plain(item.value));
  if (node?.kind === "mapping")
    return Object.fromEntries(node.fields.map((each) => [each.key.value, plain(each.value)]));
  return node?.text.value;
}

function read(text) {
  const { root, problems } = parseYaml("/a.yaml", text);
  return { value: plain(root), left: problems.map(({ span }) => text.slice(span.start, span.end)) };
}

const at = (text, span) => text.slice(span.start, span.end);
const without = (text, span) => text.slice(0, span.start) + text.slice(span.end);

suite("YAML", () => {
  test("values know where they are written", () => {
    const text = `# é\r\nname: "quoted"\r\nfunc: scale(Tensor x,\r\n    int n)\r\n`;
    const { root } = parseYaml("/a.yaml", text);
    assert.equal(at(text, editableSpan(textOf(fieldNamed(root, "name").value))), "quoted");
    const folded = textOf(fieldNamed(root, "func").value);
    assert.equal(folded.value, "scale(Tensor x, int n)");
    assert.equal(at(text, editableSpan(folded, 0, 5)), "scale");
    assert.equal(editableSpan(folded), undefined);
  });

  test("aliases and merges give the anchored values", () => {
    assert.deepEqual(read("- &base {a: 1, b: 2}\n- <<: *base\n  b: 3\n- *missing\n").value, [
      { a: "1", b: "2" },
      { a: "1", b: "3" },
      "",
    ]);
  });

  test("removing a member leaves the others", () => {
    for (const text of ["- a # why\n- b: [1,\n   2\n   ]\n- 'c'\n", "[a, {b: [1, 2]}, 'c']"]) {
      const whole = read(text).value;
      itemsOf(parseYaml("/a.yaml", text).root).forEach(({ removal }, index) => {
        assert.deepEqual(read(without(text, removal)), { value: whole.toSpliced(index, 1), left: [] });
      });
    }
  });

  test("a field on its item's first line cannot be removed alone", () => {
    const [item] = itemsOf(parseYaml("/a.yaml", "- a: 1\n  b: 2\n").root);
    assert.deepEqual(
      fieldsOf(item.value).map(({ removal }) => removal !== undefined),
      [false, true],
    );
  });

  test("a half-typed entry costs only itself", () => {
    assert.deepEqual(read('- a: 1\n- b: "open\n  c: 2\nfun\n- d: [3]\n'), {
      value: [{ a: "1" }, { d: ["3"] }],
      left: ['- b: "open\n  c: 2', "fun"],
    });
  });

  test("so does a half-typed item under a key", () => {
    assert.deepEqual(read("name: x\nlist:\n  - a\n  - [b\n\t- c\n  - d\nauto\nmore:\n- e\n"), {
      value: { name: "x", list: ["a", "d"], more: ["e"] },
      left: ["- [b", "- c", "auto"],
    });
  });

  test("deep nesting and multiplying aliases pass a limit", () => {
    assert.throws(() => read("[".repeat(5000)), LimitError);
    const levels = Array.from({ length: 30 }, (_, n) => `- &a${n + 1} [*a${n}, *a${n}]`);
    assert.throws(() => read(["- &a0 x", ...levels].join("\n")), LimitError);
  });

  test("no prefix or mutation throws, or gives a span outside the text", () => {
    const valid = `a: &x [1, "t\\n", {k: v}]\nb:\n  - c: *x\n    <<: {d: e}\n  - >\n    long\n  - ? k\n    : !t 'v'\n`;
    const noise = fc.string({ unit: fc.constantFrom(..."[]{}:,-&*!|>'\"#%?\n\r\t \0é"), maxLength: 4 });
    const spansOf = (node) => [node.span, ...[...itemsOf(node), ...fieldsOf(node)].flatMap((m) => spansOf(m.value))];
    fc.assert(
      fc.property(fc.nat(valid.length), fc.nat(valid.length), noise, (cut, skip, inserted) => {
        const text = valid.slice(0, cut) + inserted + valid.slice(cut + skip);
        const { root, problems } = parseYaml("/a.yaml", text);
        const spans = [...(root ? spansOf(root) : []), ...problems.map(({ span }) => span)];
        return spans.every(({ start, end }) => 0 <= start && start <= end && end <= text.length);
      }),
      { seed: 1, numRuns: fuzzRuns(2000) },
    );
  });
});
