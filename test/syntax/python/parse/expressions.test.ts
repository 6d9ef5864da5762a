import assert from "node:assert/strict";
import fc from "fast-check";
import { LimitError } from "../../../../server/src/core/errors";
import { outline, statementsIn } from "../../../../server/src/syntax/python/parse/outline";
import { parseStatement } from "../../../../server/src/syntax/python/parse/statements";
import { fuzzRuns } from "../../../support/fuzz";

function parse(text) {
  const [{ head, keyword }] = outline(text).body;
  return parseStatement(text, "a.py", head, keyword);
}

/** The tree, with each operation in parentheses. */
function show(node) {
  const all = (nodes, separator = " ") => nodes.map(show).join(separator);
  const item = ({ spread = "", keyword, key, value }) =>
    `${spread}${keyword ? `${keyword}=` : key ? `${show(key)}:` : ""}${show(value)}`;
  const items = (list) => list.map(item).join(" ");
  const parameter = (each) =>
    [each.kind, each.name, show(each.annotation), show(each.default)].filter(Boolean).join(":");
  const clause = ({ target, value }) => (target ? `for ${show(target)} in ${show(value)}` : `if ${show(value)}`);
  const shapes = {
    name: () => node.name,
    constant: () => `${node.value.value ?? node.value.kind}${node.value.float ? "f" : ""}`,
    string: () => `<${all(node.parts, "")}>`,
    attribute: () => `${show(node.object)}.${node.name}`,
    subscript: () => `${show(node.object)}[${all(node.items)}]`,
    slice: () => `${show(node.from)}:${show(node.to)}`,
    call: () => `${show(node.callee)}(${items(node.items)})`,
    sequence: () => `${node.mutable ? "list" : "tuple"}(${items(node.items)})`,
    dictionary: () => `{${items(node.entries)}}`,
    comprehension: () => `[${item(node)} ${node.clauses.map(clause).join(" ")}]`,
    operation: () => `(${node.operator} ${all(node.operands)})`,
    assignment: () => `${all(node.targets, " = ")} = ${show(node.value)}`,
    function: () => `fn(${node.parameters.map(parameter).join(" ")}) ${show(node.body ?? node.returns)}`,
    other: () => `?(${all(node.parts)})`,
  };
  return node === undefined ? "" : node.kind ? shapes[node.kind]() : node.value;
}

const CASES = [
  ["a or b and not c == d | e", "(or a (and b (not (== c (| d e)))))"],
  ["a - b - c * -d ** e ** f", "(- (- a b) (* c (- (** d (** e f)))))"],
  ["a < b not in c is not d", "(< not in is not a b c d)"],
  ["a if b else c if d else e", "(if a b (if c d e))"],
  ["f(a, *b.c(), k=1, **d,).e[1:, ::2, g]", "f(a *b.c() k=1 **d).e[1: ?(2) g]"],
  ["f(x for x, in y if z)", "f([x for tuple(x) in y if z])"],
  [
    "{a: b, **c}, {d}, {e: f async for e in g}, (), (h), [*i]",
    "tuple({a:b c} list(d) [e:f for e in g] tuple() h list(*i))",
  ],
  ["1_0, 0x1e, 1e3, .5, 2j, None, True", "tuple(10 30 1000f 0.5f unknown none true)"],
  [`'a' r"\\n" """b\\\n"c"""`, `<<a><\\n><b"c>>`],
  [`f"{{{a}{b!r}{c:>{d}}{e["k"]}\\{g}"`, "<{a?()?()e[<k>]\\g>"],
  ["b'bytes'", "<unknown>"],
  ["a = *b, c = d, # note", "a = tuple(*b c) = tuple(d)"],
  ["a: list[int] = (b := c)", "a = c"],
  ["a.b //= yield c", "a.b = (// a.b ?(c))"],
  ["type A[T] = list[T]", "?()"],
  ["f = lambda a, *, b=1: await a", "f = fn(ordinary:a keyword-only:b:1) ?(a)"],
  [
    "async def f[T](a, /, b: int = 1, *c, d, **e) -> T: pass",
    "fn(positional-only:a ordinary:b:int:1 *:c keyword-only:d **:e) T",
  ],
  ["class A(B, metaclass=C): pass", "tuple(B metaclass=C)"],
  ["for a, (b, c) in d, e: pass", "tuple(a tuple(b c)) = tuple(d e)"],
  ["with (a if b else c as d, e): pass", "tuple(d = (if a b c) e)"],
  ["except (A, B) as error: pass", "error = tuple(A B)"],
  ["return (\n  a  # note\n  + \\\n b)", "(+ a b)"],
];

suite("parsing a Python statement", () => {
  for (const [text, tree] of CASES) test(JSON.stringify(text), () => assert.equal(show(parse(text)), tree));

  test("a range takes in an operand's parentheses, but not its own", () => {
    const text = "x = ((a) + (b))";
    const { start, end } = parse(text).value;
    assert.equal(text.slice(start, end), "(a) + (b)");
  });

  test("what Python refuses gives nothing", () => {
    for (const text of [
      "f(a b)",
      "f(a",
      "a.",
      "a = ",
      "'open",
      "f'{a'",
      "a + not b",
      "print 'a'",
      "{a: b, c}",
      "x = class",
    ])
      assert.equal(parse(text), undefined, text);
  });

  test("depth and length are limited", () => {
    for (const text of ["(".repeat(5000), "-".repeat(5000), `a${".b".repeat(5000)}`, `[${"1,".repeat(600_000)}]`])
      assert.throws(() => parse(text), LimitError);
  });

  test("no prefix or mutation makes it throw, or point outside the statement", () => {
    const edit = fc.tuple(fc.nat(60), fc.nat(4), fc.constantFrom(..."()[]{}:,*=.'\"\\#!\n f", "", " for ", "lambda "));
    fc.assert(
      fc.property(
        fc.constantFrom(...CASES),
        fc.array(edit, { maxLength: 3 }),
        fc.nat(120),
        ([valid], edits, length) => {
          const mutated = edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), valid);
          const text = mutated.slice(0, length);
          for (const { head, keyword } of statementsIn(outline(text))) {
            const tree = parseStatement(text, "a.py", head, keyword);
            if (tree) assert.ok(head.start <= tree.start && tree.start <= tree.end && tree.end <= head.end);
          }
        },
      ),
      { seed: 13, numRuns: fuzzRuns(3000) },
    );
  });
});
