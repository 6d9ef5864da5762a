import type { Span } from "../../../core/span";
import type { Argument, Call } from "../../../syntax/python/reader";
import { callable, UNKNOWN, type Native, type Parameter, type Value } from "../../../syntax/python/values/values";
import type { Arity } from "../model/exports";
import type { Descriptors } from "../model/facts";

/** What `parse_args` leaves on a function. */
class ParsedArguments implements Native {
  readonly kind = "native";
  constructor(readonly descriptors: Descriptors | undefined) {}
}

export function parseArgs(call: Call): Value {
  const { positional, span } = call;
  const last = positional.at(-1)?.span;
  const isWrittenOut = last !== undefined && /^["']/.test(call.text(last));
  const isCounted =
    call.argument(positional.length) === undefined && positional.every(({ value }) => value.kind === "string");
  const mark = new ParsedArguments(
    isCounted ? { count: positional.length, span, last: isWrittenOut ? last : undefined } : undefined,
  );
  return callable((apply) => {
    const fn = apply.argument(0, "fn")?.value ?? UNKNOWN;
    return fn.kind === "function" ? { ...fn, decorated: false, marks: [...(fn.marks ?? []), mark] } : fn;
  });
}

/** It hands on as many arguments as it gets. */
export function quantizedArgs(): Value {
  return callable((apply) => apply.argument(0, "fn")?.value ?? UNKNOWN);
}

/** Undefined behind an unknown decorator, which may hand `parse_args` fewer arguments than the node has. */
export function descriptorsOf(fn: Value): Descriptors | undefined {
  if (fn.kind !== "function" || fn.decorated) return undefined;
  return fn.marks?.findLast((mark) => mark instanceof ParsedArguments)?.descriptors;
}

export function arityOfSymbolic(fn: Value): Arity | undefined {
  const signature = fn.kind === "function" && !fn.decorated ? fn.signature() : undefined;
  return fn.kind === "function" && signature ? arityOf(signature.parameters, fn.span, 1) : undefined;
}

/** Without the `leading` parameters. The exporter gives `_outputs` by keyword. */
export function arityOf(
  parameters: readonly (Pick<Parameter, "name" | "kind"> & { readonly default?: unknown })[],
  nameSpan: Span,
  leading: number,
): Arity {
  const positional = parameters.filter(
    ({ kind, name }) => (kind === "ordinary" || kind === "positional-only") && name !== "_outputs",
  );
  const least = Math.max(0, positional.filter((each) => !each.default).length - leading);
  return {
    least,
    most: parameters.some(({ kind }) => kind === "*") ? undefined : positional.length - leading,
    nameSpan,
  };
}

/** A name to show for the function that is registered. One that a factory made goes by the factory's. */
export function functionName(call: Call, { value, span }: Argument): string {
  const [, name, opening] = /^(?:\w+\.)*(\w+)\s*(\()?/.exec(call.text(span)) ?? [];
  if (opening && name && !["parse_args", "partial", "lambda"].includes(name)) return name;
  if (value.kind === "function") return value.name;
  if (value.kind === "reference") return value.name.slice(value.name.lastIndexOf(".") + 1);
  return name ?? "a function";
}
