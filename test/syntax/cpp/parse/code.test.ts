import assert from "node:assert/strict";
import fc from "fast-check";
import { removalOf, spelledSpan, textOf } from "../../../../server/src/syntax/cpp/parse/code";
import { evaluate } from "../../../../server/src/syntax/cpp/names/constant";
import { parseOperand, unchain } from "../../../../server/src/syntax/cpp/parse/expression";
import { flowAt } from "../../../../server/src/syntax/cpp/parse/flow";
import { lookUp } from "../../../../server/src/syntax/cpp/names/look-up";
import { typeText } from "../../../../server/src/syntax/cpp/names/type-text";
import { codeOf } from "../support";
import { fuzzRuns } from "../../../support/fuzz";

/** Each `REG(…)` of the source, as an expression. */
function registrations(source, options?) {
  const code = codeOf(source, options);
  return code.uses("REG").map((index) => parseOperand(code, index));
}

function plain(constant) {
  if (constant.kind === "list") return constant.items.map(plain);
  return constant.kind === "string" ? constant.value.value : constant.value;
}

const valuesOf = (source, options?) => registrations(source, options).map((call) => plain(evaluate(call.args[0])));
const flowsOf = (source, options?) => registrations(source, options).map((call) => flowAt(call.code, call.from));

suite("C++ code", () => {
  test("a function body is read only where it registers or is one return", () => {
    const code = codeOf('#define W REG(2)\nvoid a() { x("}"); { y; } } int b() { return 1; } void c() { W; }');
    assert.equal(code.tokens.map((token) => token.text).join(""), "voida(){}intb(){return1;}voidc(){REG(2);}");
  });

  test("a header is part of the unit where it registers, or stands inside a block", () => {
    const headers = { "quiet.h": "// REG(0)\nint q;", "loud.h": "REG(1);", "list.inc": "item;" };
    const code = codeOf('#include "quiet.h"\n#include "loud.h"\nREG(2) {\n#include "list.inc"\n}', { headers });
    assert.equal(code.tokens.map((token) => token.text).join(""), "REG(1);REG(2){item;}");
  });

  test("a half-typed statement leaves the next one whole", () => {
    assert.deepEqual(registrations("REG(f(1;\nREG(2);").map(textOf), ["REG", "REG(2)"]);
  });

  test("a chain splits into calls, with template arguments kept whole", () => {
    const [call] = registrations('REG(Name("a").Type<std::pair<A, B<int>>>("T").Flag(), Op<X, Y>);');
    const { calls } = unchain(call.args[0]);
    assert.deepEqual(
      calls.map((each) => [each.name, each.typeArguments.map(textOf)]),
      [
        ["Type", ["std::pair<A, B<int>>"]],
        ["Flag", []],
      ],
    );
    assert.equal(textOf(call.args[1]), "Op<X, Y>");
  });

  test("constants, arrays and functions of one return are evaluated", () => {
    const headers = { "k.h": 'namespace n { struct S { static constexpr const char* const kA = "a"; }; }' };
    const source = `#include "k.h"
      namespace other { const char kB[] = "wrong"; }
      namespace n {
      const char kB[] = "b";
      constexpr std::array<int, 2> kList = {{1, -2}};
      static std::string Spec(const char* name) { return absl::StrCat(name, ": ", 3); }
      REG(S::kA); REG(std::string(kB) + "c"); REG(kList); REG(Spec(kB).c_str()); REG(kMissing);
      }`;
    assert.deepEqual(valuesOf(source, { headers }), ["a", "bc", [1, -2], "b: 3", undefined]);
  });

  test("a name in an inline namespace is found in the one around it", () => {
    const source =
      "namespace a { inline namespace v1 { int x = 1; } } namespace a::inline v2 { int y = 2; } REG(a::x); REG(a::y);";
    assert.deepEqual(valuesOf(source), [1, 2]);
  });

  test("a parameter or a variable assigned twice is unknown", () => {
    const source =
      "int p = 1; void f(int p) { int once = 2; int twice = 3; twice = 4; REG(p); REG(once); REG(twice); }";
    assert.deepEqual(valuesOf(source), [undefined, 2, undefined]);
  });

  test("a function's types are found without specifiers, with aliases resolved", () => {
    const [call] = registrations(`using List = std::vector<at::Tensor>; typedef long Index;
      namespace ops { [[nodiscard]] static MY_API List f(const List& a, Index /*unused*/, unsigned int b = 1) { g(); } }
      using ops::f;
      REG(f);`);
    const [{ signature }] = lookUp(["f"], call.args[0]);
    const types = [signature.result, ...signature.parameters.map((each) => each.type)];
    assert.deepEqual(
      types.map((type) => typeText(type, () => false)),
      ["std::vector<at::Tensor>", "const std::vector<at::Tensor>&", "long", "unsigned int"],
    );
  });

  test("only a registration that stands alone can be removed", () => {
    const source =
      "#define ONE(x) REG(x);\n#define TWO(x) REG(x); REG(x)\nONE(1); TWO(2); void f() { if (c) REG(3); REG(4); }";
    const removed = registrations(source)
      .map(removalOf)
      .map((span) => span && source.slice(span.start, span.end));
    assert.deepEqual(removed, ["ONE(1);", undefined, undefined, undefined, "REG(4);"]);
  });

  test("text can be edited only where one place spells it", () => {
    const source = "#define M(t) REG(a::t, t, b<int>)\nM(c);";
    const spelled = registrations(source)[0]
      .args.map(spelledSpan)
      .map((span) => span && source.slice(span.start, span.end));
    assert.deepEqual(spelled, [undefined, "c", "b<int>"]);
  });

  test("arms of a run-time choice and function bodies are told apart", () => {
    const [block, first, second, lone, called] = flowsOf(`
      REG(0) { if (x) REG(1); else { REG(2); } }
      void lone() { REG(3); }
      bool called() { REG(4); return true; } static bool done = called();`);
    assert.deepEqual([block.body, first.body, called.body], [undefined, undefined, undefined]);
    assert.equal(first.branches[0].choice, second.branches[0].choice);
    assert.deepEqual([first.branches[0].arm, second.branches[0].arm], [0, 1]);
    assert.ok(lone.body);
  });

  test("a branch that only an undecided macro turns on or off says so", () => {
    const source = "#ifdef FAST\nREG(1);\n#else\nREG(2);\n#endif\n#if !OFF\nREG(3);\n#elif 0\nREG(4);\n#endif";
    const marks = (options) => flowsOf(source, options).map(({ assumes, off }) => [assumes, off]);
    assert.deepEqual(marks({ defines: { OFF: null } }), [
      ["FAST", undefined],
      [undefined, undefined],
    ]);
    assert.deepEqual(marks({ defines: { OFF: null }, takesOffBranches: true })[0], [undefined, "FAST"]);
  });

  test("a file with template holes is marked", () => {
    assert.deepEqual(
      flowsOf("${body}\nREG(1);")
        .concat(flowsOf('REG("${no}");'))
        .map((flow) => flow.template),
      [true, undefined],
    );
  });

  test("no prefix or mutation of a valid file throws", () => {
    const valid = `#define W(t, ...) REG(N(#t).T<t>(kA) __VA_OPT__(,) __VA_ARGS__, O##t)
      #if defined(A) || (B > 1 ? 2 : 0x3)
      #else
      namespace n { using T = std::pair<int, U>; const char kA[] = R"x(a)x" "\\x41"; T f(int a) { return {a + 1'0}; }
      REG(f(1)) { switch (x) { case 1: W(int); break; } try { REG([](T t) -> T { return t; }); } catch (...) {} } }
      #endif`;
    const edit = fc.tuple(
      fc.nat(valid.length),
      fc.nat(12),
      fc.constantFrom(..."(){}<>[],;\"'#\\\n:=", "", "REG(", "if "),
    );
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 4 }), fc.nat(valid.length * 2), (edits, length) => {
        const source = edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), valid);
        for (const call of registrations(source.slice(0, length))) {
          assert.ok(call.to > call.from);
          flowAt(call.code, call.from);
          removalOf(call);
          for (const argument of call.args ?? []) [evaluate(argument), typeText(argument, () => false)].join();
        }
      }),
      { seed: 7, numRuns: fuzzRuns(1500) },
    );
  });
});
