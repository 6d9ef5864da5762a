import { unique } from "../../../core/collections";
import { areRivals } from "../../../core/fact";
import { spanKey } from "../../../core/span";
import type { TorchDefinition, TorchKernel } from "../model/facts";
import type { TorchOp } from "../model/op";
import { parsePrinted, type Schema } from "../schema";
import type { KernelSignature } from "../signature/types";

export interface KernelWithSchema {
  readonly kernel: TorchKernel;
  readonly signature: KernelSignature;
  readonly definition: TorchDefinition;
  /** Absent where it is inferred from a type that is not known. */
  readonly schema: Schema | undefined;
}

/** Undefined where the kernel loads with several that disagree, which have their own finding. */
export function definitionFor(kernel: TorchKernel, op: TorchOp): TorchDefinition | undefined {
  const loaded = op.definitions.filter((definition) => areRivals(definition, kernel));
  return unique(loaded.map((definition) => definition.schema)).length === 1 ? loaded[0] : undefined;
}

/** The C++ kernels that pass the test and have one parameter for each argument. A function that has several keys is given once. */
export function* alignedKernels(
  op: TorchOp,
  isWanted: (signature: KernelSignature) => boolean,
): Iterable<KernelWithSchema> {
  const seen = new Set<string>();
  for (const kernel of op.kernels) {
    const signature = kernel.signature ?? kernel.boxedSignature;
    const definition = signature && isWanted(signature) ? definitionFor(kernel, op) : undefined;
    if (!signature || !definition) continue;
    const schema = parsePrinted(definition.schema);
    const isInferred = definition.origin === "cpp" && !definition.written;
    if (schema ? schema.arguments.length !== signature.parameters.length : !isInferred) continue;
    const place = `${kernel.scope.role} ${spanKey(kernel.kernelSpan ?? kernel.span)}`;
    if (seen.size < seen.add(place).size) yield { kernel, signature, definition, schema };
  }
}
