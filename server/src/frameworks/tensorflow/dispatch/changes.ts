// What changed for a TensorFlow op between two registries: its OpDef, its kernels and its gradient.
import {
  mapSides,
  replacement,
  uncertain,
  unlessInTests,
  unlessOff,
  unlessUnread,
  type Comparison,
  type OpChange,
  type Sides,
} from "../../../core/answers/change";
import { isSameData, unique } from "../../../core/collections";
import { placeOf, type Fact } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { listed } from "../../../core/text/wording";
import { tensorflowCatalog } from "../model/catalog";
import { definitions, kernels, unreadKey, type TensorFlowDefinition } from "../model/facts";
import { gradients, UNREAD_GRADIENT } from "../model/gradients";
import { gatherOp, pluginDevices, withoutTests, type TensorFlowOp } from "../model/op";
import { attrOf } from "../model/op-def";
import { signatureOf } from "../model/signature";
import { incompatibility } from "../spec/compatible";
import { opsInFiles } from "./dump";
import { kernelChanges } from "./kernel-changes";

const GRADIENT = "gradient";
const NO_GRADIENT = "not differentiable";
const FLAGS = [
  "isCommutative",
  "isAggregate",
  "isStateful",
  "allowsUninitializedInput",
  "isDistributedCommunication",
] as const;

export const comparison: Comparison = {
  ops: (registry) => [...opsInFiles(registry), ...registry.keys(gradients)],
  backendsBrought: pluginDevices,
  between: (registries) => (name) => {
    const ops = mapSides(registries, (registry) => gatherOp(name, registry));
    return opChanges(ops, registries).map((change) => weighed(change, ops, registries));
  },
};

function opChanges(ops: Sides<TensorFlowOp>, registries: Sides<Registry>): OpChange[] {
  const pair = mapSides(ops, activeDefinition);
  const { before, after } = pair;
  const span = after && placeOf(after);
  const texts = () => mapSides(pair, (definition) => (definition ? opDefText(definition) : null));
  const all = mapSides(ops, (op) => withoutTests(op.kernels));
  if (before && !after) return [{ kind: "removed", breaking: true, ...texts(), summary: "Removed." }];
  if (after && !before) {
    const devices = unique(all.after.map(({ device }) => device));
    const summary = devices.length > 0 ? `Added, with kernels for ${listed(devices)}.` : "Added, with no kernel.";
    return [{ kind: "added", breaking: false, ...texts(), summary, span }];
  }
  const schema = before && after && before !== after ? texts() : undefined;
  return [
    ...(before && after && schema && schema.before !== schema.after ? [schemaChange(before, after, schema)] : []),
    ...kernelChanges(all, before?.opDef, registries),
    ...gradientChanges(ops.after.name, registries),
  ].map((change) => ({ ...change, span: change.span ?? span }));
}

/** `op.definition` may stand in a branch that is off. */
function activeDefinition(op: TensorFlowOp): TensorFlowDefinition | undefined {
  return op.catalog ? op.definition : withoutTests(op.definitions)[0];
}

/** On one line: `Scale(x: T) -> (y: T); T: {half, float}; isStateful`. */
function opDefText({ opDef, incomplete }: TensorFlowDefinition): string {
  const deprecation = opDef.deprecation ? [`deprecated at ${opDef.deprecation.version ?? 0}`] : [];
  return [
    ...signatureOf(opDef).split("\n  "),
    ...FLAGS.filter((flag) => opDef[flag]),
    ...deprecation,
    ...(incomplete ? ["…"] : []),
  ].join("; ");
}

function schemaChange(
  before: TensorFlowDefinition,
  after: TensorFlowDefinition,
  texts: Sides<string | null>,
): OpChange {
  const change: OpChange = { kind: "schema", breaking: false, ...texts, summary: "OpDef changed." };
  if (before.incomplete || after.incomplete)
    return uncertain(change, `A part of the ${after.incomplete ? "new" : "old"} one is invalid or could not be read.`);
  const reason = incompatibility(before.opDef, after.opDef);
  if (reason !== undefined) return { ...change, breaking: true, summary: `OpDef changed: ${reason}.` };
  // `OpDefCompatible` does not look at defaults, though a graph that was saved without the attr depends on them.
  const moved = before.opDef.attr?.find(
    ({ name, defaultValue }) => defaultValue && !isSameData(defaultValue, attrOf(after.opDef, name)?.defaultValue),
  );
  const remark = moved ? ` But those that leave out ${moved.name} no longer get its old default.` : "";
  return { ...change, summary: `OpDef changed, and old graphs still fit.${remark}` };
}

function gradientChanges(name: string, registries: Sides<Registry>): OpChange[] {
  const pair = mapSides(registries, (registry) => withoutTests(registry.get(gradients, name))[0]);
  const texts = mapSides(registries, (registry) => {
    const [own] = withoutTests(registry.get(gradients, name));
    const builtIn = registry.catalog(tensorflowCatalog)?.gradientOf(name);
    return own ? (own.function ?? NO_GRADIENT) : builtIn === "function" ? "built in" : (builtIn ?? null);
  });
  if (texts.before === texts.after) return [];
  const breaking = texts.after === null || (texts.after === NO_GRADIENT && texts.before !== null);
  const named = mapSides(texts, (text) => (text === NO_GRADIENT ? `"${text}"` : text));
  const summary = replacement("Gradient", named) + (breaking ? " Training through the op may now fail." : "");
  return [{ kind: "kernel", key: GRADIENT, breaking, ...texts, summary, span: pair.after?.span }];
}

function weighed(change: OpChange, ops: Sides<TensorFlowOp>, registries: Sides<Registry>): OpChange {
  const { name } = ops.after;
  if (change.key === GRADIENT) {
    const facts = [registries.before, registries.after].flatMap((registry) => registry.get(gradients, name));
    return unlessInTests(unlessUnread(change, [UNREAD_GRADIENT], registries), facts);
  }
  const what = change.kind === "kernel" ? "kernel" : "definition";
  const candidates =
    change.kind === "kernel"
      ? registries.after.getAnywhere(kernels, name).filter(({ device }) => device === change.key)
      : registries.after.getAnywhere(definitions, name);
  const facts = [ops.before, ops.after].flatMap((op): readonly Fact[] =>
    change.kind === "kernel" ? op.kernels : op.definition ? [op.definition] : [],
  );
  const gaps = [unreadKey(what, name), unreadKey(what)];
  const known = change.kind === "schema" ? change : unlessUnread(unlessOff(change, candidates), gaps, registries);
  return unlessInTests(known, facts);
}
