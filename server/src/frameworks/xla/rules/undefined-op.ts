import { insertAt, lineStart, replacing, type Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { didYouMean } from "../../../core/text/wording";
import { unknownConstraints } from "../../tensorflow/dispatch/defects";
import { isSurelyUndefined, nearestOp } from "../../tensorflow/model/op";
import { refuseOpName } from "../../tensorflow/spec/definition";
import { spellDefinition } from "../../tensorflow/model/spell";
import type { Lowering } from "../model/facts";
import { gatherXlaOp, outcomesOf, united, type XlaOp } from "../model/op";
import { ownSpan } from "./edits";

export const undefinedOp = rule({
  code: "xla/undefined-op",
  severity: "error",
  summary: "A lowering names an op that neither the files nor the catalog define.",
  *check({ op, lowerings }: XlaOp, registry: Registry) {
    if (!isSurelyUndefined(op, registry)) return;
    const meant = nearestOp(op.name, registry);
    for (const lowering of lowerings) {
      yield {
        op: op.name,
        at: lowering,
        message: `No op is named ${op.name}. The first XLA compilation, of any op, aborts the process.${didYouMean(meant)}`,
        fixes: () => [
          ...(meant === undefined ? [] : renaming(lowering, meant, registry)),
          ...(op.kernels.length === 0 && lowerings.length === 1 ? defining(lowering, registry) : []),
        ],
      };
    }
  },
});

function renaming(lowering: Lowering, name: string, registry: Registry): Fix[] {
  const target = gatherXlaOp(name, registry);
  const opDef = target.op.definition?.opDef;
  const isFree = target.lowerings.length + target.builtIn.length === 0;
  const isFeasible = outcomesOf(lowering, target).some((outcome) => outcome !== "none");
  if (!isFree || !isFeasible || !opDef || unknownConstraints(lowering, opDef).length > 0) return [];
  return replacing(`Change to ${name}`, ownSpan(lowering, lowering.nameSpan, registry), name);
}

function defining(lowering: Lowering, registry: Registry): Fix[] {
  const { op, statement } = lowering;
  if (!statement || refuseOpName(op) !== undefined) return [];
  const [first = "T", ...others] = united(lowering).keys();
  const definition = spellDefinition(op, {
    inputs: [`input: ${first}`],
    outputs: [`output: ${first}`],
    attrs: [first, ...others].map((attr) => `${attr}: type`),
  });
  const { file, start } = statement.span;
  return [
    {
      title: `Add a REGISTER_OP for ${op}`,
      edits: [insertAt(file, lineStart(registry.text(file) ?? "", start), `${definition}\n\n`)],
    },
  ];
}
