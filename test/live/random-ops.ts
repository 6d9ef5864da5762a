import fc from "fast-check";
import { traitsIn } from "../../server/src/frameworks/torch/model/catalog";
import { ALIAS_KEYS, PYTHON_KEYS } from "../../server/src/frameworks/torch/model/keys";
import { SEED } from "./support";

const LAYERS = /^(Autocast|Autograd|ADInplaceOrView|BackendSelect)/;

const LIKELY_KEYS = `CPU CUDA XLA Meta HIP MTIA FPGA SparseCPU MkldnnCPU NestedTensorCPU AutogradCPU AutogradCUDA
  AutogradXLA AutogradOther ADInplaceOrView BackendSelect AutocastCPU AutocastCUDA AutocastXLA`.split(/\s+/);

/** The kernels log their names. One above the backend then calls the op again without its own key. */
const PRELUDE = `
import torch

lib = torch.library.Library("live", "DEF")
log = []
call = {}

def finish(name):
    log.append(name)
    return 0

def pass_on(name, keys, *arguments):
    log.append(name)
    own = keys.highestPriorityTypeId()
    if own == torch._C.DispatchKey.BackendSelect and isinstance(arguments[0], int):
        keys = keys.add(torch._C._dispatch_key_parse(torch._C._dispatch_key_for_device(call["device"])))
    if own.name.startswith("Autograd"):
        keys = keys & torch._C._after_autograd_keyset
    return call["op"].redispatch(keys.remove(own), *arguments)
`;

/** With kernels at keys that the registry's release takes. */
export function randomOps(registry, count: number) {
  const isTaken = (key) => traitsIn(registry).pythonKeys.has(key) && key !== "Undefined";
  const key = fc.oneof(
    ...[LIKELY_KEYS, ALIAS_KEYS, PYTHON_KEYS].map((keys) => fc.constantFrom(...[...keys].filter(isTaken))),
  );
  const oneIn = (odds) => fc.constantFrom(true, ...Array(odds - 1).fill(false));
  const kernels = fc.uniqueArray(fc.record({ key, fallthrough: oneIn(7) }), {
    maxLength: 7,
    selector: (each) => each.key,
  });
  return fc.sample(fc.record({ isFactory: oneIn(6), kernels }), { seed: SEED, numRuns: count, unbiased: true });
}

/** A module that defines them as `live::op0` and so on. */
export function sourceOf(ops: ReturnType<typeof randomOps>) {
  const lines = ops.flatMap(({ isFactory, kernels }, index) => [
    `lib.define("op${index}(${isFactory ? "int" : "Tensor[]"} x) -> int")`,
    // Python refuses a Meta kernel once there is a composite one.
    ...kernels
      .toSorted((a, b) => Number(b.key === "Meta") - Number(a.key === "Meta"))
      .map(({ key, fallthrough }) => {
        const [name, start] = [`op${index}_${key}`, `lib.impl("op${index}", `];
        if (fallthrough) return `${start}torch.library.fallthrough_kernel, "${key}")`;
        return LAYERS.test(key)
          ? `def ${name}(keys, x): return pass_on("${name}", keys, x)\n${start}${name}, "${key}", with_keyset=True)`
          : `def ${name}(x): return finish("${name}")\n${start}${name}, "${key}")`;
      }),
  ]);
  return `${PRELUDE}\n${lines.join("\n")}\n`;
}
