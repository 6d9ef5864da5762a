import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { tokenize } from "../../../../server/src/syntax/cpp/lex/lexer";
import { expandAll } from "../support";
import { fuzzRuns } from "../../../support/fuzz";

const PROGRAMS = fuzzRuns(1500);
const joined = (parts) => parts.join(" ");

/** Object macros A and B, F and G of one parameter, H of two, and the variadic V and W, all free to use each other. */
function text(operands, maxDepth = 1) {
  const word = fc.constantFrom("A", "B", "F", "G", "H", "V", "x", "7", "+", '"s"', ...operands, ...operands);
  const pastable = fc.constantFrom("A", "F", "x", ...operands.filter((name) => name !== "__VA_ARGS__"));
  return fc.letrec((tie) => ({
    item: fc.oneof(
      { maxDepth },
      { arbitrary: word, weight: 3 },
      fc.tuple(fc.constantFrom("F", "G", "V", "W"), tie("list")).map(([name, a]) => `${name}(${a})`),
      fc.tuple(fc.constantFrom("H", "V", "W"), tie("list"), tie("list")).map(([name, a, b]) => `${name}(${a},${b})`),
      ...(operands.length === 0
        ? []
        : [
            fc.constantFrom(...operands).map((name) => `#${name}`),
            fc.tuple(pastable, pastable).map(([a, b]) => `${a} ## ${b}`),
          ]),
    ),
    list: fc.array(tie("item"), { maxLength: 2 }).map(joined),
  })).list;
}

const condition = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("0", "1", "3", "2u", "0x10", "-5", "'a'", "N", "UNKNOWN", "defined(A)", "defined Z", "true"),
    fc.tuple(fc.constantFrom("!", "~", "-"), tie("value")).map(([operator, a]) => `${operator}(${a})`),
    fc.tuple(tie("value"), fc.constantFrom(..."+ - * & | ^ && || < <= == != >".split(" ")), tie("value")).map(joined),
    fc.tuple(tie("value"), fc.constantFrom("/ 3", "% 2u", "<< 2", ">> 1")).map((parts) => `(${joined(parts)})`),
    fc.tuple(tie("value"), tie("value"), tie("value")).map(([a, b, c]) => `(${a} ? ${b} : ${c})`),
  ),
})).value;

const plain = text([]);
const variadic = text(["__VA_ARGS__"]);
const program = fc
  .tuple(
    plain,
    plain,
    text(["a"]),
    text(["a"]),
    text(["a", "b"]),
    variadic,
    variadic,
    text(["a"]),
    condition,
    text([], 2),
    text([], 2),
  )
  .map(([a, b, f, g, h, v, optional, w, test, first, second]) => [
    ..."ABFGHVW".split("").map((name) => `#undef ${name}`),
    `#define A ${a}`,
    `#define B ${b}`,
    `#define F(a) ${f}`,
    `#define G(a) ${g}`,
    `#define H(a, b) ${h}`,
    `#define V(...) ${v} __VA_OPT__(${optional})`,
    `#define W(a, ...) ${w} x, ## __VA_ARGS__`,
    `#if ${test}`,
    `yes A F(${first}) V(${second});`,
    "#else",
    `no B H(${first},${second}) W(${first});`,
    "#endif",
    `${first} ${second};`,
  ]);

suite("C++ preprocessor against g++ -E", () => {
  test("seeded random macro programs give the same tokens", function () {
    const programs = fc.sample(program, { seed: 20, numRuns: PROGRAMS });
    const input = programs
      .map((lines, number) => `#line 1 "p${number}"\n${lines.join("\n")}\nEND_OF_PROGRAM\n`)
      .join("");
    const flags = [
      "-E",
      "-P",
      "-std=gnu++20",
      "-w",
      "-ftrack-macro-expansion=0",
      "-fno-diagnostics-show-caret",
      "-DN=4",
    ];
    const compiler = spawnSync("g++", [...flags, "-x", "c++", "-"], { input, encoding: "utf8", maxBuffer: 2 ** 30 });
    if (compiler.error) return this.skip();

    const refused = new Set([...compiler.stderr.matchAll(/^p(\d+):.*error/gm)].map((match) => Number(match[1])));
    const outputs = compiler.stdout.split("END_OF_PROGRAM");
    assert.ok(refused.size < PROGRAMS * 0.7, "too few of the programs are valid");
    // Where an empty expansion leaves white space inside a `#` string is the compiler's own choice.
    const comparable = (tokens) => tokens.map((token) => token.text.replaceAll(" ", "")).join(" ");
    for (const [number, lines] of programs.entries()) {
      if (refused.has(number)) continue;
      const ours = comparable(expandAll(lines.join("\n"), { defines: { N: "4" } }));
      assert.equal(ours, comparable(tokenize("", outputs[number])), lines.slice(7).join("\n"));
    }
  });
});
