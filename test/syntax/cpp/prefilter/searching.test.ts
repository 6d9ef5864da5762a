import assert from "node:assert/strict";
import fc from "fast-check";
import { step } from "../../../../server/src/syntax/cpp/lex/characters";
import { Cursor } from "../../../../server/src/syntax/cpp/lex/cursor";
import { SourceFile } from "../../../../server/src/syntax/cpp/preprocess/source-file";
import { KnownMacros } from "../../../../server/src/syntax/cpp/prefilter/known-macros";
import { triggersOf } from "../../../../server/src/syntax/cpp/triggers";
import { NameSearch } from "../../../../server/src/syntax/cpp/prefilter/name-search";
import { fuzzRuns } from "../../../support/fuzz";

const joined = (...pieces) => fc.array(fc.constantFrom(...pieces), { size: "medium" }).map((all) => all.join(""));

suite("searching C++ text", () => {
  test("a cursor that jumps reaches what a walk over every character reaches", () => {
    const texts = joined(
      "#",
      "#",
      "\n",
      "\n",
      "\r\n",
      "\\\n",
      " ",
      "x",
      "1",
      "/",
      "*",
      "/*",
      "*/",
      "//",
      '"',
      "'",
      'R"(',
      ')"',
    );
    fc.assert(
      fc.property(texts, (text) => {
        const walked = [];
        for (let at = 0; at < text.length; at = step(text, at)) if (text[at] === "#") walked.push(at);
        const cursor = new Cursor(text);
        const marks = [...text.matchAll(/#/g)].map(({ index }) => index);
        assert.deepEqual(
          marks.filter((at) => cursor.reaches(at)),
          walked,
        );
      }),
      { seed: 11, numRuns: fuzzRuns(2000) },
    );
  });

  test("a directive has only white space and comments before it on its line", () => {
    const text = '/* a\n#no */ /**/ # one\nx # no\nR"(\n#no\n)"\n// \\\n#no\n\t#two';
    assert.deepEqual(
      new SourceFile("a.cc", text).directives.map(({ keyword }) => keyword),
      ["one", "two", "end"],
    );
  });

  test("an enumerator is not taken for the macro of its name", () => {
    const known = new KnownMacros(triggersOf([{ triggers: ["TRIGGER"] }]), new Set());
    known.learnFrom([new SourceFile("reg.h", "#define REG(x) TRIGGER(x)")]);
    const text = "enum { REG, B }; enum { A, REG }; f(Mode::REG); ALL(REG, x); EACH(x, REG); { REG(a), b }";
    const found = known.all.offsetsIn(new SourceFile("a.h", text));
    assert.deepEqual(
      found.map((at) => text.slice(at, at + 6)),
      ["REG, x", "REG); ", "REG(a)"],
    );
  });

  test("words are found whole, however they are spelled and however many there are", () => {
    const few = ["REGISTER_OP", "REGISTER_OP_TWICE", "REG", "Library", "TorchLibraryInit", "define_op", "$op"];
    const many = [...few, ...Array.from({ length: 20 }, (_, number) => `Op${number}`)];
    fc.assert(
      fc.property(fc.constantFrom(few, many), joined(...few, "Op1", "_", "x", " ", " ", "("), (words, text) => {
        const whole = [...text.matchAll(/[\w$]+/g)].filter(([word]) => words.includes(word));
        assert.deepEqual(
          new Set(new NameSearch(new Set(words)).offsetsIn(text)),
          new Set(whole.map(({ index }) => index)),
        );
      }),
      { seed: 12, numRuns: fuzzRuns(500) },
    );
  });
});
