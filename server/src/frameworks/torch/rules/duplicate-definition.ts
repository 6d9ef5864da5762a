import { goingTo, insertAt, removing, type Edit, type Fix } from "../../../core/edit";
import { isBuiltIn, rivals } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { editableSpan } from "../../../core/text/source-string";
import { definitions, type TorchDefinition, type TorchKernel } from "../model/facts";
import type { TorchOp } from "../model/op";
import { splitOpName } from "../model/op-name";
import { parsePrinted, printPlainType, type Schema } from "../schema";
import { fits } from "../signature/compare";

/** PyTorch refuses a second definition of a name and overload, even with the same schema. */
export const duplicateDefinition = rule({
  code: "torch/duplicate-definition",
  severity: "error",
  summary: "One name and overload is defined twice.",
  *check(op: TorchOp, registry: Registry) {
    for (const [earlier, later] of rivals(op.definitions)) {
      if (later.guarded || (earlier.origin === "custom_op" && later.origin === "custom_op")) continue;
      const differ = earlier.schema !== undefined && later.schema !== undefined && earlier.schema !== later.schema;
      const first = isBuiltIn(earlier) ? "is already defined by PyTorch" : "is defined twice";
      yield {
        op: op.name,
        message: `${op.name} ${first}${differ ? ", with different schemas" : ""}, so loading fails.`,
        at: later,
        rival: { fact: earlier, message: "The other definition." },
        fixes: () => [
          ...(differ
            ? namingOverload(op, earlier, later, registry)
            : removing("Remove the repeated definition", later, registry)),
          ...goingTo("Go to the other definition", earlier),
        ],
      };
    }
  },
});

/** The kernels that were written for the later schema move to the new overload with it. */
function namingOverload(op: TorchOp, earlier: TorchDefinition, later: TorchDefinition, registry: Registry): Fix[] {
  const [theirs, ours] = [parsePrinted(earlier.schema), parsePrinted(later.schema)];
  const follows = (kernel: TorchKernel) => {
    const [fitsTheirs, fitsOurs] = [fits(theirs, kernel.signature), fits(ours, kernel.signature)];
    if (fitsTheirs !== fitsOurs) return fitsOurs;
    return kernel.scope.unit === later.scope.unit && earlier.scope.unit !== later.scope.unit;
  };
  const stem = (splitOpName(op.name).overload ? "_" : ".") + distinguishingWord(ours, theirs);
  let suffix = stem;
  for (let number = 2; registry.getAnywhere(definitions, op.name + suffix).length > 0; number++) suffix = stem + number;

  const edits = new Map<string, Edit>();
  for (const { written } of [later, ...op.kernels.filter(follows)]) {
    const end = written && /^[\s\w:.]*\w/.exec(written.value)?.[0].length;
    const last = written && end ? editableSpan(written, end - 1, end) : undefined;
    if (!last) return [];
    edits.set(`${last.file}:${last.end}`, insertAt(last.file, last.end, suffix));
  }
  return [{ title: `Make this the overload ${op.name}${suffix}`, edits: [...edits.values()] }];
}

/** The type of the first argument that differs, as in PyTorch's own `add.Scalar`. */
function distinguishingWord(ours: Schema | undefined, theirs: Schema | undefined): string {
  const types = (schema: Schema | undefined) => schema?.arguments.map(({ type }) => printPlainType(type)) ?? [];
  const others = types(theirs);
  const novel = types(ours).find((type, index) => type !== others[index]);
  return /^[A-Za-z]+/.exec(novel ?? "")?.[0] ?? "other";
}
