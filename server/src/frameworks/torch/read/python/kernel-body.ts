// What the text of a Python kernel, fake or backward formula says of its results and of what it does to its arguments.
import type { FunctionBody } from "../../../../syntax/python/modules/function-body";
import type { Expression, ExpressionOf } from "../../../../syntax/python/parse/ast";
import { dottedName } from "../../../../syntax/python/parse/walk";
import type { PythonFunction } from "../../../../syntax/python/values/values";
import type { ArgumentWrite, FunctionResult, ResultShape } from "./facts";

const FACTORY =
  /^torch\.((empty|zeros|ones|full|rand|randn)(_like)?|empty_strided|arange|tensor|cat|stack|from_numpy|matmul)$/;
const TENSOR_METHOD = /^(new_(empty|zeros|ones|full|empty_strided)|clone|contiguous)$/;
/** Methods whose result always shares its storage with the tensor. `reshape` and `contiguous` only may. */
const VIEW_METHOD =
  /^(view|view_as|t|transpose|permute|squeeze|unsqueeze|expand|expand_as|narrow|select|detach|diagonal)$/;
const VIEW_ATTRIBUTE = /^(T|mT|data)$/;
const IN_PLACE = /^(?!(requires_grad|share_memory|detach|rename)_$)[a-z]\w*[a-z\d]_$/;
/** These change a tensor's shape and not its data, so on a view they leave the viewed tensor as it is. */
const RESHAPES = /^(squeeze|unsqueeze|t|transpose|swapaxes|swapdims|as_strided|resize|resize_as|set)_$/;
const MAY_WRITE = /\w_\(|\]\s*\S{0,2}=[^=]|[-+*/%&|^]=|\bout\s*=/;
const MOST_VARIABLES = 4;

export function resultsOf(given: PythonFunction): FunctionResult[] {
  const body = given.body();
  if (!body) return [];
  const reading = new BodyReading(given, body);
  return body.returns().map(({ span, value }) => {
    const items = value?.kind === "sequence" ? value.items.map((item) => item.value) : value ? [value] : [];
    return {
      span,
      shape: value && reading.shapeOf(value, 0),
      aliases: items.flatMap((item) => reading.viewedArgument(item) ?? []),
    };
  });
}

export function writesOf(given: PythonFunction): ArgumentWrite[] {
  const body = given.body();
  if (!body) return [];
  const reading = new BodyReading(given, body);
  const writes = body.expressions(MAY_WRITE).flatMap((expression) =>
    targetsOf(expression, body, reading).flatMap((target) => {
      const parameter = reading.viewedArgument(target);
      return parameter === undefined ? [] : [{ parameter, span: body.span(expression) }];
    }),
  );
  const restored = new Set(writes.filter((write) => isRestoring(write, body)).map(({ parameter }) => parameter));
  return writes.filter(({ parameter }) => !restored.has(parameter));
}

/** Whether a write puts back what was saved earlier, as `x[i] = saved` does after `saved = x[i].clone()`. */
function isRestoring({ span }: ArgumentWrite, body: FunctionBody): boolean {
  const source = /(?:=\s*|\.copy_\()(\w+)\)?$/.exec(body.text(span))?.[1];
  const target = /^\w*/.exec(body.text(span))?.[0] ?? "";
  const saving = new RegExp(String.raw`^${source}\s*=\s*${target}(\[.*\])?\.clone\(\)$`);
  return source !== undefined && body.expressions(saving).length > 0;
}

/** The tensors that an expression or assignment writes to, if they are tensors. */
function targetsOf(expression: Expression, body: FunctionBody, reading: BodyReading): Expression[] {
  if (expression.kind === "assignment") {
    const isAugmented = expression.value.start === expression.start;
    return expression.targets.flatMap((target) =>
      target.kind === "subscript" ? [target.object] : isAugmented && target.kind === "name" ? [target] : [],
    );
  }
  if (expression.kind !== "call") return [];
  const { callee, items } = expression;
  if (callee.kind !== "attribute") return [];
  if (!/^torch\.\w+$/.test(body.text(callee))) {
    const isWrite = IN_PLACE.test(callee.name) && (!RESHAPES.test(callee.name) || reading.isParameter(callee.object));
    return isWrite ? [callee.object] : [];
  }
  if (IN_PLACE.test(callee.name)) return items[0] && !items[0].keyword ? [items[0].value] : [];
  const out = items.find(({ keyword }) => keyword === "out")?.value;
  return out?.kind === "sequence" ? out.items.map(({ value }) => value) : out ? [out] : [];
}

