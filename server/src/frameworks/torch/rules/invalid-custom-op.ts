import { uniqueBy } from "../../../core/collections";
import type { Fault } from "../../../core/finding";
import type { Registry } from "../../../core/registry";
import { importsFor } from "../generate/python-text";
import { customOpProblems } from "../read/python/facts";

/** `custom_op` infers the schema from the function's annotations, and raises where it cannot. */
export function* invalidCustomOp(place: string, registry: Registry): Iterable<Fault> {
  for (const problem of uniqueBy(registry.get(customOpProblems, place), ({ message }) => message)) {
    yield {
      code: "torch/invalid-custom-op",
      severity: "error",
      op: problem.op,
      message: `PyTorch refuses to make ${problem.op ?? "an op"} of this function at import: ${problem.message}.`,
      at: problem,
      fixes: () =>
        problem.repairs.map(({ title, edit }) => {
          const { file } = edit.span;
          return { title, edits: [edit, ...importsFor(file, registry.text(file) ?? "", edit.text)] };
        }),
    };
  }
}
