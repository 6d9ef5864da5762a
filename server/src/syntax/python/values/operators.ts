import type { Span } from "../../../core/span";
import { dictionaryOf, extend, hasItem, update } from "./containers";
import { joined, percentFormatted } from "./strings";
import { areEqual, booleanOf, negated, outcomeOf, sequenceOf, truthOf, unknownFrom, type Value } from "./values";
import { isVersion, order } from "./versions";

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** Every operator that evaluates all its operands. */
export function operate(operator: string, operands: readonly Value[], span: Span): Value {
  const [left, right] = operands;
  if (!left || operands.length > 2) return unknownFrom(operands);
  if (right) return binary(operator, left, right, span) ?? unknownFrom(operands);
  if (operator === "not") return not(left);
  return operator === "-" && left.kind === "number" ? { ...left, value: -left.value } : unknownFrom(operands);
}

function not(value: Value): Value {
  const truth = truthOf(value);
  if (truth !== undefined) return booleanOf(!truth);
  return { ...unknownFrom([value]), tests: value.kind === "unknown" ? negated(value.tests) : undefined };
}

function binary(operator: string, left: Value, right: Value, span: Span): Value | undefined {
  switch (operator) {
    case "==":
    case "is":
      return equal(left, right);
    case "!=":
    case "is not":
      return not(equal(left, right));
    case "in":
      return within(left, right);
    case "not in":
      return not(within(left, right));
    case "|":
      if (left.kind === "dictionary") return update(update(dictionaryOf([]), left), right);
      return [left, right].some(isType) ? { kind: "generic", base: "typing.Union", items: [left, right] } : undefined;
  }
  if (left.kind === "number" && right.kind === "number") {
    const value = ARITHMETIC[operator]?.(left.value, right.value);
    if (typeof value === "number") return { kind: "number", value, float: left.float || right.float };
    return value === undefined ? undefined : booleanOf(value);
  }
  const sign = /^[<>]=?$/.test(operator) ? order(left, right) : undefined;
  if (sign !== undefined) return booleanOf(ARITHMETIC[operator]?.(sign, 0) === true);
  if (operator === "%" && left.kind === "string") return percentFormatted(left.text, right, span);
  if (operator !== "+") return undefined;
  if (left.kind === "sequence" || right.kind === "sequence") return extend(extend(sequenceOf([]), left), right);
  return left.kind === "string" || right.kind === "string" ? joined([left, right], span) : undefined;
}

function isType({ kind }: Value): boolean {
  return kind === "reference" || kind === "generic";
}

function equal(left: Value, right: Value): Value {
  const sign = order(left, right);
  const answer = sign !== undefined ? sign === 0 : [left, right].some(isVersion) ? undefined : areEqual(left, right);
  if (answer !== undefined) return booleanOf(answer);
  // `getattr(ops, name, None) is None` tests the same as `not hasattr(ops, name)`.
  return right.kind === "none" && left.kind === "unknown" ? not(left) : unknownFrom([left, right]);
}

function within(item: Value, container: Value): Value {
  const answer = hasItem(container, item);
  return answer === undefined ? outcomeOf("in", [item, container]) : booleanOf(answer);
}
