import { editableSpan } from "../../../core/text/source-string";
import type { PythonModule } from "../modules/module";
import type { Expression } from "../parse/ast";
import { boundName } from "../parse/imports";
import { BUILT_IN_NAMES } from "../values/builtins";
import { UNKNOWN, type Value, type Written } from "../values/values";
import type { Scope } from "./scope";

/** The strings in an annotation are evaluated as code. */
export function annotationValue(expression: Expression, scope: Scope): Value {
  const { evaluation, module } = scope;
  const unquoted = (value: Value): Value => {
    if (value.kind === "generic" && !value.base.endsWith(".Literal")) {
      return { ...value, items: value.items.map((item) => evaluation.deeper(() => unquoted(item))) };
    }
    if (value.kind !== "string") return value;
    const span = editableSpan(value.text);
    const inner = span?.file === module.file ? module.parseExpression(span) : undefined;
    const meant = inner && evaluation.evaluate(inner, scope);
    return meant && meant.kind !== "string" ? unquoted(meant) : UNKNOWN;
  };
  return unquoted(evaluation.evaluate(expression, scope));
}

export function whyHidden(annotation: string, module: PythonModule): Written["hidden"] {
  if (/\b(Optional|Union|List)\[\s*["']/.test(annotation) && !/^["']/.test(annotation)) return "forward reference";
  for (const [name] of annotation.matchAll(/(?<![\w.])[A-Za-z_]\w*/g)) {
    const [binder, second] = module.names(undefined).binders.get(name) ?? [];
    if (!binder || second || BUILT_IN_NAMES.has(name)) continue;
    if (binder.keyword === "" && /^type\s+\w/.test(module.slice(binder.head))) return "type statement";
    const isForCheckers = binder.parent && /^if\s+(\w+\.)?TYPE_CHECKING$/.test(module.slice(binder.parent.head));
    if (
      isForCheckers &&
      !module.hasStarImport() &&
      module.imports.filter((each) => boundName(each) === name).length === 1
    )
      return "type checking";
  }
  return undefined;
}
