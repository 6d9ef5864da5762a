import { uniqueBy } from "../../../core/collections";
import { UserError } from "../../../core/errors";

/** One line of a selection. The class is `""` for an op that is kept with no kernel. */
export interface Pair {
  readonly op: string;
  readonly className: string;
}

/** The default of `--default_ops`: what any session needs. */
export const DEFAULT_OPS = "NoOp:NoOp,_Recv:RecvOp,_Send:SendOp";

/** As `--default_ops`, makes a header that keeps everything. */
export const ALL_OPS = "all";

/** The header compares class names with their spaces removed. */
export function squeezed(name: string): string {
  return name.replaceAll(" ", "");
}

/** By code point, as Python and a C++ comparison of UTF-8 both sort. */
export function compareNames(a: string, b: string): number {
  return a === b ? 0 : Buffer.compare(Buffer.from(a), Buffer.from(b));
}

export function comparePairs(a: Pair, b: Pair): number {
  return compareNames(a.op, b.op) || compareNames(a.className, b.className);
}

export function sortedPairs(pairs: Iterable<Pair>): Pair[] {
  return uniqueBy(pairs, formatPair).sort(comparePairs);
}

/** The same for two pairs that keep the same kernel. */
export function meaningOf({ op, className }: Pair): string {
  return formatPair({ op, className: squeezed(className) });
}

export function formatPair({ op, className }: Pair): string {
  return `[${JSON.stringify(op)}, ${JSON.stringify(className)}]`;
}

export function formatOpsList(pairs: readonly Pair[]): string {
  return pairs.length === 0 ? "[]\n" : `[\n${pairs.map((pair) => `  ${formatPair(pair)}`).join(",\n")}\n]\n`;
}

/** Reads `Op:Class,Op:Class`. Unlike in TensorFlow's tool, a class may hold `::` and commas. */
export function parseDefaultOps(text: string): Pair[] {
  if (text === ALL_OPS) return [];
  return splitAtOuterCommas(text)
    .filter((item) => item.trim() !== "")
    .map((item) => {
      const [, op, className] = /^\s*([^\s:]+)\s*:(.*)$/s.exec(item) ?? [];
      if (op !== undefined && className !== undefined) return { op, className: className.trim() };
      throw new UserError(`--default_ops takes Op:KernelClass pairs or "all", not ${JSON.stringify(item)}.`);
    });
}

function splitAtOuterCommas(text: string): string[] {
  const items: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of text.matchAll(/[,<>()]/g)) {
    if ("<(".includes(mark)) depth++;
    // The > of `Package>Op` closes nothing.
    else if (mark !== ",") depth = Math.max(0, depth - 1);
    else if (depth === 0) {
      items.push(text.slice(start, index));
      start = index + 1;
    }
  }
  if (depth > 0) throw new UserError(`--default_ops has an unclosed bracket in ${JSON.stringify(text.slice(start))}.`);
  return [...items, text.slice(start)];
}
