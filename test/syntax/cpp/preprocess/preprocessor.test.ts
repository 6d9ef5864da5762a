import assert from "node:assert/strict";
import { LimitError } from "../../../../server/src/core/errors";
import { siteOf, spellingOf } from "../../../../server/src/syntax/cpp/lex/token";
import { expandAll, expandedText } from "../support";

suite("C++ preprocessor", () => {
  const expansions = [
    ["a macro does not expand inside itself", "#define A A B\n#define B A\nA", "A A"],
    ["a name at the end takes its arguments from the file", "#define F(x) [x]\n#define G F\nG(1) G", "[ 1 ] F"],
    ["# quotes the argument as written", '#define S(x) #x\n#define N 1\nS( N  + "q" )', '"N + \\"q\\""'],
    ["## joins, and an empty side drops out", "#define J(a, b) a##b\nJ(x, 1) J(, y) J(,)", "x1 y"],
    [
      "__VA_OPT__ looks at the expanded arguments",
      "#define E\n#define V(...) f(0 __VA_OPT__(,) __VA_ARGS__)\nV(E) V(1)",
      "f ( 0 ) f ( 0 , 1 )",
    ],
    [
      "GNU's comma goes with missing arguments",
      "#define L(f, rest...) f(0, ##rest)\nL(g) L(g, 1)",
      "g ( 0 ) g ( 0 , 1 )",
    ],
    ["each use sees the definition of its own line", "#define R 1\nR\n#undef R\nR\n#define R 2\nR", "1 R 2"],
    [
      "pop_macro brings a definition back",
      '#define R 1\n#pragma push_macro("R")\n#undef R\nR\n#pragma pop_macro("R")\nR',
      "R 1",
    ],
    ["#if computes with signs", "#if -1 > 0u && (1 << 3) == 010 && 'a' == 97\nyes\n#endif", "yes"],
    ["#elif follows a false #if", "#if 0\ndon't\n#elif defined X || !UNKNOWN(1)\nb\n#else\nc\n#endif", "b"],
    [
      "a directive in a comment or string is none",
      '/*\n#define A 1\n*/ R"(\n#define A 2\n)" A',
      'R"(\n#define A 2\n)" A',
    ],
    ["a registration macro never expands", "#define REG(x) gone\n#define N 1\nREG(N)", "REG ( 1 )"],
    ["a half-typed call leaves the rest alone", "#define F(x) x\nF(1;\nF(2)\n#undef F", "F ( 1 ; 2"],
  ];
  for (const [title, source, expected] of expansions) test(title, () => assert.equal(expandedText(source), expected));

  test("guards and #pragma once keep a header to one reading, and a missing one is skipped", () => {
    const headers = { "g.h": "#ifndef G\n#define G\ng\n#endif", "o.h": "#pragma once\no", "x.inc": "x" };
    const source = ["g.h", "o.h", "x.inc", "absent.h"].map((name) => `#include "${name}"\n`.repeat(2)).join("");
    assert.equal(expandedText(`${source}#define P <x.inc>\n#include P`, { headers }), "g o x x x");
  });

  test("-D gives object and function macros", () => {
    assert.equal(
      expandedText("#ifdef U\nu\n#endif\nN F(2)", { defines: { N: "1", "F(x)": "x+x", U: null } }),
      "1 2 + 2",
    );
  });

  test("a token knows its spelling, its outermost use and the macros between", () => {
    const source = "#define INNER(t) kernel<t>\n#define OUTER(m) m(half)\nOUTER(INNER);";
    const half = expandAll(source).find((token) => token.text === "half");
    assert.equal(spellingOf(half).start, source.indexOf("half"));
    assert.equal(source.slice(siteOf(half).start, siteOf(half).end), "OUTER(INNER)");
    assert.deepEqual([half.expansion.parent.macro, half.expansion.macro], ["OUTER", "INNER"]);
  });

  test("runaway expansion and inclusion meet their limits", () => {
    const doubling = Array.from({ length: 40 }, (_, n) => `#define M${n + 1} M${n} M${n}\n`).join("");
    assert.throws(() => expandAll(`#define M0\n${doubling}M40`), LimitError);
    assert.throws(() => expandAll('#include "a.h"', { headers: { "a.h": '#include "a.h"' } }), /nested includes/);
    assert.throws(() => expandAll(`#define F(x) x\n${"F(".repeat(999)}${")".repeat(999)}`), LimitError);
  });
});
