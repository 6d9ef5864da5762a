import assert from "node:assert/strict";
import fc from "fast-check";
import { fuzzRuns } from "../../../support/fuzz";
import { parseImports } from "../../../../server/src/syntax/python/parse/imports";
import { scanImports } from "../../../../server/src/syntax/python/prefilter/scan-imports";
import { outline } from "../../../../server/src/syntax/python/parse/outline";

const scan = (text: string) =>
  scanImports(
    text,
    Array.from(text.matchAll(/import/g), ({ index }) => index),
  );

function shape(text: string, block = outline(text).body) {
  return block.map(({ head, body }) => {
    const written = text.slice(head.start, head.end);
    return body.length > 0 ? [written, ...shape(text, body)] : written;
  });
}

suite("the outline of a Python module", () => {
  test("nests by indentation, and splits inline blocks", () => {
    assert.deepEqual(shape("if a[1:2]: b; c # d\nelse:\n\n  # e\n  async def f(x: int) -> g: pass\nh"), [
      ["if a[1:2]", "b", "c"],
      ["else", ["def f(x: int) -> g", "pass"]],
      "h",
    ]);
  });

  test("strings, brackets and backslashes hold a statement together", () => {
    const statements = ['a = """\nif b:\n"""', "c(\nd, '#)'\n)", "e = \\\n1", 'f = "\\""'];
    assert.deepEqual(shape(statements.join("\n")), statements);
  });

  test("match is a keyword only in a header", () => {
    assert.deepEqual(shape("match = 1\nmatch match:\n  case 1: a"), ["match = 1", ["match match", ["case 1", "a"]]]);
  });

  test("a function's body ends at the same place whatever its strings, comments and brackets hold", () => {
    const pieces = [
      ...["a = 1", 'b = """\ndef c():\n"""', 'd = \'"""\'', "e(\n1,\n)", "f = \\\n2", "import g", 'h = "\\""'],
      ...["i = '''\\'''\nclass J:\\\\'''", "k = [\nclassic]", "m = (n\n@ o)", "important = 1"],
    ];
    const fillers = ["", "\n", '\n# it\'s """ def x():', "  # '"];
    const body = fc.array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom(...fillers)), { minLength: 1 });
    const follower = fc.constantFrom("def z(): y", "@w\n  async def z(): y", "class z: y", "if z: y");
    fc.assert(
      fc.property(body, follower, fc.constantFrom("\n", "\r\n"), (statements, next, lineBreak) => {
        const lines = statements.map(([code, filler]) => `    ${code}${filler}\n`).join("");
        const text = `class A:\n  def f():\n${lines}  ${next}`.replaceAll("\n", lineBreak);
        const codes = statements.map(([code]) => code.replaceAll("\n", lineBreak));
        const header = next.replace(/^@w\s+async |: y/g, "");
        assert.deepEqual(shape(text), [["class A", ["def f()", ...codes], [header, "y"]]]);
        assert.equal(outline(text).imports.length, codes.filter((code) => code === "import g").length);
      }),
      { seed: 5, numRuns: fuzzRuns(500) },
    );
  });

  test("an open bracket ends at the next definition", () => {
    assert.deepEqual(shape("a(b,\ndef c(): d"), ["a(b,", ["def c()", "d"]]);
  });
});

suite("Python imports", () => {
  test("scanning the text finds what parsing finds", () => {
    const statements = ["import a.b as c, d", "from ..e import (\n  f as g,  # (h)\n\n  i\n)", "from . import \\\n *"];
    const parsed = statements.flatMap(parseImports);
    assert.deepEqual(
      parsed.map(({ module, name, alias }) => [module, name, alias].join()),
      ["a.b,,c", "d,,", "..e,f,g", "..e,i,", ".,*,"],
    );
    assert.deepEqual(scan(statements.join("\r\nimportant = 1\r\nif x: ")), parsed);
  });

  test("the scan ends on an unclosed import with a row of comment signs", () => {
    const [first] = scan(`import a\nfrom b import (c,\n${"#".repeat(80)}\n${"# d\n".repeat(40)}`);
    assert.equal(first.module, "a");
  });
});
