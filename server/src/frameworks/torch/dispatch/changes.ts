// What changed for a PyTorch op between two registries. A kernel that came or went is breaking where the dispatch table got
// worse by it: a CUDA kernel may go if a composite takes over, and a new CPU kernel may cost a composite op its gradient.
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
import { unique } from "../../../core/collections";
import { isBuiltIn, placeOf, type Fact } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { listed } from "../../../core/text/wording";
import { torchCatalog } from "../model/catalog";
import { definitions, kernels, unreadKey, type Fallback, type TorchKernel } from "../model/facts";
import { isBackendKey } from "../model/keys";
import { gatherFallbacks, gatherOp, isShipped, keySpaceIn, opsInFiles, shapeOf, type TorchOp } from "../model/op";
import { withoutNamespace } from "../model/op-name";
import { incompatibility } from "../schema/compatible";
import { portedBackends } from "./coverage";
import { dispatchesOf, isEmptySlot, lacksMetaKernel, type KernelOrFallback } from "./dispatch";
import { computeTable } from "./table";

/** Stands for the op of a change to a backend's fallback. */
const EVERY_OP = "*";
const MOST_ROWS_NAMED = 3;

interface OpState {
  readonly op: TorchOp;
  readonly active: readonly TorchKernel[];
  readonly fallbacks: readonly Fallback[];
  readonly registry: Registry;
}

export const comparison: Comparison = {
  ops: (registry) => [...opsInFiles(registry), EVERY_OP],
  backendsBrought: portedBackends,
  between(registries) {
    const sides = mapSides(registries, (registry) => ({ registry, fallbacks: gatherFallbacks(registry) }));
    return (name) => {
      if (name === EVERY_OP) return fallbackChanges(mapSides(sides, ({ fallbacks }) => fallbacks));
      const states = mapSides(sides, ({ registry, fallbacks }): OpState => {
        const op = gatherOp(name, registry);
        const [dispatch] = dispatchesOf(op, fallbacks, registry);
        return { op, active: dispatch?.active ?? [], fallbacks: dispatch?.fallbacks ?? [], registry };
      });
      return opChanges(states).map((change) => weighed(change, states));
    };
  },
};

function opChanges(states: Sides<OpState>): OpChange[] {
  const { before, after } = mapSides(states, ({ op }) => op.definition);
  const span = after && placeOf(after);
  const texts = mapSides(states, ({ op }) => schemaText(op));
  if (before && !after) return [{ kind: "removed", breaking: true, ...texts, summary: "Removed." }];
  if (after && !before) {
    const keys = states.after.active.filter((kernel) => !isEmptySlot(kernel)).map((kernel) => kernels.label(kernel));
    const summary = keys.length > 0 ? `Added, with kernels for ${listed(keys)}.` : "Added, with no kernel.";
    return [{ kind: "added", breaking: false, ...texts, summary, span }];
  }
  return [
    ...(texts.before === texts.after ? [] : [{ ...schemaChange(states, texts), span }]),
    ...kernelChanges(states),
  ];
}

function schemaText({ name, definition }: TorchOp): string | null {
  return definition?.schema ?? (definition?.withoutDefaults ? name + definition.withoutDefaults : null);
}

function schemaChange(states: Sides<OpState>, texts: Sides<string | null>): OpChange {
  const change: OpChange = { kind: "schema", breaking: false, ...texts, summary: "Schema changed." };
  const { before, after } = mapSides(states, ({ op }) => shapeOf(op.definition));
  if (!before || !after) return uncertain(change, `The ${before ? "new" : "old"} one is invalid or could not be read.`);
  const hasDefaults = [states.before, states.after].every(({ op }) => op.definition?.schema !== undefined);
  const reason = incompatibility(before, after);
  if (!hasDefaults && (reason === undefined || reason.includes("default")))
    return uncertain(change, "A default is computed, so it is not known whether old calls still fit.");
  return reason === undefined
    ? { ...change, summary: "Schema changed, and old calls still fit." }
    : { ...change, breaking: true, summary: `Schema changed: ${reason}.` };
}

function kernelChanges(states: Sides<OpState>): OpChange[] {
  return changedKeys(mapSides(states, ({ active }) => active.filter((kernel) => !isEmptySlot(kernel)))).map(
    ({ key, pair, texts }) => {
      const worse = rowsSpoiltBy(key, states);
      const what = (pair.after ?? pair.before)?.fake ? "Fake" : `${key} kernel`;
      const near = pair.after && !isBuiltIn(pair.after) ? pair.after : states.after.op.definition;
      return {
        kind: "kernel",
        key,
        breaking: worse.length > 0,
        ...texts,
        summary: [replacement(what, texts), ...consequences(worse)].join(" "),
        span: near && placeOf(near),
      };
    },
  );
}

