import type { Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { visibleSpan } from "../../../core/text/source-string";
import { counted } from "../../../core/text/wording";
import { traitsIn } from "../model/catalog";
import type { Refusal } from "../model/facts";
import { NEWEST_TRAITS } from "../model/traits";
import type { TextChange } from "../schema";
import { stringEdits } from "./fixes/string-edits";

/** PyTorch parses a schema, and the name given to `impl`, while the library loads. */
export const invalidSchema = rule({
  code: "torch/invalid-schema",
  severity: "error",
  summary: "PyTorch cannot parse a schema or an op's name.",
  *check(refusal: Refusal, registry: Registry) {
    if (refusal.kind !== "invalid-schema") return;
    const { written, problem, repairs } = refusal;
    if (isOfThatRelease(written.value.slice(problem.start, problem.end), registry)) return;
    yield {
      op: refusal.op,
      message: `PyTorch cannot parse this: ${problem.message}. Loading fails.`,
      at: refusal,
      span: problem.end > problem.start ? visibleSpan(written, problem.start, problem.end) : written.span,
      fixes: (): Fix[] => {
        const edits = repairs && stringEdits(written, repairs);
        return repairs && edits ? [{ title: titleOf(written.value, repairs), edits }] : [];
      },
    };
  },
});

/** The reader knows the names of the newest bundled release, and the user's may have others. */
function isOfThatRelease(word: string, registry: Registry): boolean {
  const isUnknown = !Object.hasOwn(NEWEST_TRAITS.dtypes, word) && !NEWEST_TRAITS.schemaTypes.includes(word);
  return isUnknown && (traitsIn(registry).has("dtypes", word) || traitsIn(registry).has("schemaTypes", word));
}

function titleOf(schema: string, [first, ...others]: readonly TextChange[]): string {
  const [old, text] = [schema.slice(first?.start, first?.end).trim(), first?.text.trim()];
  const action = !old ? `Insert ${text}` : text ? `Change ${old} to ${text}` : `Remove ${old}`;
  return others.length > 0 ? `${action}, and mend ${counted(others.length, "other fault")}` : action;
}
