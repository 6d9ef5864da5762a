import assert from "node:assert/strict";
import { parseDefaultOps, sortedPairs } from "../../../../server/src/frameworks/selective/model/pairs";

suite("pairs of an op and a class", () => {
  test("a default class may hold commas and colons", () => {
    assert.deepEqual(parseDefaultOps("Lab>Add:Op<CPU, functor::add<float>>, Abs:::ns::AbsOp,Cast:"), [
      { op: "Lab>Add", className: "Op<CPU, functor::add<float>>" },
      { op: "Abs", className: "::ns::AbsOp" },
      { op: "Cast", className: "" },
    ]);
  });

  test("a malformed default is named", () => {
    assert.throws(() => parseDefaultOps("NoOp:NoOp,Add"), /takes Op:KernelClass pairs or "all", not "Add"/);
    assert.throws(() => parseDefaultOps("Add:Op<float,NoOp:NoOp"), /unclosed bracket/);
  });

  test("they sort by code point, and an op may stand with and without a class", () => {
    const pairs = ["_Recv:R", "😀:", "Zeta:Z", "Ａ:", "Zeta:", "Zeta:Z"].flatMap(parseDefaultOps);
    assert.deepEqual(
      sortedPairs(pairs).map(({ op, className }) => `${op}:${className}`),
      ["Zeta:", "Zeta:Z", "_Recv:R", "Ａ:", "😀:"],
    );
  });
});
