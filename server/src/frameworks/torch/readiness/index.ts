// Whether an op that the files define will compile, train, autocast and vmap. Each answer follows from its schema and its
// kernels' keys, and from the same checks of its Python functions that the rules make.
import { verdict, type Verdict, type Verdicts } from "../../../core/answers/readiness";
import type { Registry } from "../../../core/registry";
import { definitions, type TorchKernel } from "../model/facts";
import { gatherOp, shapeOf, type TorchOp } from "../model/op";
import { isIncomplete } from "../rules/evidence";
import { autocastVerdict, vmapVerdict } from "./transforms";
import { backwardVerdict } from "./backward";
import { compileVerdict } from "./compile";
import type { Subject } from "./subject";
import { kernelsInAnyBuild } from "./tracing";

export function readiness(name: string, registry: Registry): Verdicts {
  const op = gatherInAnyBuild(name, registry);
  const { definition } = op;
  const schema = shapeOf(definition);
  if (!definition || !schema) return forAll(verdict("unknown", "Its schema is not known without running the code."));
  if (definition.origin === "native_yaml")
    return forAll(verdict("unknown", "The build generates kernels for it that no source file shows."));

  const kernels = kernelsInAnyBuild(op, registry);
  const subject: Subject = {
    op,
    schema,
    registry,
    kernelAt: (key) => kernels.findLast((kernel: TorchKernel) => key.test(kernel.key) && !kernel.implied),
    lacking: (found) =>
      isIncomplete("kernel", op, definition, registry)
        ? verdict("unknown", `${found.reason} A registration that could not be read may change that.`)
        : found,
  };
  return {
    compile: compileVerdict(subject),
    backward: backwardVerdict(subject),
    autocast: autocastVerdict(subject),
    vmap: vmapVerdict(subject),
  };
}

/** An op that is defined only behind a macro is judged for a build that has it. */
function gatherInAnyBuild(name: string, registry: Registry): TorchOp {
  const op = gatherOp(name, registry);
  return op.definition ? op : { ...op, definition: registry.getAnywhere(definitions, name)[0] };
}

function forAll(same: Verdict): Verdicts {
  return { compile: same, backward: same, autocast: same, vmap: same };
}
