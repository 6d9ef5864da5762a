import { isBuiltIn } from "../../../core/fact";
import type { CallKeys } from "./call-keys";
import type { Fallback } from "../model/facts";
import type { Dispatch, KernelOrFallback } from "./dispatch";
import type { DispatchEntry, DispatchTable } from "./table";

/** What happens at one key of a call. */
export interface DispatchStep {
  readonly key: string;
  readonly entry?: DispatchEntry<KernelOrFallback>;
  /**
   * - `falls through`: the key is skipped.
   * - `passes on`: a layer above the backend runs, and is expected to call the op again without its key.
   * - `runs`: the call ends in this entry.
   * - `missing`: the row is empty, which raises.
   * - `assumed`: the row is empty only because PyTorch's own fallbacks are not known.
   */
  readonly outcome: "falls through" | "passes on" | "runs" | "missing" | "assumed";
  /** Where the entry is a fallback of the files: it, and any that another path through the code registers instead. */
  readonly fallbacks?: readonly Fallback[];
  /** The entry stands above the backend, and is taken to run only because nothing lies below it. */
  readonly servesWhole?: boolean;
}

/** What a table does not show where there is no catalog. */
interface TableGaps {
  /** The op gets a BackendSelect kernel from PyTorch's build. */
  readonly isFactory?: boolean;
  readonly knowsFallbacks?: boolean;
}

/** The keys that a call visits, highest first. The last step ends it. */
export function walkKeys(
  table: DispatchTable<KernelOrFallback>,
  call: CallKeys,
  { isFactory = false, knowsFallbacks = true }: TableGaps = {},
): DispatchStep[] {
  const steps: DispatchStep[] = [];
  let hasBackend = call.hasTensor;
  let isBelowAutograd = false;
  for (const key of call.layers) {
    const isAutograd = key.startsWith("Autograd");
    if (isAutograd && isBelowAutograd) continue;
    const entry = table.get(key);
    const outcome = entry ? layerOutcome(entry) : knowsFallbacks ? "missing" : "assumed";
    steps.push({ key, entry, outcome });
    if (outcome === "runs" || outcome === "missing") return steps;
    isBelowAutograd ||= isAutograd && outcome !== "falls through";
    // Choosing the backend from a device argument is what this key is for.
    hasBackend ||= key === "BackendSelect" && (outcome === "passes on" || isFactory);
  }

  for (const key of hasBackend ? call.backends : []) {
    const entry = table.get(key);
    // Fallthroughs are masked out of the arguments' keys, not out of one that BackendSelect adds.
    if (!entry?.source.fallthrough || !call.hasTensor)
      return [...steps, { key, entry, outcome: entry ? "runs" : "missing" }];
    steps.push({ key, entry, outcome: "falls through" });
  }
  const entry = table.get("Undefined");
  return [...steps, { key: "Undefined", entry, outcome: entry ? "runs" : "missing" }];
}

export function withFallbacks(steps: readonly DispatchStep[], { possibleFallbacks }: Dispatch): DispatchStep[] {
  return steps.map((step) => {
    const isWritten = step.entry?.label === "backend fallback" && !isBuiltIn(step.entry.source);
    return isWritten ? { ...step, fallbacks: possibleFallbacks.filter(({ key }) => key === step.key) } : step;
  });
}

function layerOutcome({ label, source }: DispatchEntry<KernelOrFallback>): DispatchStep["outcome"] {
  if (label === "ambiguous autogradother") return "runs";
  if (source.fallthrough) return "falls through";
  return label === "math kernel" ? "runs" : "passes on";
}

/** The first layer that is someone's own code, which may also finish the call by itself. */
export function firstWrittenLayer(steps: readonly DispatchStep[]): KernelOrFallback | undefined {
  return steps
    .flatMap(({ entry, outcome }) => (entry && outcome === "passes on" ? [entry.source] : []))
    .find((source) => !isBuiltIn(source) && source.origin !== "custom_op");
}
