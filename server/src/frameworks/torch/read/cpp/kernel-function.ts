import { spanOf, textOf } from "../../../../syntax/cpp/parse/code";
import { nameOf, parseExpression, unchain, type Expression } from "../../../../syntax/cpp/parse/expression";
import { lookUpLocal } from "../../../../syntax/cpp/names/look-up";
import type { TorchKernel } from "../../model/facts";
import { lookUpKernel, signatureOf } from "./signatures";

export interface CppKernelFunction {
  readonly details: Pick<
    TorchKernel,
    "kernel" | "kernelSpan" | "isPrototype" | "fallthrough" | "signature" | "boxedSignature"
  >;
  /** The first argument of a `torch::dispatch` around it. */
  readonly key?: Expression;
  /** The function's name, inside all wrappers. */
  readonly name?: Expression;
}

const LONGEST_NAME = 80;
const MOST_WRAPPERS = 20;

/** Calls that make a kernel of their one argument and keep its C++ type. */
const UNBOXED = /^(TORCH_FN|CppFunction|makeFromUnboxedFunction|move)$/;
/** Calls after which PyTorch no longer checks the function's own type. */
const RETYPED = /^(static_cast|makeFromBoxedFunction)$/;

/** Takes the wrappers off what is passed to `def`, `impl` or `fallback`. */
export function readKernelFunction(expression: Expression, checked: boolean, depth = 0): CppKernelFunction {
  const inner = (part: Expression, stillChecked = checked) => readKernelFunction(part, stillChecked, depth + 1);
  const unknown = () => ({ details: { kernel: shortText(expression) } });
  if (depth > MOST_WRAPPERS) return unknown();
  switch (expression.kind) {
    case "unary":
      return inner(expression.operand);
    case "lambda": {
      const signature = checked ? signatureOf([expression.signature]) : undefined;
      return { details: { kernel: "lambda", kernelSpan: spanOf(expression), signature } };
    }
    case "name": {
      const held = expression.path.length === 1 ? heldKernel(expression) : undefined;
      if (held) return inner(held);
      const isPlain = checked && expression.typeArguments.length === 0;
      return {
        details: { kernel: shortText(expression), ...lookUpKernel(expression.path, expression, isPlain) },
        name: expression,
      };
    }
    case "call": {
      const name = nameOf(expression) ?? "";
      const [first, second] = expression.args;
      const [typeArgument] = expression.callee.kind === "name" ? expression.callee.typeArguments : [];
      if (name === "makeFallthrough") return { details: { kernel: "fallthrough", fallthrough: true } };
      if (name === "dispatch" && first && second) return { ...inner(second), key: first };
      if (first && UNBOXED.test(name)) return inner(first);
      const wrapped = first ?? (typeArgument && parseExpression(typeArgument));
      if (wrapped && name === "TORCH_BOX") {
        const { signature, ...details } = inner(wrapped, true).details;
        return { details: { ...details, boxedSignature: signature } };
      }
      if (wrapped && RETYPED.test(name)) return inner(wrapped, false);
      const { head } = unchain(expression);
      return head === expression ? unknown() : inner(head, false);
    }
    default:
      return unknown();
  }
}

/** What a local variable was set to, which may bring a key of its own. */
function heldKernel(name: Expression & { kind: "name" }): Expression | undefined {
  const variable = lookUpLocal(name.path[0] ?? "", name)?.[0];
  const value =
    variable?.kind === "variable" && variable.initializer ? parseExpression(variable.initializer) : undefined;
  return value?.kind === "call" ? value : undefined;
}

function shortText({ code, from, to }: Expression): string {
  const text = textOf(code.range(from, Math.min(to, from + LONGEST_NAME))).replace(/^::|(?<=::|<) | (?=::)/g, "");
  return text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text;
}
