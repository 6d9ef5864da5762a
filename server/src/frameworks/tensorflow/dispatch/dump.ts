import { unique } from "../../../core/collections";
import type { Locate, OpTable, Place } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { compareText } from "../../../core/span";
import { constraintsByAttr } from "../model/constraints";
import { definitions, kernels } from "../model/facts";
import { gatherOp, withoutTests } from "../model/op";
import type { AttrScalar, OpDef } from "../model/op-def";

export interface TensorFlowTable extends OpTable {
  readonly definition: (Place & { readonly opDef: OpDef }) | null;
  readonly kernels: readonly (DumpedKernel & { readonly hostMemory: readonly string[]; readonly priority: number })[];
}

/** The fields that TensorFlow's kernels and XLA's have in common. */
export interface DumpedKernel extends Place {
  readonly device: string;
  /** The values that each constrained attr may have. */
  readonly constraints: Readonly<Record<string, readonly AttrScalar[]>>;
  readonly label: string;
  readonly class: string;
}

/** The ops that some configuration of the files defines or has kernels for, sorted. */
export function opsInFiles(registry: Registry): string[] {
  const isActive = (op: string) => registry.get(definitions, op).length + registry.get(kernels, op).length > 0;
  return unique([...registry.keys(definitions), ...registry.keys(kernels)])
    .filter(isActive)
    .sort(compareText);
}

export function dumpOps(registry: Registry, locate: Locate): TensorFlowTable[] {
  return opsInFiles(registry).map((name) => {
    const op = gatherOp(name, registry);
    const [definition] = withoutTests(op.definitions);
    return {
      op: name,
      definition: definition ? { ...locate(definition), opDef: definition.opDef } : null,
      kernels: op.kernels.map((kernel) => ({
        device: kernel.device,
        constraints: constraintsByAttr(kernel.constraints),
        hostMemory: kernel.hostMemory.map((argument) => argument.name),
        label: kernel.label,
        priority: kernel.priority,
        class: kernel.className,
        ...locate(kernel),
      })),
    };
  });
}
