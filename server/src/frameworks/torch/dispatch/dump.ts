import type { Locate } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { dispatchesOf, type KernelOrFallback } from "./dispatch";
import { schemaOf } from "../model/known-ops";
import { gatherFallbacks, gatherOp, keySpaceIn, opsInFiles, overriddenKernels } from "../model/op";
import { computeTable } from "./table";

/** The `torch` field of `oplens dump`, which reads one configuration. */
export function dump(registry: Registry, locate: Locate): unknown[] {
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
