import type { PythonModule } from "../modules/module";
import type { Expression, ExpressionOf } from "../parse/ast";
import type { CallArguments, Literal } from "./use";

export function argumentsOf({ items, end }: ExpressionOf<"call">): CallArguments {
  const star = items.findIndex(({ spread }) => spread === "*");
  const positional = items.slice(0, star < 0 ? undefined : star).filter((item) => !item.keyword && !item.spread);
  const keywords = items.flatMap(({ keyword, value }) => (keyword ? [[keyword, literalOf(value)] as const] : []));
  return {
    end,
    positional: positional.map(({ value }) => literalOf(value)),
    keywords: keywords.length > 0 ? keywords : undefined,
    hasStarArgs: star >= 0 || undefined,
    hasStarKeywords: items.some(({ spread }) => spread === "**") || undefined,
  };
}

/** Undefined where the last argument stands in parentheses, which its range leaves out. */
export function lastArgumentEnd({ items, end }: ExpressionOf<"call">, { text }: PythonModule): number | undefined {
  const last = items.at(-1)?.value.end;
  return last !== undefined && /^(?:[\s,]|#.*(?!.))*\)$/.test(text.slice(last, end)) ? last : undefined;
}

function literalOf(expression: Expression): Literal {
  switch (expression.kind) {
    case "constant": {
      const { value } = expression;
      if (value.kind === "number") return value.float ? "float" : "int";
      return value.kind === "none" ? "None" : value.kind === "boolean" ? "bool" : "?";
    }
    case "string":
      // PyTorch takes an empty string for an empty list.
      return expression.parts.some((part) => "kind" in part || part.value !== "") ? "str" : "?";
    case "operation": {
      const [operand, second] = expression.operands;
      const type = expression.operator === "-" && operand && !second ? literalOf(operand) : "?";
      return type === "int" || type === "float" ? type : "?";
    }
    case "sequence":
      return expression.isSet ? "?" : expression.items.map(({ value, spread }) => (spread ? "?" : literalOf(value)));
    default:
      return "?";
  }
}
