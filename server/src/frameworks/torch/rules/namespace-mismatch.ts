import { replacing } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { editableSpan } from "../../../core/text/source-string";
import type { Refusal } from "../model/facts";
import { overloadsOf } from "../model/known-ops";
import { joinOpName, splitOpName, withoutOverload } from "../model/op-name";

/** A name may repeat its library's namespace, but not give another. */
export const namespaceMismatch = rule({
  code: "torch/namespace-mismatch",
  severity: "error",
  summary: "A name has a namespace other than its library's.",
  *check(refusal: Refusal, registry: Registry) {
    if (refusal.kind !== "namespace-mismatch") return;
    const { op = "", written, libraryNamespace } = refusal;
    const name = splitOpName(op);
    yield {
      op,
      message: `${op} is not in its library's namespace, ${libraryNamespace}, so loading fails.`,
      at: refusal,
      fixes() {
        const local = joinOpName({ ...name, namespace: libraryNamespace });
        // A kernel belongs where its op is defined, and a definition where it is not yet.
        const belongsAs = (each: string) =>
          overloadsOf(withoutOverload(each), registry).includes(each) === (refusal.what === "kernel");
        const prefix = editableSpan(written, 0, written.value.indexOf("::") + 2);
        return [
          ...(belongsAs(local) || !belongsAs(op) ? replacing(`Drop the prefix ${name.namespace}::`, prefix, "") : []),
          ...(belongsAs(op) || !belongsAs(local) ? (refusal.fixes ?? []) : []),
        ];
      },
    };
  },
});
