import { groupBy, unique } from "../../../core/collections";
import type { Fact } from "../../../core/fact";
import { spanKey } from "../../../core/span";
import { listed } from "../../../core/text/wording";
import { showValues } from "../model/constraints";
import type { Constraint, MacroRegistration } from "../model/facts";

export type NonEmpty<T> = readonly [T, ...T[]];

/** A fault that one macro use repeats is reported once. */
export function byUse<T>(items: readonly T[], factOf: (item: T) => Fact): NonEmpty<T>[] {
  return [...groupBy(items, (item) => spanKey(factOf(item).span)).values()] as unknown as NonEmpty<T>[];
}

/** `TF_CALL_NUMBER_TYPES → REGISTER_CPU`, or nothing for a registration that is written out. */
export function macroPath({ via = [] }: MacroRegistration): string {
  return via.join(" → ");
}

interface Constrained {
  readonly kernel: MacroRegistration;
  readonly constraints: readonly Constraint[];
}

/** `T = half and bfloat16`. */
export function typesOf(items: readonly Constrained[]): string {
  const byAttr = groupBy(
    items.flatMap(({ constraints }) => constraints),
    ({ attr }) => attr,
  );
  const types = [...byAttr].map(([attr, each]) => `${attr} = ${someOf(unique(each.flatMap(showValues)))}`);
  return types.join(" with ") || "every call";
}

/** Sentences to append that name the macros behind the kernels, with the types of each path where there are several. */
export function originsOf(items: readonly Constrained[]): string {
  const byPath = [...groupBy(items, ({ kernel }) => macroPath(kernel))];
  const subject = (same: readonly Constrained[]) =>
    byPath.length > 1 ? `The kernel for ${typesOf(same)}` : "This registration";
  return byPath.map(([path, same]) => path && ` ${subject(same)} is from ${path}.`).join("");
}

const MAX_LISTED = 32;

/** Every dtype fits; thousands of strings or numbers do not. */
export function someOf(words: readonly string[], conjunction: "and" | "or" = "and"): string {
  const rest = words.length - MAX_LISTED;
  return listed(rest > 0 ? [...words.slice(0, MAX_LISTED), `${rest} more`] : words, conjunction);
}
