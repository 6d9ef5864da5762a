import { unique } from "../../../core/collections";
import { UserError } from "../../../core/errors";
import { nearest } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import type { Report } from "../../../core/report";
import { didYouMean, listed } from "../../../core/text/wording";
import { ALIAS_KEYS, ALL_KEYS, EXPLICIT, IMPLICIT, backendOf, currentKey, isAlias } from "../model/keys";
import { gatherFallbacks, isShipped, keySpaceIn } from "../model/op";
import { computeTable, type DispatchEntry } from "./table";

/** The rows that `torch._python_dispatcher.PythonDispatcher` prints. */
const DISPATCHER_ROWS = ["CPU", "XLA", "Lazy", "FPGA", "AutogradOther", "AutogradCPU", "AutogradXLA", "AutogradLazy"];

/** The only keys that it takes. */
export const DISPATCHER_KEYS: readonly string[] = [...DISPATCHER_ROWS, EXPLICIT, "Autograd", IMPLICIT];

export interface KeyRefusal {
  readonly kind: "repeated" | "composite-conflict" | "unsupported";
  /** Where the refused key stands in the list, and where the earlier one that it clashes with does. */
  readonly index: number;
  readonly rivalIndex?: number;
  readonly message: string;
}

/** Everything that `PythonDispatcher.register` refuses in one list of keys. It raises for the first. */
export function dispatcherRefusals(keys: readonly string[]): KeyRefusal[] {
  const unsupported = keys.flatMap((key, index): KeyRefusal[] => {
    const message = `PythonDispatcher does not take "${key}", only ${listed(DISPATCHER_KEYS)}.`;
    return DISPATCHER_KEYS.includes(key) ? [] : [{ kind: "unsupported", index, message }];
  });
  return [...clashes(keys), ...unsupported];
}

/** The table that kernels at these keys would give, laid out as PythonDispatcher's. Unlike it, this takes any key. */
export function whatIf(
  typedKeys: readonly string[],
  typedRows: readonly string[] | undefined,
  registry: Registry,
): Report {
  const keys = typedKeys.map(parseKey);
  const [clash] = clashes(keys);
  if (clash) throw new UserError(clash.message);
  const rows = typedRows?.map(parseRow) ?? unique([...DISPATCHER_ROWS, ...keys.flatMap(rowsOf)]);

  const fallbacks = gatherFallbacks(registry).filter(isShipped);
  const table = computeTable<{ key: string }>(
    keys.map((key) => ({ key })),
    fallbacks,
    keySpaceIn(registry),
  );
  const empty = rows.filter((row) => !table.has(row));
  return {
    title: "What-if table",
    sections: [
      {
        title: "Registered Kernels",
        rows: inEnumOrder(keys).map((key) => [isAlias(key) ? `${key}[alias]` : key, `fn_${key}`]),
      },
      {
        title: "Computed Dispatch Table",
        rows: rows.flatMap((row) => {
          const entry = table.get(row);
          return entry ? [[row, kernelName(entry), `[${entry.label}]`]] : [];
        }),
        notes: empty.length > 0 ? [`No entry for ${listed(empty)}.`] : [],
      },
    ],
  };
}

function rowsOf(key: string): string[] {
  if (isAlias(key)) return [];
  const autograd = `Autograd${key}`;
  return ALL_KEYS.has(autograd) ? [key, autograd] : [key];
}

function kernelName({ label, source }: DispatchEntry<{ key: string }>): string {
  if (label === "backend fallback") return "";
  return label === "ambiguous autogradother" ? "ambiguous_autogradother" : `fn_${source.key}`;
}

function clashes(keys: readonly string[]): KeyRefusal[] {
  const found: KeyRefusal[] = [];
  const firsts = new Map<string, number>();
  for (const [index, key] of keys.entries()) {
    const rivalIndex = firsts.get(key);
    const message = `${key} is repeated: PythonDispatcher does not allow a duplicate key to override a kernel.`;
    if (rivalIndex === undefined) firsts.set(key, index);
    else found.push({ kind: "repeated", index, rivalIndex, message });
  }
  const [implicit, explicit] = [firsts.get(IMPLICIT), firsts.get(EXPLICIT)];
  if (implicit !== undefined && explicit !== undefined) {
    found.push({
      kind: "composite-conflict",
      index: Math.max(implicit, explicit),
      rivalIndex: Math.min(implicit, explicit),
      message: `PythonDispatcher does not allow kernels for both ${IMPLICIT} and ${EXPLICIT}.`,
    });
  }
  return found;
}

function parseKey(typed: string): string {
  const key = currentKey(typed);
  if (key !== undefined) return key;
  const meant = nearest(typed, ALL_KEYS);
  throw new UserError(`"${typed}" is not a dispatch key.${didYouMean(meant)}`);
}

function parseRow(typed: string): string {
  const key = parseKey(typed);
  if (isAlias(key)) throw new UserError(`${key} is an alias key, and a table has rows only for runtime keys.`);
  return key;
}

/** PyTorch lists registrations in the order of `DispatchKey`: shared keys, those of one backend, then aliases. */
function inEnumOrder(keys: readonly string[]): string[] {
  const order = [...ALL_KEYS].filter((key) => keys.includes(key) && !isAlias(key));
  return [
    ...order.filter((key) => backendOf(key) === undefined),
    ...order.filter((key) => backendOf(key) !== undefined),
    ...ALIAS_KEYS.filter((key) => keys.includes(key)),
  ];
}
