import { ensure } from "../../../core/collections";
import { deletion, goingTo, indentationAt, removing, type Fix } from "../../../core/edit";
import { areRivals, compareLoadOrder, isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { sameSpan } from "../../../core/span";
import { adding } from "../../../syntax/python/edit/module-text";
import { missingImports } from "../../torch/generate/python-imports";
import type { Symbolic } from "../model/facts";
import { publicRefusal } from "../model/names";
import { opsetsLabel } from "../model/opsets";
import { unregistrationOf, type SymbolicGroup } from "../dispatch/table";

/** A layer holds one function for a name and opset, and keeps the later. */
export const duplicateSymbolic = rule({
  code: "onnx/duplicate-symbolic",
  severity: "warning",
  summary: "Two symbolics share a name, an opset and a layer, so one replaces the other.",
  *check(group: SymbolicGroup, registry: Registry) {
    for (const [later, earlier] of duplicates(group)) {
      // What could not be read may be the call that unregisters the earlier one.
      if (later.layer === "custom" && group.incomplete) continue;
      const [own, other] = isBuiltIn(later) ? [earlier, later] : [later, earlier];
      const opsets = opsetsLabel(own.opsets.filter((opset) => other.opsets.includes(opset)));
      yield {
        op: group.name,
        at: own,
        message:
          isBuiltIn(other) && other.layer === "base"
            ? `PyTorch has its own symbolic for ${group.name} at ${opsets}. Whichever loads later wins, which may be PyTorch's.`
            : `${group.name} already has a ${own.layer} symbolic at ${opsets}. Only the later of the two is used.`,
        rival: { fact: other, message: "The other symbolic." },
        fixes: () => [
          ...asCustom(own, registry),
          ...removing("Remove this registration", own, registry),
          ...removing("Remove the other registration", other, registry),
          ...goingTo("Go to the other symbolic", other),
        ],
      };
    }
  },
});

/** Each symbolic that takes another's place, with that other. */
export function duplicates(group: SymbolicGroup): Map<Symbolic, Symbolic> {
  const pairs = new Map<Symbolic, Symbolic>();
  const slots = new Map<string, Symbolic[]>();
  for (const later of group.symbolics) {
    for (const opset of later.opsets) {
      const before = ensure(slots, `${later.layer} ${opset}`, () => []);
      const earlier = before.findLast((other) => {
        // One line that runs twice, with one function, loses nothing.
        if (!areRivals(other, later) || (sameSpan(other.span, later.span) && other.function === later.function))
          return false;
        const removal = unregistrationOf(other, opset, group);
        return !removal || compareLoadOrder(later, removal) < 0;
      });
      if (earlier) ensure(pairs, later, () => earlier);
      before.push(later);
    }
  }
  return pairs;
}

/** The public function registers in the custom layer, which no later module of PyTorch's replaces. */
function asCustom({ op, opsets, layer, removal, decorated, function: name }: Symbolic, registry: Registry): Fix[] {
  if (layer !== "base" || !removal || !decorated || publicRefusal(op)) return [];
  const text = registry.text(removal.file) ?? "";
  if (indentationAt(text, decorated.start) !== "") return [];
  const calls = opsets.map((opset) => `torch.onnx.register_custom_op_symbolic("${op}", ${name}, ${opset})\n`);
  const code = calls.join("");
  const edits = [
    ...adding(removal.file, text, code, { after: decorated.start, imports: missingImports(text, code) }),
    deletion(removal, registry),
  ];
  return [{ title: "Use register_custom_op_symbolic", edits }];
}
