import { goingTo } from "../../../core/edit";
import type { Fault } from "../../../core/finding";
import { rule } from "../../../core/rule";
import { listed } from "../../../core/text/wording";
import type { TorchOp } from "../model/op";
import { fits } from "../signature/compare";
import { alignedKernels } from "./cpp-kernels";
import { parameterOrder } from "./parameter-order";

/** The same finding as for Python, among the rules that see every op with a kernel. */
export const cppParameterOrder = rule({ ...parameterOrder, check: exchangedParameters });

/** The C++ kernels whose parameters have the schema's names in another order. Either side may be right, so no edit is sure. */
function* exchangedParameters(op: TorchOp): Iterable<Fault> {
  for (const { kernel, signature, definition, schema } of alignedKernels(
    op,
    ({ parameters }) => parameters.length > 1,
  )) {
    // A kernel whose types do not fit fails loudly, and has its own finding.
    if (!schema || !fits(schema, kernel.signature)) continue;
    const ours = signature.parameters.map(({ name = "" }) => name);
    const theirs = schema.arguments.map(({ name }) => name);
    const misplaced = exchangedPositions(ours.map(bare), theirs.map(bare));
    if (misplaced.length === 0) continue;
    const gets = misplaced.map((position) => `${ours[position]} gets ${theirs[position]}`);
    const doubt = signature.defined ? "" : " That is so if its definition has the names of its declaration.";
    yield {
      op: op.name,
      at: kernel,
      severity: signature.defined ? undefined : "hint",
      message:
        `${kernel.kernel} has its parameters in another order than ${op.name}. ` +
        `Arguments bind by position, so ${listed(gets)}.${doubt}`,
      rival: { fact: definition, message: "The schema." },
      related: kernel.kernelSpan && [{ span: kernel.kernelSpan, message: "The kernel's declaration." }],
      fixes: () => goingTo("Show the schema", definition),
    };
  }
}

/** `weight_` and `_weight` are C++ habits for the argument `weight`. */
function bare(name: string): string {
  return name.replaceAll("_", "").toLowerCase();
}

/**
 * The positions whose names have changed places among themselves. A name that has only shifted, as in `(input, self)` for
 * `(self, other)`, means something else to the kernel.
 */
function exchangedPositions(ours: readonly string[], theirs: readonly string[]): number[] {
  const next = ours.map((name) => (theirs.indexOf(name) === theirs.lastIndexOf(name) ? theirs.indexOf(name) : -1));
  return [...next.keys()].filter((start) => {
    let position = next[start] ?? -1;
    if (position === start) return false;
    for (let steps = 0; steps < next.length && position >= 0 && position !== start; steps++)
      position = next[position] ?? -1;
    return position === start;
  });
}
