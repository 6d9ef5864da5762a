import { macroName, type MacroName } from "./bindings";
import { Expander } from "./expander";
import { checkNesting } from "../limits";
import { integerValue } from "../lex/literals";
import { closingParenthesis, type Macro } from "./macro";
import type { MacroTable } from "./macro-table";
import { copyOf, spell, type Token } from "../lex/token";

export interface Verdict {
  readonly holds: boolean;
  /** An undecided name that was taken as 0, where another value could change the result. */
  readonly assumes: string | undefined;
}

/** A verdict with the names that it asked for. Null is a name that is decided to be no macro. */
export interface RememberedVerdict {
  readonly inputs: readonly { readonly name: MacroName; readonly meaning: Macro | null | undefined }[];
  readonly verdict: Verdict;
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
  macros: MacroTable,
  hasInclude: (path: string) => boolean,
): Verdict {
  const expander = new Expander(copiesOf(tokens), macros, macros.now);
  const expanded: Token[] = [];
  for (let token; (token = expander.next());) {
    // A macro may expand to `defined X`, whose operand must not expand either.
    expanded.push(token, ...(token.text === "defined" ? expander.unexpandedOperand() : []));
  }
  const value = new Parser(expanded, macros, hasInclude).conditional(0);
  return { holds: value.number !== 0n, assumes: value.assumes };
}

/** The tokens are cached for all units, and expanding marks them. */
function copiesOf(tokens: readonly Token[]) {
  let index = 0;
  return {
    next() {
      const token = tokens[index++];
      return token && copyOf(token);
    },
  };
}

class Parser {
  private index = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly macros: MacroTable,
    private readonly hasInclude: (path: string) => boolean,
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
      const binding = this.macros.current(macroName(name));
      return truth(binding?.macro !== undefined || name === "__has_include", binding ? undefined : name);
    }
    const number = integerValue(text);
    if (number !== undefined) return wrap(number, /^\d.*u/i.test(text) || number >= 1n << 63n, undefined);
    const args = this.peek() === "(" ? spell(this.skipArguments()) : "";
    if (text === "__has_include" && this.hasInclude(args.slice(1, -1))) return truth(true, undefined);
    return truth(false, this.macros.current(macroName(text)) ? undefined : text);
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