function fallbackChanges(all: Sides<readonly Fallback[]>): OpChange[] {
  return changedKeys(mapSides(all, (fallbacks) => fallbacks.filter(isShipped))).map(({ key, pair, texts }) => ({
    kind: "kernel",
    key,
    breaking: !pair.after,
    ...texts,
    summary: replacement(`${key} fallback`, texts) + (pair.after ? "" : ` Ops with no ${key} kernel now raise.`),
    span: pair.after && placeOf(pair.after),
  }));
}

function changedKeys<R extends KernelOrFallback>(all: Sides<readonly R[]>) {
  return unique([...all.before, ...all.after].map(({ key }) => key)).flatMap((key) => {
    const pair = mapSides(all, (side) => side.findLast((each) => each.key === key));
    const texts = mapSides(pair, (each) => (each ? (each.fallthrough ? "fallthrough" : each.kernel) : null));
    return texts.before === texts.after ? [] : [{ key, pair, texts }];
  });
}

/** The rows that served a call and no longer do, where the change at this key is enough to explain that. */
function rowsSpoiltBy(key: string, { before, after }: Sides<OpState>): string[] {
  const atKey = (kernel: TorchKernel) => kernel.key === key;
  const withOnlyThis = [...before.active.filter((kernel) => !atKey(kernel)), ...after.active.filter(atKey)];
  const [served, left, leftByThis] = [before, after, { ...before, active: withOnlyThis }].map(servedRows);
  const catalog = after.registry.catalog(torchCatalog);
  // PyTorch's own kernel may take over, though the catalog's build has none for that device.
  const mayBeBuiltIn = (row: string) =>
    catalog?.definition(after.op.name) !== undefined &&
    !catalog.knows(after.op.name, row) &&
    /CUDA$|MPS$|XPU$/.test(row);
  return [...(served ?? [])].flatMap(([row, source]) =>
    !left?.has(row) && (source === key || !leftByThis?.has(row)) && !mayBeBuiltIn(row) ? row : [],
  );
}

/** The backend rows that run something and the autograd rows that give a gradient, each with the key that fills it. */
function servedRows({ op, active, fallbacks, registry }: OpState): Map<string, string> {
  const table = computeTable<KernelOrFallback>(active, fallbacks, keySpaceIn(registry));
  const served = [...table].filter(([row, entry]) => {
    if (isBackendKey(row)) return !lacksMetaKernel(op, entry);
    const isFormula = entry.label !== "backend fallback" && entry.label !== "ambiguous autogradother";
    return row.startsWith("Autograd") && isFormula && !isEmptySlot(entry.source) && !entry.source.fallthrough;
  });
  return new Map(served.map(([row, { source }]) => [row, source.key]));
}

function consequences(rows: readonly string[]): string[] {
  const backends = rows.filter((row) => isBackendKey(row) && row !== "Meta");
  const autograd = rows.filter((row) => !isBackendKey(row)).map((row) => row.slice("Autograd".length));
  const some = (names: readonly string[]) =>
    listed(names.length > MOST_ROWS_NAMED ? [...names.slice(0, MOST_ROWS_NAMED - 1), "others"] : names);
  const usualFirst = (names: readonly string[]) =>
    unique([...["CPU", "CUDA"].filter((name) => names.includes(name)), ...names]);
  return [
    ...(backends.length > 0 ? [`Calls on ${some(usualFirst(backends))} now raise.`] : []),
    ...(rows.includes("Meta") ? ["torch.compile can no longer trace it."] : []),
    ...(autograd.length > 0 ? [`It has no gradient on ${some(usualFirst(autograd))} any more.`] : []),
  ];
}

function weighed(change: OpChange, states: Sides<OpState>): OpChange {
  const { name, namespace } = states.after.op;
  const { registry } = states.after;
  const what = change.kind === "kernel" ? "kernel" : "definition";
  const gaps = [namespace, undefined].flatMap((space) =>
    [withoutNamespace(name), undefined].map((each) => unreadKey(what, space, each)),
  );
  const candidates =
    change.kind === "kernel"
      ? registry.getAnywhere(kernels, name).filter(({ key }) => key === change.key)
      : registry.getAnywhere(definitions, name);
  const facts = [states.before, states.after].flatMap(({ op }): readonly Fact[] =>
    op.definition ? op.definitions : op.kernels,
  );
  const registries = mapSides(states, (state) => state.registry);
  const known = change.kind === "schema" ? change : unlessUnread(unlessOff(change, candidates), gaps, registries);
  return unlessInTests(known, facts);
}
