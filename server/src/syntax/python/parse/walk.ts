import type { Expression } from "./ast";

/** The expressions directly inside one, in the order of the text as far as that matters. */
export function partsOf(expression: Expression): readonly Expression[] {
  const present = (parts: readonly (Expression | undefined)[]) => parts.filter((part) => part !== undefined);
  switch (expression.kind) {
    case "name":
    case "constant":
      return [];
    case "string":
      return expression.parts.filter((part) => "kind" in part);
    case "attribute":
      return [expression.object];
    case "subscript":
      return [expression.object, ...expression.items];
    case "slice":
      return present([expression.from, expression.to]);
    case "call":
      return [expression.callee, ...expression.items.map(({ value }) => value)];
    case "sequence":
      return expression.items.map(({ value }) => value);
    case "dictionary":
      return present(expression.entries.flatMap(({ key, value }) => [key, value]));
    case "comprehension":
      return present([expression.key, expression.value, ...expression.clauses.map(({ value }) => value)]);
    case "operation":
      return expression.operands;
    case "assignment":
      return [...expression.targets, expression.value];
    case "function":
      return present([...expression.parameters.map((parameter) => parameter.default), expression.body]);
    case "other":
      return expression.parts;
  }
}

/** The names that a lambda or comprehension binds for the expressions in it. */
export function namesBoundIn(expression: Expression): readonly string[] {
  if (expression.kind === "function") return expression.body ? expression.parameters.map(({ name }) => name) : [];
  if (expression.kind !== "comprehension") return [];
  const namesIn = (target: Expression): string[] =>
    target.kind === "name" ? [target.name] : partsOf(target).flatMap(namesIn);
  return expression.clauses.flatMap(({ target }) => (target ? namesIn(target) : []));
}

/** `a.b.c` for a name with attributes, and undefined for any other expression. */
export function dottedName(expression: Expression): string | undefined {
  if (expression.kind === "name") return expression.name;
  if (expression.kind !== "attribute") return undefined;
  const object = dottedName(expression.object);
  return object && `${object}.${expression.name}`;
}
