import type { TextQuery } from "../../../../core/files";
import type { Call } from "../../../../syntax/python/reader";
import { callable, UNKNOWN, type Value } from "../../../../syntax/python/values/values";
import { withoutOverload } from "../../model/op-name";
import { decompositions } from "./facts";
import { usedName } from "./uses";

/** A backend that replaces PyTorch's decompositions first takes those out of the table. */
const REMOVALS: TextQuery = {
  isWanted: (file) => file.endsWith(".py"),
  pattern:
    /\bdel\s+[\w.]*decomposition_table\b|decomposition_table(?:\[[^\]]*\])?\.(?:pop|clear)\(|remove_decompositions\([\w.\s]*decomposition_table/g,
};

export function registerDecomposition(call: Call): Value {
  const target = call.argument(0, "aten_op")?.value ?? UNKNOWN;
  const registry = call.argument(1, "registry")?.value;
  const type = call.keywords.get("type")?.value;
  const table = type === undefined ? "post_autograd" : type.kind === "string" ? type.text.value : undefined;
  return callable((apply) => {
    const given = apply.argument(0)?.value ?? UNKNOWN;
    if (table === undefined || (registry && registry.kind !== "none") || apply.tests().length > 0) return given;
    const mayBeFree = apply.files.search(REMOVALS).length > 0 || undefined;
    for (const each of target.kind === "sequence" ? target.items : [target]) {
      const name = usedName(each);
      if (name === undefined) continue;
      apply.add(decompositions, withoutOverload(name), { span: apply.place(each), name, table, mayBeFree });
    }
    return given;
  });
}