class BodyReading {
  private readonly parameters: ReadonlySet<string>;

  constructor(
    given: PythonFunction,
    private readonly body: FunctionBody,
  ) {
    const named = given.signature()?.parameters.filter(({ kind }) => !kind.startsWith("*"));
    this.parameters = new Set(named?.map(({ name }) => name));
  }

  isParameter(expression: Expression): boolean {
    return expression.kind === "name" && this.parameters.has(expression.name);
  }

  /** The parameter whose argument the expression is, or is a view of. */
  viewedArgument(expression: Expression, depth = 0): string | undefined {
    switch (expression.kind) {
      case "name": {
        const { name, start } = expression;
        if (this.parameters.has(name)) return this.body.holdsArgument(name, start) ? name : undefined;
        const value = depth < MOST_VARIABLES ? this.body.valueOf(name) : undefined;
        return value && this.viewedArgument(value, depth + 1);
      }
      case "attribute":
        return VIEW_ATTRIBUTE.test(expression.name) ? this.viewedArgument(expression.object, depth) : undefined;
      case "subscript":
        return expression.items.every(isBasicIndex) ? this.viewedArgument(expression.object, depth) : undefined;
      case "call": {
        const { callee } = expression;
        const keepsStorage =
          callee.kind === "attribute" && (VIEW_METHOD.test(callee.name) || IN_PLACE.test(callee.name));
        return keepsStorage ? this.viewedArgument(callee.object, depth) : undefined;
      }
      default:
        return undefined;
    }
  }

  shapeOf(expression: Expression, depth: number): ResultShape | undefined {
    switch (expression.kind) {
      case "constant":
        return expression.value.kind === "none" ? { kind: "none" } : undefined;
      case "sequence":
        return sequenceShape(expression);
      case "call":
        return makesTensor(expression) ? { kind: "tensor" } : undefined;
      case "name":
        return this.shapeOfVariable(expression, depth);
      case "operation": {
        const operands = /^[-+*/@]$/.test(expression.operator) ? expression.operands : [];
        const shapes = operands.map((operand) => this.shapeOf(operand, depth));
        return shapes.find((shape) => shape?.kind === "tensor") ?? shapes.find((shape) => shape?.kind === "like");
      }
      default:
        return undefined;
    }
  }

  private shapeOfVariable({ name, start }: ExpressionOf<"name">, depth: number): ResultShape | undefined {
    if (this.parameters.has(name))
      return this.body.holdsArgument(name, start) ? { kind: "like", parameter: name } : undefined;
    const value = depth < MOST_VARIABLES ? this.body.valueOf(name) : undefined;
    const shape = value && this.shapeOf(value, depth + 1);
    // A list may have grown since.
    return shape?.kind === "list" ? undefined : shape;
  }
}

function sequenceShape({ items, mutable, isSet }: ExpressionOf<"sequence">): ResultShape | undefined {
  if (isSet || items.some(({ spread }) => spread)) return undefined;
  const lastValue = items.findLastIndex(({ value }) => value.kind !== "constant" || value.value.kind !== "none");
  return { kind: mutable ? "list" : "tuple", length: items.length, trailingNones: items.length - 1 - lastValue };
}

function makesTensor({ callee }: ExpressionOf<"call">): boolean {
  return FACTORY.test(dottedName(callee) ?? "") || (callee.kind === "attribute" && TENSOR_METHOD.test(callee.name));
}

/** Indexing by a tensor or a list makes a copy, so only what is surely a slice, a number, `None` or `...` counts. */
function isBasicIndex(index: Expression): boolean {
  if (index.kind === "operation") return index.operator === "-" && index.operands.every(isBasicIndex);
  return index.kind === "slice" || (index.kind === "constant" && index.value.kind !== "boolean");
}
