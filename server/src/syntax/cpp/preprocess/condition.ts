import { integerValue } from "../lex/literals";
import { sourceOf, spell, type Token } from "../lex/token";
import { checkNesting, type ExpansionBudget } from "../limits";
import { Expander } from "./expander";
import { closingParenthesis } from "./macro";
import type { Binding, MacroLookup } from "./macro-table";

export interface ConditionResult {
  readonly holds: boolean;
  /** An undecided name that was taken as 0, where another value could change the result. */
  readonly assumes: string | undefined;
}

/** What a condition can ask. */
interface Surroundings extends MacroLookup {
  current(name: string): Binding | undefined;
  /** `written` has its quotes or angle brackets. */
  hasInclude(written: string): boolean;
}

/** The preprocessor computes in 64 bits, and one unsigned operand makes the operation unsigned. */
interface Value {
  readonly number: bigint;
  readonly unsigned: boolean;
  readonly assumes: string | undefined;
}

const PRECEDENCE = new Map(
  ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"].flatMap((level, index) =>
    level.split(" ").map((operator) => [operator, index + 1] as const),
  ),
);
const WORDS = new Map(Object.entries({ and: "&&", or: "||", not: "!", true: "1", false: "0" }));

/** Evaluates an `#if`. What cannot be parsed, such as a call of a macro from a missing header, counts as an unknown 0. */
export function evaluateCondition(
  tokens: readonly Token[],
  budget: ExpansionBudget,
  surroundings: Surroundings,
): ConditionResult {
  const expander = new Expander(sourceOf(tokens), surroundings, 0, budget);
  const expanded: Token[] = [];
  for (let token; (token = expander.next());) {
    // A macro may expand to `defined X`, whose operand must not expand either.
    expanded.push(token, ...(token.text === "defined" ? expander.unexpandedOperand() : []));
  }
  const value = new Parser(expanded, surroundings).conditional(0);
  return { holds: value.number !== 0n, assumes: value.assumes };
}

class Parser {
  private index = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly surroundings: Surroundings,
  ) {}

  conditional(depth: number): Value {
    const test = this.binary(1, depth);
    if (!this.accept("?")) return test;
    const whenTrue = this.conditional(depth + 1);
    this.accept(":");
    const whenFalse = this.conditional(depth + 1);
    const chosen = test.number ? whenTrue : whenFalse;
    return wrap(chosen.number, whenTrue.unsigned || whenFalse.unsigned, test.assumes ?? chosen.assumes);
  }

  private binary(level: number, depth: number): Value {
    let left = this.unary(depth);
    for (let own; (own = PRECEDENCE.get(this.peek()) ?? 0) >= level;) {
      const operator = this.take();
      left = apply(operator, left, this.binary(own + 1, depth));
    }
    return left;
  }

  private unary(depth: number): Value {
    checkNesting(depth);
    const text = this.take();
    if (text === "(") {
      const inner = this.conditional(depth + 1);
      this.accept(")");
      return inner;
    }
    if (text === "!" || text === "-" || text === "~" || text === "+") {
      const { number, unsigned, assumes } = this.unary(depth + 1);
      if (text === "!") return truth(!number, assumes);
      return wrap(text === "-" ? -number : text === "~" ? ~number : number, unsigned, assumes);
    }
    if (text === "defined") {
      const parenthesized = this.accept("(");
      const name = this.take();
      if (parenthesized) this.accept(")");
      const binding = this.surroundings.current(name);
      return truth(binding?.macro !== undefined || name === "__has_include", binding ? undefined : name);
    }
    const number = integerValue(text);
    if (number !== undefined) return wrap(number, /^\d.*u/i.test(text) || number >= 1n << 63n, undefined);
    const args = this.peek() === "(" ? spell(this.skipArguments()) : "";
    if (text === "__has_include" && this.surroundings.hasInclude(args)) return truth(true, undefined);
    return truth(false, this.surroundings.current(text) ? undefined : text);
  }

  private skipArguments(): readonly Token[] {
    const open = this.index;
    this.index = closingParenthesis(this.tokens, open) + 1;
    return this.tokens.slice(open + 1, this.index - 1);
  }

  private peek(): string {
    const text = this.tokens[this.index]?.text ?? "";
    return WORDS.get(text) ?? text;
  }

  private take(): string {
    const text = this.peek();
    this.index++;
    return text;
  }

  private accept(text: string): boolean {
    return this.peek() === text && this.take() === text;
  }
}

function apply(operator: string, left: Value, right: Value): Value {
  const assumes = left.assumes ?? right.assumes;
  if (operator === "&&" || operator === "||") {
    const decisive = operator === "||";
    const deciders = [left, right].filter((side) => (side.number !== 0n) === decisive);
    if (deciders.length === 0) return truth(!decisive, assumes);
    return truth(decisive, deciders.some((side) => side.assumes === undefined) ? undefined : deciders[0]?.assumes);
  }
  if (operator === "<<" || operator === ">>") {
    const distance = right.number > 64n ? 64n : right.number < -64n ? -64n : right.number;
    return wrap(operator === "<<" ? left.number << distance : left.number >> distance, left.unsigned, assumes);
  }
  const unsigned = left.unsigned || right.unsigned;
  const result = OPERATIONS[operator]?.(wrap(left.number, unsigned).number, wrap(right.number, unsigned).number) ?? 0n;
  return typeof result === "boolean" ? truth(result, assumes) : wrap(result, unsigned, assumes);
}

const OPERATIONS: Readonly<Record<string, (a: bigint, b: bigint) => bigint | boolean>> = {
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "&": (a, b) => a & b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b ? a / b : 0n),
  "%": (a, b) => (b ? a % b : 0n),
};

function wrap(number: bigint, unsigned: boolean, assumes?: string): Value {
  return { number: unsigned ? BigInt.asUintN(64, number) : BigInt.asIntN(64, number), unsigned, assumes };
}

function truth(holds: boolean, assumes: string | undefined): Value {
  return { number: holds ? 1n : 0n, unsigned: false, assumes };
}
