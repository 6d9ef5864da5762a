// A structured op such as `aten::sin` has no kernel of its own. PyTorch's build gives it a wrapper, which makes the result and
// calls the out variant, `aten::sin.out`: its delegate. On a backend that meets the wrapper, the delegate's table decides.
import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { UNNAMED } from "../model/catalog";
import { isBackendKey, NON_FUNCTIONAL } from "../model/keys";
import { schemaOf } from "../model/known-ops";
import { gatherOp } from "../model/op";
import { kindOf } from "../read/yaml/variant-schemas";
import { variantsOf } from "../read/yaml/variants";
import { parsePrinted } from "../schema";
import type { KernelOrFallback } from "./dispatch";

/** The op that this kernel hands its call to, on the same device. Undefined unless it is a structured op's wrapper. */
export function delegateOf(kernel: KernelOrFallback, registry: Registry): string | undefined {
  if (!("op" in kernel) || kernel.key !== NON_FUNCTIONAL) return undefined;
  // Any other kernel at this key is a function that `native_functions.yaml` names.
  const isGenerated = isBuiltIn(kernel) ? kernel.kernel === UNNAMED : kernel.origin === "native_yaml" && kernel.implied;
  if (!isGenerated) return undefined;
  return variantsOf(kernel.op, registry).find((op) => op !== kernel.op && isStructuredOut(op, registry));
}

/** A snapshot may name no kernel at all. An out variant that is itself generated then shows by having only a composite one. */
function isStructuredOut(op: string, registry: Registry): boolean {
  const schema = parsePrinted(schemaOf(op, registry));
  const hasDeviceKernel = () => gatherOp(op, registry).kernels.some(({ key }) => key !== "Meta" && isBackendKey(key));
  return schema !== undefined && kindOf(schema) === "out" && hasDeviceKernel();
}
