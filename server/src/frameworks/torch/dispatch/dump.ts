import type { Locate, OpTable, Place } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { dispatchesOf, type KernelOrFallback } from "./dispatch";
import { schemaOf } from "../model/known-ops";
import { gatherFallbacks, gatherOp, keySpaceIn, opsInFiles, overriddenKernels } from "../model/op";
import { computeTable, type EntryLabel } from "./table";

export interface TorchTable extends OpTable {
  readonly schema: string | null;
  /** In load order. One that is not `active` was replaced by a later one, or skipped by its guard. */
  readonly registrations: readonly (Place & {
    readonly key: string;
    readonly kernel: string;
    readonly active: boolean;
  })[];
  /** For each dispatch key that has an entry, where that comes from. */
  readonly table: Readonly<Record<string, EntryLabel>>;
}

/** The `torch` field of `oplens dump`, which reads one configuration. */
export function dump(registry: Registry, locate: Locate): TorchTable[] {
  const fallbacks = gatherFallbacks(registry);
  return opsInFiles(registry).map((name) => {
    const op = gatherOp(name, registry);
    const inactive = new Set([...overriddenKernels(op.kernels), ...op.skipped]);
    const [dispatch] = dispatchesOf(op, fallbacks, registry);
    const table = computeTable<KernelOrFallback>(
      dispatch?.active ?? [],
      dispatch?.fallbacks ?? [],
      keySpaceIn(registry),
    );
    return {
      op: name,
      schema: op.definition?.schema ?? schemaOf(name, registry) ?? null,
      registrations: [...op.kernels, ...op.skipped].map((kernel) => ({
        key: kernel.key,
        kernel: kernel.kernel,
        active: !inactive.has(kernel),
        ...locate(kernel),
      })),
      table: Object.fromEntries([...table].map(([row, { label }]) => [row, label])),
    };
  });
}
