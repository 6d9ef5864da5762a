import { unique } from "../../../core/collections";
import { replacing } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { editableSpan, visibleSpan } from "../../../core/text/source-string";
import { encloses } from "../../../core/span";
import { asSentence } from "../../../core/text/wording";
import { lookUp } from "../../torch/model/known-ops";
import { withoutOverload } from "../../torch/model/op-name";
import type { RefusedName } from "../model/facts";
import { publicRefusal } from "../model/names";

export const invalidName = rule({
  code: "onnx/invalid-name",
  severity: "error",
  summary: "PyTorch refuses the name of a symbolic.",
  *check(refused: readonly RefusedName[], registry: Registry) {
    for (const fact of refused) {
      const { written, reason } = fact;
      const span = visibleSpan(written);
      yield {
        at: fact,
        span: encloses(fact.span, span) ? span : undefined,
        message: `PyTorch raises for the symbolic name "${written.value}". ${asSentence(reason)}`,
        fixes: () =>
          meantNames(written.value, registry).flatMap((name) =>
            replacing(`Change to "${name}"`, editableSpan(written), name),
          ),
      };
    }
  },
});

/** The ops that the text could mean; failing those, `aten` for a bare name. */
function meantNames(written: string, registry: Registry): string[] {
  const bare = written.replace(/^onnx::/, "").replace(/^(\w+):(?!:)/, "$1::");
  const known = lookUp(bare, registry).map(withoutOverload);
  const guess = withoutOverload(bare.includes("::") ? bare : `aten::${bare}`);
  const names = known.length > 0 || written.startsWith("onnx::") ? known : [guess];
  return unique(names).filter((name) => publicRefusal(name) === undefined);
}
