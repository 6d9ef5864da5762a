import type { FactSink } from "../../../../core/fact";
import type { PythonModule } from "../../../../syntax/python/modules/module";
import type { Call } from "../../../../syntax/python/reader";
import { callable, UNKNOWN, type Value } from "../../../../syntax/python/values/values";
import { withoutOverload } from "../../model/op-name";
import { decompositionRemovals, decompositions } from "./facts";
import { usedName } from "./uses";

/** A backend that replaces PyTorch's decompositions first takes those out of the table. */
const REMOVAL =
  /\bdel\s+[\w.]*decomposition_table\b|decomposition_table(?:\[[^\]]*\])?\.(?:pop|clear)\(|remove_decompositions\([\w.\s]*decomposition_table/;

export function readRemovals(module: PythonModule, sink: FactSink): void {
  const found = module.text.includes("decomposition_table") ? REMOVAL.exec(module.text) : null;
  if (found)
    sink.add(decompositionRemovals, "", {
      span: module.span({ start: found.index, end: found.index + found[0].length }),
    });
}

export function registerDecomposition(call: Call): Value {
  const target = call.argument(0, "aten_op")?.value ?? UNKNOWN;
  const registry = call.argument(1, "registry")?.value;
  const type = call.keywords.get("type")?.value;
  const table = type === undefined ? "post_autograd" : type.kind === "string" ? type.text.value : undefined;
  return callable((apply) => {
    const given = apply.argument(0)?.value ?? UNKNOWN;
    if (table === undefined || (registry && registry.kind !== "none") || apply.tests().length > 0) return given;
    for (const each of target.kind === "sequence" ? target.items : [target]) {
      const name = usedName(each);
      if (name === undefined) continue;
      apply.add(decompositions, withoutOverload(name), { span: apply.place(each), name, table });
    }
    return given;
  });
}
