import { goingTo, type Fix } from "../../../core/edit";
import { areRivals, compareLoadOrder } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import type { TorchKernel } from "../model/facts";
import { afterBlock, printBlock } from "../generate/cpp-move";
import { backendOf, EXPLICIT, IMPLICIT, OTHER_BACKEND_KEYS } from "../model/keys";
import type { TorchOp } from "../model/op";
import { withoutNamespace } from "../model/op-name";
import { isIncomplete } from "./evidence";
import { rekeying } from "./fixes/rekey";

/** Many backends share AutogradOther, so PyTorch cannot tell there whether to decompose or to call their kernel. */
export const ambiguousAutogradOther = rule({
  code: "torch/ambiguous-autograd-other",
  severity: "warning",
  summary: "A composite kernel beside a sparse, quantized or similar one leaves AutogradOther ambiguous.",
  *check(op: TorchOp, registry: Registry) {
    if (op.kernels.some((kernel) => kernel.key === "AutogradOther")) return;
    const specials = op.kernels.filter((kernel) => OTHER_BACKEND_KEYS.includes(kernel.key));
    for (const composite of op.kernels.filter((kernel) => kernel.key === IMPLICIT)) {
      const special = specials.find((other) => areRivals(other, composite));
      if (!special) continue;
      const [earlier, later] = compareLoadOrder(composite, special) <= 0 ? [composite, special] : [special, composite];
      if (isIncomplete("kernel", op, later, registry)) continue;
      // Sparse and quantized tensors carry their device's autograd key, and never meet AutogradOther.
      const throws = backendOf(special.key) === undefined;
      const outcome = throws
        ? "calls on such tensors throw"
        : "calls on such tensors can run the composite kernel instead";
      yield {
        op: op.name,
        message: `${op.name} has a ${special.key} kernel beside a ${IMPLICIT} one. AutogradOther is ambiguous, so ${outcome}.`,
        at: later,
        rival: { fact: earlier, message: `The ${earlier.key} kernel, ${earlier.kernel}.` },
        fixes: () => [
          ...rekeying(op, composite, EXPLICIT, registry),
          ...(throws ? addingAutogradKernel(special, registry) : []),
          ...goingTo("Go to the other kernel", earlier),
        ],
      };
    }
  },
});

function addingAutogradKernel({ call, op }: TorchKernel, registry: Registry): Fix[] {
  if (!call || call.block.stable) return [];
  const { block } = call;
  const statement = `${block.variable}.impl("${withoutNamespace(op)}", torch::CppFunction::makeFallthrough());`;
  const edit = afterBlock(
    block,
    registry.text(block.body.file) ?? "",
    printBlock({ ...block, key: "AutogradOther" }, statement),
  );
  return [{ title: "Add an AutogradOther kernel that falls through", edits: [edit] }];
}
