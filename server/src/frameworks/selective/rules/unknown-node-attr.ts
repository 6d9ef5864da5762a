import { deletion, replacing, type Fix } from "../../../core/edit";
import { nearest } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { didYouMean } from "../../../core/text/wording";
import type { TensorFlowCatalog } from "../../tensorflow/model/catalog";
import { definitionFor, type TensorFlowOp } from "../../tensorflow/model/op";
import { allowedValuesOf, attrOf, isList, kindOf, type AttrValue, type OpDef } from "../../tensorflow/model/op-def";
import { graphFiles, type NodeFact } from "../model/facts";
import { mention } from "../model/graph";
import type { OpUses } from "../model/subjects";
import { attrPlaces } from "../read/attr-places";

/** `ValidateNodeDef` logs "NodeDef mentions attribute … which is not in the op definition", and goes on. */
export const unknownNodeAttr = rule({
  code: "graph/unknown-attr",
  severity: "warning",
  summary: "A node sets an attr that its op lacks.",
  *check({ op, nodes }: OpUses, registry: Registry) {
    const assumed = op.catalog?.release.isPinned === false ? op.catalog : undefined;
    for (const node of nodes) {
      const opDef = node.damaged ? undefined : definitionFor(op, node)?.opDef;
      if (!opDef) continue;
      for (const [attr, value] of node.attrs) {
        // Names that start with `_` belong to the runtime.
        if (attr === "" || attr.startsWith("_") || attrOf(opDef, attr)) continue;
        const isNewer = assumed !== undefined && isFromLaterRelease(node, assumed, registry);
        const meant = nearest(attr, unsetAttrs(node, opDef));
        const outcome = isNewer
          ? "A later release wrote this graph, and may have it."
          : "TensorFlow ignores it, so the result may differ.";
        yield {
          op: op.name,
          at: node,
          span: node.opSpan,
          severity: isNewer ? "hint" : undefined,
          message: `The ${mention(node)} sets the attr ${attr}, which ${owner(op)} lacks. ${outcome}${didYouMean(meant)}`,
          fixes: () =>
            isNewer ? [] : fixes(node, attr, meant && takes(opDef, meant, value) ? meant : undefined, registry),
        };
      }
    }
  },
});

function owner({ name, catalog }: TensorFlowOp): string {
  return catalog ? `${name} of TensorFlow ${catalog.release.version}` : name;
}

function isFromLaterRelease({ span }: NodeFact, { traits }: TensorFlowCatalog, registry: Registry): boolean {
  return (registry.get(graphFiles, span.file)[0]?.producer ?? 0) > traits.graphVersion;
}

function unsetAttrs({ attrs }: NodeFact, opDef: OpDef): string[] {
  return (opDef.attr ?? []).map(({ name }) => name).filter((name) => !attrs.some(([set]) => set === name));
}

/** Whether the graph surely still imports and runs with the value under that name. A type may choose another kernel. */
function takes(opDef: OpDef, name: string, value: AttrValue | null): boolean {
  const attr = attrOf(opDef, name);
  if (!attr || !value || attr.hasMinimum || value.kind === "type") return false;
  const allowed = allowedValuesOf(attr);
  const isAllowed = !allowed || value.values.every((each) => allowed.includes(each));
  return kindOf(attr) === value.kind && isList(attr) === value.isList && isAllowed;
}

function fixes(node: NodeFact, attr: string, meant: string | undefined, registry: Registry): Fix[] {
  const places = attrPlaces(registry.text(node.span.file) ?? "", node.span, attr);
  const renames = meant === undefined ? [] : replacing(`Change to ${meant}`, places?.key, JSON.stringify(meant));
  const removal = places?.whole && { title: `Remove the attr ${attr}`, edits: [deletion(places.whole, registry)] };
  return removal ? [...renames, removal] : renames;
}
