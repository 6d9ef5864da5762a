import type { SourceString } from "../../../core/text/source-string";
import type { Range } from "./outline";
import type { Parameter, Value } from "../values/values";

/** The parts of Python's syntax that the evaluator follows. The headers of `for`, `with` and `def` use them too. */
export type Expression = Range &
  (
    | { readonly kind: "name"; readonly name: string }
    | { readonly kind: "constant"; readonly value: Value }
    | { readonly kind: "string"; readonly parts: readonly (SourceString | Expression)[] }
    | { readonly kind: "attribute"; readonly object: Expression; readonly name: string }
    | { readonly kind: "subscript"; readonly object: Expression; readonly items: readonly Expression[] }
    | { readonly kind: "slice"; readonly from?: Expression; readonly to?: Expression }
    | { readonly kind: "call"; readonly callee: Expression; readonly items: readonly Item[] }
    | {
        readonly kind: "sequence";
        readonly items: readonly Item[];
        readonly mutable: boolean;
        readonly isSet?: boolean;
      }
    | { readonly kind: "dictionary"; readonly entries: readonly Entry[] }
    | ({ readonly kind: "comprehension"; readonly clauses: readonly Clause[]; readonly isSet: boolean } & Entry)
    | { readonly kind: "operation"; readonly operator: string; readonly operands: readonly Expression[] }
    | { readonly kind: "assignment"; readonly targets: readonly Expression[]; readonly value: Expression }
    | FunctionSyntax
    | { readonly kind: "other"; readonly parts: readonly Expression[] }
  );

export type ExpressionOf<Kind> = Extract<Expression, { kind: Kind }>;

/** An argument, or an element of a list. */
export interface Item {
  readonly value: Expression;
  readonly keyword?: string;
  readonly spread?: "*" | "**";
}

/** Without a key, `**value` in a dictionary, or the element of a list comprehension. */
export interface Entry {
  readonly key?: Expression;
  readonly value: Expression;
}

/** `for target in value`, or `if value`. */
export interface Clause {
  readonly target?: Expression;
  readonly value: Expression;
}

interface FunctionSyntax {
  readonly kind: "function";
  readonly parameters: readonly ParameterSyntax[];
  /** Between the parentheses of a `def`, or between `lambda ` and its colon. */
  readonly list?: Range;
  readonly returns?: Expression;
  /** A lambda's. */
  readonly body?: Expression;
}

export interface ParameterSyntax extends Range, Pick<Parameter, "name" | "kind"> {
  readonly annotation?: Expression;
  readonly default?: Expression;
}
