import type { SourceString } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import type { FunctionBody } from "../modules/function-body";
import type { Call } from "../reader";

/** What an expression is known to be without running it. */
export type Value =
  | { readonly kind: "none" }
  | { readonly kind: "boolean"; readonly value: boolean }
  | { readonly kind: "number"; readonly value: number; readonly float?: boolean }
  /** With `isVersion` it compares as a version does, like `torch.__version__`. */
  | { readonly kind: "string"; readonly text: SourceString; readonly isVersion?: boolean }
  | Sequence
  | Dictionary
  | Reference
  | Generic
  | PythonFunction
  | Native
  | Unknown;

/** A list, tuple, set or range. */
export interface Sequence {
  readonly kind: "sequence";
  readonly items: Value[];
  readonly mutable?: boolean;
  /** Code that was not followed may have put more into it. */
  open?: boolean;
}

export interface Dictionary {
  readonly kind: "dictionary";
  readonly entries: [key: Value, value: Value][];
  open?: boolean;
}

/** A module, or something from outside the workspace, by its dotted name: `os.path.join`, `builtins.int`. */
export interface Reference {
  readonly kind: "reference";
  readonly name: string;
  /** Where the module would be in the workspace, without an extension. */
  readonly path?: string;
  /** Where the last parts of the name are written, for as many as stand in one attribute chain. */
  readonly spans?: readonly Span[];
}

/** A subscripted type such as `Optional[int]`. `A | B` is given as `typing.Union[A, B]`. */
interface Generic {
  readonly kind: "generic";
  readonly base: string;
  readonly items: readonly Value[];
}

/** A `def` or a lambda. */
export interface PythonFunction {
  readonly kind: "function";
  readonly name: string;
  /** Its name, or the whole lambda. */
  readonly span: Span;
  /** Undefined where the `def` has a syntax error. */
  signature(): Signature | undefined;
  body(): FunctionBody | undefined;
  /** It is defined inside another function, whose variables may choose among its branches. */
  readonly isNested?: boolean;
  /** A decorator that was not followed stands around it, and may take other arguments than `signature` says. */
  readonly decorated?: boolean;
  /** Its body may register something. */
  readonly registers?: boolean;
  /** What readers' decorators left on it. Other decorators keep these. */
  readonly marks?: readonly Native[];
  call(call: Call): Value;
}

export interface Signature {
  /** Without `self` for a bound method. */
  readonly parameters: readonly Parameter[];
  /** What stands between the parentheses. Absent where rewriting it would lose `self`. */
  readonly span?: Span;
  readonly returns?: Written;
}

export interface Parameter {
  readonly name: string;
  readonly kind: "positional-only" | "ordinary" | "keyword-only" | "*" | "**";
  readonly nameSpan: Span;
  readonly annotation?: Written;
  readonly default?: Written;
}

/** An expression that is evaluated only when asked. The strings in an annotation are evaluated as code. */
export interface Written {
  readonly span: Span;
  readonly text: string;
  /** For an annotation: why code that inspects it at run time would not get to its type. */
  readonly hidden?: "type statement" | "type checking" | "forward reference";
  value(): Value;
}

/** An object whose behaviour is given in TypeScript: a reader's decorator or handle, a class, a partial. */
export interface Native {
  readonly kind: "native";
  call?(call: Call): Value;
  attribute?(name: string): Value | undefined;
  /** Sees each call that hands it to a function from outside the workspace. */
  givenAway?(call: Call): void;
  /** What it becomes under a decorator that is not followed. */
  wrapped?(): Native;
  /** Calling it registers something, so code that is not followed is taken to call it with unknown arguments. */
  readonly registersIfCalled?: boolean;
}

export interface Unknown {
  readonly kind: "unknown";
  /** How it would begin if it is a string: `demo::` for `f"demo::{name}"`. */
  readonly prefix?: string;
  /** It depends on a parameter of this function, which is being read without a caller. */
  readonly parameterOf?: Span;
  /** The outermost call that handed it to a function, which is where it stopped being known. */
  readonly passedAt?: Span;
  /** The function from outside the workspace that it is the result of. The strings that this was given are in `tests`. */
  readonly madeBy?: string;
  /** What its being true would mean. */
  readonly tests?: readonly Test[];
}

/** A run-time test that code stands under. */
export interface Test {
  /** `hasattr` and `in` with their two operands, `try` and `except` with the classes caught, or a reader's own name. */
  readonly name: string;
  readonly operands: readonly Value[];
  readonly holds: boolean;
}

export const NONE: Value = { kind: "none" };
export const UNKNOWN: Unknown = { kind: "unknown" };

export function callable(call: (call: Call) => Value): Native {
  return { kind: "native", call };
}

export function registering(call: (call: Call) => Value): Native {
  return { kind: "native", call, registersIfCalled: true };
}

/** The result of an operation that could not be carried out on these values. */
export function unknownFrom(values: readonly (Value | undefined)[]): Unknown {
  let parameterOf: Span | undefined;
  let passedAt: Span | undefined;
  for (const value of values) {
    if (value?.kind !== "unknown") continue;
    parameterOf ??= value.parameterOf;
    passedAt ??= value.passedAt;
  }
  return (parameterOf ?? passedAt) ? { kind: "unknown", parameterOf, passedAt } : UNKNOWN;
}

/** The result of a check that only the running program can make. */
export function outcomeOf(name: string, operands: readonly Value[]): Unknown {
  return { kind: "unknown", tests: [{ name, operands, holds: true }] };
}

/** Undefined where it is decided at run time. */
export function truthOf(value: Value): boolean | undefined {
  switch (value.kind) {
    case "none":
      return false;
    case "boolean":
    case "number":
      return Boolean(value.value);
    case "string":
      return value.text.value !== "";
    case "sequence":
      return value.items.length > 0 || (value.open ? undefined : false);
    case "dictionary":
      return value.entries.length > 0 || (value.open ? undefined : false);
    case "reference":
    case "unknown":
      return undefined;
    default:
      return true;
  }
}

/** What a loop over the value sees. Whatever is not known of it is one unknown item. */
export function itemsOf(value: Value): readonly Value[] {
  if (value.kind !== "sequence" && value.kind !== "dictionary") return [unknownFrom([value])];
  const items = value.kind === "sequence" ? value.items : value.entries.map(([key]) => key);
  return value.open ? [...items, UNKNOWN] : items;
}

/** Whether two values are equal, where that is known. */
export function areEqual(a: Value, b: Value): boolean | undefined {
  if (a.kind === "unknown" || b.kind === "unknown") return undefined;
  if (a === b) return true;
  if (a.kind === "reference" || b.kind === "reference") {
    return (a.kind === "reference" && b.kind === "reference" && a.name === b.name) || undefined;
  }
  if (a.kind === "string" && b.kind === "string") return a.text.value === b.text.value;
  if ("value" in a && "value" in b) return Number(a.value) === Number(b.value);
  if (a.kind === "none" || b.kind === "none") return a.kind === b.kind;
  return a.kind === b.kind || a.kind === "native" || b.kind === "native" ? undefined : false;
}

export function booleanOf(value: boolean): Value {
  return { kind: "boolean", value };
}

export function sequenceOf(items: Value[], open?: boolean): Sequence {
  return { kind: "sequence", items, open, mutable: true };
}

/** What the value's being true would mean. */
export function testsOf(value: Value): readonly Test[] {
  return (value.kind === "unknown" && value.tests) || [];
}

export function negated(tests: readonly Test[] = []): Test[] {
  return tests.map((test) => ({ ...test, holds: !test.holds }));
}
