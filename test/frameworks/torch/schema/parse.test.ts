import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { LimitError } from "../../../../server/src/core/errors";
import {
  hasTensorArgument,
  parseOpName,
  parsePrinted,
  parseSchema,
  printSchema,
  repairs,
} from "../../../../server/src/frameworks/torch/schema";
import { fuzzRuns } from "../../../support/fuzz";

const recorded = JSON.parse(gunzipSync(readFileSync("test/recorded/torch_schemas.json.gz")).toString());

function reprinted(text) {
  const { value } = parseSchema(text);
  return value ? printSchema({ ...value, namespace: value.namespace || recorded.namespace }) : null;
}

function repaired(text, parse = parseSchema) {
  return repairs(text, parse)?.reduceRight(
    (all, each) => all.slice(0, each.start) + each.text + all.slice(each.end),
    text,
  );
}

suite("PyTorch schemas", () => {
  test("are accepted, refused and printed as recorded from PyTorch", () => {
    const misses = recorded.cases
      .map((each) => ({ ...each, ours: reprinted(each.text) }))
      .filter((each) => each.ours !== each.printed);
    assert.deepEqual(misses, []);
  });

  test("read back from their printed form", () => {
    for (const { printed } of recorded.cases) if (printed) assert.equal(printSchema(parsePrinted(printed)), printed);
  });

  test("a problem is placed at the faulty word", () => {
    const text = "f(Tensor x, double eps) -> Tensor";
    const { problem } = parseSchema(text);
    assert.equal(text.slice(problem.start, problem.end), "double");
  });

  test("all faults of a schema are repaired at once", () => {
    assert.equal(
      repaired("f.default(const at::Tensor& x int64_t n, string s, double e, bool b=true,) => void;"),
      "f(Tensor x, int n, str s, float e, bool b=True) -> ()",
    );
    assert.equal(repaired("f(Tensor x) -> Tensor", parseOpName), "f");
  });

  test("no repair is given where a fault would remain", () => {
    assert.equal(repaired("f(double e=1, Tensor x) -> Tensor"), undefined);
  });

  test("only plain tensors and their lists are dispatched on", () => {
    const has = (type) => hasTensorArgument(parseSchema(`f(${type} x) -> ()`).value);
    assert.deepEqual(["Tensor(a!)", "Tensor?", "Tensor[]", "Tensor?[]"].filter(has).length, 4);
    assert.deepEqual(["int", "Tensor[][]", "Tensor[]?", "Dict(str, Tensor)"].filter(has), []);
  });

  test("nesting past the limit is named", () => {
    assert.throws(() => parseSchema(`f(${"(".repeat(5000)}`), LimitError);
    assert.throws(() => parseSchema(`f(int${"[]".repeat(5000)} x) -> ()`), LimitError);
  });

  test("no prefix or mutation throws", () => {
    // PyTorch prints a string default of another type without its quotes, so `float p='a, b'` cannot be read back.
    const hasBareString = ({ default: printed }) => /^[^"[].*[,()]|^[,()]/s.test(printed ?? "");
    const noise = fc.string({ unit: fc.constantFrom(..."()[]!?*,.=->|:'\"\\\n 0ejx$é"), maxLength: 3 });
    const property = fc.property(
      fc.constantFrom(...recorded.cases),
      fc.nat(150),
      fc.nat(4),
      noise,
      ({ text }, at, cut, added) => {
        for (const broken of [text.slice(0, at), text.slice(0, at) + added + text.slice(at + cut)]) {
          const { value, problem } = parseSchema(broken);
          if (!value) assert.ok(problem.end <= broken.length);
          else if (!value.arguments.some(hasBareString)) assert.ok(parsePrinted(printSchema(value)));
          repairs(broken, parseSchema);
          parsePrinted(broken);
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: fuzzRuns(2000) });
  });
});
