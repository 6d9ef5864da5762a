import { uniqueBy } from "../../../core/collections";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { importsFor } from "../generate/python-imports";
import { customOpProblems } from "../read/python/facts";

/** `custom_op` infers the schema from the function's annotations, and raises where it cannot. */
export const invalidCustomOp = rule({
  code: "torch/invalid-custom-op",
  severity: "error",
  summary: "PyTorch cannot infer a schema from a custom_op's function.",
  *check(place: string, registry: Registry) {
    for (const problem of uniqueBy(registry.get(customOpProblems, place), ({ message }) => message)) {
      yield {
        op: problem.op,
        message: `PyTorch refuses to make ${problem.op ?? "an op"} of this function. The import raises, as ${problem.message}.`,
        at: problem,
        fixes: () =>
          problem.repairs.map(({ title, edit }) => {
            const { file } = edit.span;
            return { title, edits: [edit, ...importsFor(file, registry.text(file) ?? "", edit.text)] };
          }),
      };
    }
  },
});
