import type { Argument, Call } from "../../../syntax/python/reader";
import { callable, UNKNOWN, type Native, type Value } from "../../../syntax/python/values/values";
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

/** A name to show for the function that is registered. One that a factory made goes by the factory's. */
export function functionName(call: Call, { value, span }: Argument): string {
  const [, name, opening] = /^(?:\w+\.)*(\w+)\s*(\()?/.exec(call.text(span)) ?? [];
  if (opening && name && !["parse_args", "partial", "lambda"].includes(name)) return name;
  if (value.kind === "function") return value.name;
  if (value.kind === "reference") return value.name.slice(value.name.lastIndexOf(".") + 1);
  return name ?? "a function";
}
