// Holds `breaking` to the frameworks' own verdicts, on random changes to schemas and OpDefs.
import assert from "node:assert/strict";
import fc from "fast-check";
import { changesOf } from "../support/changes";
import { writeFixture } from "../support/fixture";
import { liveSuite, runPythonJson, SEED } from "./support";
import { compile } from "./tensorflow-support";

const CASES = 4000;
const oneOf = (words: string) => fc.constantFrom(...words.split(/\s*;\s*/));

/** A list, and the same with one item replaced, inserted or removed. */
function edited<T>(item: fc.Arbitrary<T>, maxLength: number) {
  return fc
    .tuple(fc.array(item, { maxLength }), fc.nat(maxLength), fc.nat(1), fc.array(item, { maxLength: 1 }))
    .map(([old, at, removed, added]) => [old, old.toSpliced(at, removed, ...added)]);
}

const unchanged = <T>(item: fc.Arbitrary<T>, maxLength: number) =>
  fc.array(item, { maxLength }).map((same) => [same, same]);

/** `verdicts` has null for a case that the framework refuses to parse. */
async function assertAgrees(cases, verdicts, sources, nameOf) {
  const kept = cases.map((pair, at) => ({ pair, at })).filter(({ at }) => verdicts[at] !== null);
  const [before, after] = [0, 1].map((side) => sources(kept.map(({ pair }) => pair[side])));
  const changes = await changesOf(before, after);
  const breaking = new Set(changes.filter((change) => change.breaking).map(({ op }) => op));
  const wrong = kept.filter(({ at }) => breaking.has(nameOf(at)) === verdicts[at]);
  assert.deepEqual(wrong.map(({ pair, at }) => [...pair, verdicts[at]]).slice(0, 10), [], `seed ${SEED}`);
  console.log(`      ${kept.length} pairs: ${breaking.size} breaking, ${changes.length - breaking.size} other changes`);
  assert.ok(breaking.size > 100 && changes.length - breaking.size > 100);
}

liveSuite("torch", "schema changes against PyTorch", (python) => {
  test("one is breaking exactly where is_backward_compatible_with refuses it", async () => {
    const type =
      oneOf(`Tensor; Tensor?; Tensor[]; Tensor?[]; Tensor[]?; Tensor(a); Tensor(a!); Tensor(b!); Tensor(a!)?; Tensor!;
      Tensor(a!)[]; Tensor(a)[]; Tensor[](a!); Tensor(a -> *); int; int?; SymInt; SymInt?; ScalarType; Layout?; int[]; SymInt[];
      int[2]; int[2]?; SymInt[2]; int[]?; float; float?; float[]; complex; Scalar; Scalar?; Scalar[]; bool; SymBool; bool?; str;
      str?; Device; Device?; Any; (int, Tensor); (Scalar, Tensor?); Dict(str, int); Dict(str, Scalar); Union(int, str);
      Future(int); Future(Scalar); NoneType; Generator?; QScheme`);
    const argument =
      oneOf(`Tensor x; Tensor? x; int n; int n=1; int n=2; SymInt n=1; int? n=1; int? n=None; Scalar n=1; Scalar n=1.0;
      float n=1; int[2] s=1; int[2] s=[1, 1]; int[] s=[1, 1]; int[] s=[1]; int[2]? s=1; str m="a"; str? m="a"; bool b=True; *; *;
      Tensor(a!) out; Tensor(b!) out2; Tensor(a!)? out=None; Tensor(a!)[] outs; Tensor(a) view`);
    const typed = fc
      .tuple(type, type, fc.nat(2))
      .map(([a, b, place]) =>
        [a, b].map((each) => [`(${each} x) -> ()`, `() -> (${each})`, `(*, ${each} x, int n=1) -> ()`][place]),
      );
    const listed = edited(argument, 4).map((pair) => pair.map((each) => `(${each.join(", ")}) -> Tensor`));
    const results = edited(oneOf("Tensor; Tensor y; Tensor?; int"), 2).map((pair) =>
      pair.map((each) => `(Tensor x) -> (${each.join(", ")})`),
    );
    const cases = fc
      .sample(fc.oneof(typed, typed, listed, listed, results), { numRuns: 2 * CASES, seed: SEED })
      .map((pair, at) => pair.map((schema) => `op${at}${schema}`));
    const script = `
import json, sys, torch
def verdict(pair):
    try:
        old, new = (torch._C.parse_schema("demo::" + each) for each in pair)
    except (RuntimeError, IndexError):
        return None
    try:
        return new.is_backward_compatible_with(old)
    except IndexError:
        return False
print(json.dumps([verdict(pair) for pair in json.load(sys.stdin)]))`;
    const sources = (schemas) => ({
      "ops.cpp": `TORCH_LIBRARY(demo, m) {\n${schemas.map((each) => `m.def(${JSON.stringify(each)});`).join("\n")}\n}`,
    });
    await assertAgrees(cases, runPythonJson(python, script, cases), sources, (at) => `demo::op${at}`);
  });
});

