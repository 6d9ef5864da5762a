import { goingTo, removing } from "../../../core/edit";
import { areRivals, compareLoadOrder, isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { EXPLICIT, IMPLICIT } from "../model/keys";
import type { TorchOp } from "../model/op";
import { isFromPython, kernelsApartFromRepeats } from "./evidence";
import { rekeying } from "./fixes/rekey";

/** Python refuses a Meta kernel for an op that already decomposes. C++ does not, nor does the other order. */
export const fakeOnComposite = rule({
  code: "torch/fake-on-composite",
  severity: "error",
  summary: "Python gives a fake or Meta kernel to an op with a CompositeImplicitAutograd kernel.",
  *check(op: TorchOp, registry: Registry) {
    const kernels = kernelsApartFromRepeats(op);
    const composites = kernels.filter((kernel) => kernel.key === IMPLICIT);
    for (const fake of kernels) {
      if (fake.key !== "Meta" || !isFromPython(fake) || isBuiltIn(fake) || fake.implied || fake.guard === "key-free")
        continue;
      const composite = composites.find((each) => areRivals(each, fake) && compareLoadOrder(each, fake) < 0);
      if (!composite) continue;
      const noun = fake.fake ? "fake" : "Meta kernel";
      yield {
        op: op.name,
        message: `${op.name} has a ${IMPLICIT} kernel. Registering a ${noun} for it raises at import.`,
        at: fake,
        rival: { fact: composite, message: `This registers ${composite.kernel} for ${IMPLICIT}.` },
        fixes: () => [
          ...rekeying(op, composite, EXPLICIT, registry),
          ...removing(`Remove the ${noun}`, fake, registry),
          ...goingTo("Go to the composite kernel", composite),
        ],
      };
    }
  },
});
