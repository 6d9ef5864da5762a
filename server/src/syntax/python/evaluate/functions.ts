import type { Span } from "../../../core/span";
import type { Expression, ExpressionOf, ParameterSyntax } from "../parse/ast";
import { annotationValue, whyHidden } from "./annotations";
import { CallSite } from "./call";
import { keywordsOf } from "../values/containers";
import { stackOf } from "./flow";
import { FunctionBody } from "../modules/function-body";
import { definedName } from "../parse/names";
import { codeIn } from "../parse/lines";
import { type Range, type Statement } from "../parse/outline";
import type { Call } from "../reader";
import { Scope } from "./scope";
import {
  sequenceOf,
  unknownFrom,
  UNKNOWN,
  type PythonFunction,
  type Signature,
  type Value,
  type Written,
} from "../values/values";

const MAX_CALL_DEPTH = 40;

type Syntax = ExpressionOf<"function">;

/** The function that the current `def` statement, or a lambda in the current statement, makes. */
export function functionOf(source: Statement | Syntax, closure: Scope): PythonFunction {
  const { evaluation, module, cursor } = closure;
  const statement = "kind" in source ? undefined : source;
  const named = statement && definedName(module.text, statement);
  const span = module.span(named ?? source);
  const syntax = () => ("kind" in source ? source : syntaxOf(source, closure));
  const written = (expression: Expression | undefined, read = evaluation.evaluate): Written | undefined =>
    expression && {
      span: module.span(expression),
      text: module.slice(expression),
      value: () => closure.at(cursor, () => read(expression, closure)),
    };
  const annotation = (expression: Expression | undefined): Written | undefined => {
    const plain = written(expression, annotationValue);
    return plain && { ...plain, hidden: whyHidden(plain.text, module) };
  };
  const signature = (): Signature | undefined => {
    const { parameters, list, returns } = syntax() ?? {};
    return (
      parameters && {
        parameters: parameters.map((each) => ({
          name: each.name,
          kind: each.kind,
          nameSpan: module.span(each),
          annotation: annotation(each.annotation),
          default: written(each.default),
        })),
        span: list && module.span(list),
        returns: annotation(returns),
      }
    );
  };
  const registers = statement ? evaluation.relevanceOf(module).leadsOn(statement) : undefined;
  return {
    kind: "function",
    name: named?.name ?? "<lambda>",
    span,
    signature,
    body() {
      const written = statement ?? syntax()?.body;
      return written && new FunctionBody(module, written);
    },
    isNested: closure.options.owner?.keyword === "def",
    registers,
    call(call) {
      const found = registers === false && knowsNothing(call) ? undefined : syntax();
      const skipped = () => unknownFrom(call.positional.map(({ value }) => value));
      if (!found || !(call instanceof CallSite) || !mayEnter(source, span, call, closure)) return skipped();
      if (isPastBudget(call, registers)) {
        const hasName = call.positional.some(({ value }) => value.kind === "string");
        for (const { unparsedKey } of registers && hasName ? evaluation.api.readers : [])
          call.unread(unparsedKey, "this call takes too much work to follow");
        return skipped();
      }
      const hasArguments =
        call.positional.length + call.keywords.size > 0 || closure.options.call?.hasArguments === true;
      const isRepeat = statement !== undefined && !evaluation.enter(statement, call.at) && !hasArguments;
      const scope = new Scope(evaluation, module, {
        owner: statement,
        parent: closure,
        from: call.at,
        call: { span: call.span, callee: span, hasArguments },
        // A set-up function that is called twice keeps a flag or a cache, which is not followed.
        muted: isRepeat,
      });
      bindArguments(found.parameters, call, scope, (each) => written(each.default)?.value());
      if (registers && hasArguments) evaluation.output.noteCall(span, call.span);
      const { body } = found;
      return body ? scope.at(cursor, () => evaluation.evaluate(body, scope)) : evaluation.runBody(scope);
    },
  };
}

export function syntaxOf(definition: Statement, { module }: Scope): Syntax | undefined {
  const syntax = module.syntax(definition);
  return syntax?.kind === "function" ? syntax : undefined;
}

/** A plain function that is given only unknown values is not worth following. */
function knowsNothing({ positional, keywords }: Call): boolean {
  const given = [...positional, ...keywords.values()];
  return given.length > 0 && given.every(({ value }) => value.kind === "unknown");
}

/** Recursion is not followed far, and calling a generator runs nothing yet. */
function mayEnter(source: Range, callee: Span, call: CallSite, { module }: Scope): boolean {
  const isRunning = ({ scope }: { scope: Scope }) =>
    scope.module === module && scope.options.call?.callee.start === callee.start;
  const calls = stackOf(call.at).filter(({ scope }) => scope.options.call);
  if (calls.filter(isRunning).length > 1) return false;
  return !module.slice(source).includes("yield") || !/\byield\b/.test(codeIn(module.text, source));
}

function isPastBudget(call: CallSite, registers: boolean | undefined): boolean {
  const depth = stackOf(call.at).filter(({ scope }) => scope.options.call).length;
  return depth >= MAX_CALL_DEPTH || (depth > 0 && call.at.scope.evaluation.isFruitless(registers === true));
}

function bindArguments(
  parameters: readonly ParameterSyntax[],
  call: CallSite,
  scope: Scope,
  defaultOf: (parameter: ParameterSyntax) => Value | undefined,
): void {
  for (const [index, parameter] of parameters.entries()) {
    const { name, kind } = parameter;
    if (kind === "*") {
      const rest = call.positional.slice(index).map(({ value }) => value);
      scope.given.set(name, call.more ?? sequenceOf(rest));
    } else if (kind === "**") {
      const keywords = new Map([...call.keywords].filter(([key]) => !parameters.some((other) => other.name === key)));
      scope.given.set(name, call.more ?? keywordsOf({ keywords, span: call.span }));
    } else {
      const argument = call.argument(kind === "keyword-only" ? undefined : index, name);
      const value = argument?.value ?? defaultOf(parameter) ?? UNKNOWN;
      scope.given.set(
        name,
        argument && value.kind === "unknown" ? { ...value, passedAt: value.passedAt ?? call.span } : value,
      );
    }
  }
}