/** Python has no `OpDefCompatible`. This takes a line for each spec, after its kind's letter, and gives -1 for an invalid op. */
const JUDGE = `
#include <sstream>
#include "tensorflow/core/framework/op_def_builder.h"
#include "tensorflow/core/framework/op_def_util.h"
using namespace tensorflow;

static bool build(const char* specs, OpRegistrationData* data) {
  OpDefBuilder builder("Op");
  std::istringstream lines(specs);
  for (std::string line; std::getline(lines, line);) {
    if (line[0] == 'A') builder.Attr(line.substr(1));
    if (line[0] == 'I') builder.Input(line.substr(1));
    if (line[0] == 'O') builder.Output(line.substr(1));
  }
  return builder.Finalize(data).ok() && ValidateOpDef(data->op_def).ok();
}

extern "C" int judge(const char* before, const char* after) {
  OpRegistrationData old, now;
  return build(before, &old) && build(after, &now) ? OpDefCompatible(old.op_def, now.op_def).ok() : -1;
}`;

liveSuite("tensorflow", "OpDef changes against TensorFlow", (python) => {
  test("one is breaking exactly where OpDefCompatible refuses it", async () => {
    const type = oneOf("float; float; int32; T; T; Ref(T); Ref(float); N * T; N * float; L; Ref(L)");
    const arg = (names) => fc.tuple(oneOf(names), type).map((parts) => parts.join(": "));
    const attrs = [
      oneOf("T: type; T: {float, int32}; T: {float}; T: numbertype; T: type = DT_FLOAT; T: {half, int32} = DT_INT32"),
      oneOf("N: int; N: int >= 0; N: int >= 2; N: int = 1; N: int = 2; N: int >= 0 = 0"),
      oneOf(
        "L: list(type); L: list({float, int32}); L: list(type) = [DT_FLOAT]; L: list(type) >= 0 = []; L: list(type) = [DT_FLOAT, DT_INT32]",
      ),
    ];
    const other =
      oneOf(`k: int; k: int = 1; k: int = 2; k: int >= -1; k: float; k: list(int); k: list(int) >= 1; m: string;
      m: {'a', 'b'}; m: {'a'}; m: {'a', 'b'} = 'a'; m: list({'a', 'b'}); m: list({'b'})`);
    const mostlySame = <T>(same: fc.Arbitrary<T>, different: fc.Arbitrary<T>) => fc.oneof(same, same, different);
    const pair = fc
      .tuple(
        mostlySame(unchanged(arg("a; b; c"), 2), edited(arg("a; b; c"), 2)),
        mostlySame(unchanged(arg("y; z"), 1), edited(arg("y; z"), 1)),
        mostlySame(unchanged(other, 1), edited(other, 1)),
        fc.tuple(
          ...attrs.map((attr) =>
            mostlySame(
              attr.map((same) => [same, same]),
              fc.tuple(attr, attr),
            ),
          ),
        ),
      )
      .map(([inputs, outputs, others, declared]) =>
        [0, 1].map((side) => {
          const args = [...inputs[side].map((each) => `I${each}`), ...outputs[side].map((each) => `O${each}`)];
          const used = declared.map((each) => each[side]).filter((attr) => args.join().includes(attr[0]));
          return [...args, ...[...used, ...others[side]].map((each) => `A${each}`)];
        }),
      );
    const cases = fc.sample(pair, { numRuns: CASES, seed: SEED });
    const script = `
import ctypes, json, sys, tensorflow
library, cases = json.load(sys.stdin)
judge = ctypes.CDLL(library).judge
print(json.dumps([{-1: None, 0: False, 1: True}[judge(*("\\n".join(side).encode() for side in pair))] for pair in cases]))`;
    const library = compile(python, writeFixture({ "judge.cc": JUDGE }), "judge.cc");
    const calls = { A: "Attr", I: "Input", O: "Output" };
    const chain = (specs, at) =>
      `REGISTER_OP("Random${at}")${specs.map((spec) => `.${calls[spec[0]]}("${spec.slice(1)}")`).join("")};`;
    await assertAgrees(
      cases.map((sides, at) => sides.map((specs) => chain(specs, at))),
      runPythonJson(python, script, [library, cases]),
      (chains) => ({ "ops.cc": chains.join("\n") }),
      (at) => `Random${at}`,
    );
  });
});
