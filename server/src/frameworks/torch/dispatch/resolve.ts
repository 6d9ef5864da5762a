import { groupBy, unique } from "../../../core/collections";
import { isBuiltIn, unread } from "../../../core/fact";
import { devicesOf, type OpCall } from "../../../core/answers/op-call";
import type { Registry } from "../../../core/registry";
import type { Line, Report, Section } from "../../../core/report";
import { listed } from "../../../core/text/wording";
import { definitionNotes, gapNotes } from "../editor/describe";
import { eitherFallback, linked } from "../editor/phrases";
import { reasonFor } from "../editor/table-rows";
import { torchCatalog } from "../model/catalog";
import { parseTypedDevice, printDevice, type Device } from "../model/device";
import { unreadKey } from "../model/facts";
import { DEVICE_TYPES } from "../model/keys";
import { definedOps, schemaOf } from "../model/known-ops";
import { describeArguments } from "../model/lazy-device";
import { gatherFallbacks, gatherOp, keySpaceIn, type TorchOp } from "../model/op";
import { hasTensorArgument, parsePrinted } from "../schema";
import { keysOfCall, type CallKeys } from "./call-keys";
import { errorAt, layerCaveat, verdictOf, type Sentences } from "./call-verdict";
import { delegateOf } from "./delegate";
import { conditionOf, dispatchesOf, isEmptySlot, type Dispatch, type KernelOrFallback } from "./dispatch";
import { endingAtServingLayer } from "./serving-layer";
import { computeTable, replayTable, type DispatchTable } from "./table";
import { walkKeys, withFallbacks, type DispatchStep } from "./walk";

/** A call's way through the tables, in the configurations that agree on them. */
interface Walk {
  readonly configurations: readonly string[] | undefined;
  readonly verdict: Sentences;
  readonly rows: readonly Line[][];
  readonly notes: readonly Line[];
}

/** Says which kernel a call runs or which error PyTorch raises, and then shows the call's keys from the highest down. */
export function resolve(name: string, call: OpCall, registry: Registry): Report | undefined {
  const devices = devicesOf(call).map(parseTypedDevice);
  if (devices.length === 0) return undefined;
  const op = gatherOp(name, registry);
  const signature = op.definition?.schema ?? schemaOf(name, registry);
  if (signature === undefined && op.definitions.length + op.kernels.length === 0) return undefined;

  const schema = parsePrinted(op.definition?.schema);
  const hasTensor = !schema || hasTensorArgument(schema);
  const backends = devices.slice(0, hasTensor ? undefined : 1).flatMap(({ type }) => DEVICE_TYPES.get(type) ?? []);
  const keys = keysOfCall(backends, call, hasTensor, keySpaceIn(registry));
  const walks = dispatchesOf(op, gatherFallbacks(registry), registry).flatMap((dispatch) =>
    walksOf(op, dispatch, keys, call, registry),
  );
  const verdicts = alike(walks, ({ verdict }) => verdict).map(({ walk, only }) => [
    ...(only ? [`In ${only}: `] : []),
    ...walk.verdict,
  ]);
  const tables = alike(walks, ({ rows, notes }) => [rows, notes]).flatMap(
    ({ walk: { rows, notes }, only }): Section[] => {
      const title = only ? `Keys, only in ${only}` : "Keys";
      return rows.length > 0 ? [{ title, columns: ["key", "outcome", "kernel", "why"], rows, notes }] : [];
    },
  );
  const modes = [...(call.autocast ? ["autocast"] : []), ...(call.inferenceMode ? ["inference mode"] : [])];
  return {
    title: `${name} on ${listed(devices.map(printDevice))}${modes.length > 0 ? `, under ${listed(modes)}` : ""}`,
    signature,
    sections: [
      { notes: [...verdicts, ...definitionNotes(op, registry), ...gapNotes(op, registry)] },
      ...tables,
      { notes: callNotes(devices, keys, call) },
      ...describeArguments(devices),
    ],
  };
}

/** One walk for each value of `part`. `only` names its configurations, where there are others. */
function alike(walks: readonly Walk[], part: (walk: Walk) => unknown): { walk: Walk; only?: string }[] {
  const groups = [...groupBy(walks, (walk) => JSON.stringify(part(walk))).values()];
  return groups.flatMap((group) => {
    const only = groups.length > 1 ? listed(group.flatMap(({ configurations }) => configurations ?? [])) : undefined;
    return group.slice(0, 1).map((walk) => ({ walk, only }));
  });
}

/** How the devices and modes led to the keys. */
function callNotes(devices: readonly Device[], { backends, layers, hasTensor }: CallKeys, call: OpCall): Line[] {
  const types = unique(devices.map(({ type }) => type));
  const hasAutocastKey = layers.some((key) => key.startsWith("Autocast"));
  return [
    !hasTensor && "The op has no tensor argument, so the call carries no backend, autograd or autocast key.",
    !hasTensor && devices.length > 1 && "Only the first device counts: it stands for the op's device argument.",
    hasTensor && types.length > 1 && `Of these devices, ${backends[0]} has the highest key, in any order of arguments.`,
    hasTensor &&
      unique(devices.map(printDevice)).length > 1 &&
      "The dispatcher does not compare devices. The kernel gets each tensor where it is, and may refuse the mix.",
    hasTensor &&
      call.autocast &&
      !hasAutocastKey &&
      `Autocast changes nothing: ${listed(types)} tensors have no key for it.`,
    call.inferenceMode &&
      `Inference mode skips the autograd keys${call.requiresGrad ? ", so no gradient is recorded" : ""}.`,
    Object.keys(call.attrs ?? {}).length > 0 && "Attrs play no part in PyTorch's dispatch.",
  ].filter((note) => typeof note === "string");
}

/** More than one where the op's delegate differs between the configurations of `dispatch`. */
function walksOf(op: TorchOp, dispatch: Dispatch, keys: CallKeys, call: OpCall, registry: Registry): Walk[] {
  const { configurations } = dispatch;
  if (!dispatch.isDefined && !mayBeDefinedElsewhere(op, registry)) {
    const verdict = [`Raises AttributeError: ${op.name} is not defined, so torch.ops has no such op.`];
    return [{ configurations, verdict, rows: [], notes: [] }];
  }
  const hasCatalog = registry.catalog(torchCatalog) !== undefined;
  const met = tableMetByCalls(dispatch, registry);
  const isFactory = !hasCatalog && op.definition?.origin === "native_yaml";
  const walked = walkKeys(met, keys, { isFactory, knowsFallbacks: hasCatalog });
  const steps = withFallbacks(endingAtServingLayer(walked, op, keys.backends[0] ?? "", dispatch), dispatch);
  const last = steps.at(-1);
  const recordsGradient = call.requiresGrad && keys.hasTensor && last && !errorAt(op, last);
  const notes = [
    ...staleNotes(steps, met, dispatch, registry),
    ...(call.inferenceMode ? inferenceNotes(steps) : []),
    ...(recordsGradient ? backwardNotes(steps) : []),
  ];
  const rows = steps.map(stepRow);
  const delegate = last?.entry && delegateOf(last.entry.source, registry);
  if (!last || !delegate)
    return [{ configurations, verdict: verdictOf(op, steps, keys.backends[0] ?? "", registry), rows, notes }];

  const handOver = [last.key, "delegates", delegate, "the wrapper of a structured op"];
  return walksOfDelegate(gatherOp(delegate, registry), keys, configurations, registry).map((walk) => ({
    ...walk,
    verdict: [...walk.verdict, ` ${op.name} hands the call to its delegate, ${delegate}.`, ...layerCaveat(steps)],
    rows: [...rows.slice(0, -1), handOver, ...walk.rows],
    notes,
  }));
}

/** The wrapper runs below autograd, so only the delegate's backend rows count. */
function walksOfDelegate(op: TorchOp, keys: CallKeys, among: Walk["configurations"], registry: Registry): Walk[] {
  return dispatchesOf(op, gatherFallbacks(registry), registry).flatMap((dispatch) => {
    const configurations = dispatch.configurations?.filter((name) => among?.includes(name) ?? true) ?? among;
    if (configurations?.length === 0) return [];
    const walked = walkKeys(tableMetByCalls(dispatch, registry), { ...keys, layers: [], hasTensor: true });
    const steps = withFallbacks(walked, dispatch);
    const verdict = verdictOf(op, steps, keys.backends[0] ?? "", registry);
    return [{ configurations, verdict, rows: steps.map(stepRow), notes: [] }];
  });
}

function staleNotes(
  steps: readonly DispatchStep[],
  met: DispatchTable<KernelOrFallback>,
  dispatch: Dispatch,
  registry: Registry,
): Line[] {
  const space = keySpaceIn(registry);
  const computed = computeTable<KernelOrFallback>(dispatch.active, dispatch.fallbacks, space);
  const isStale = (key: string) => met.get(key)?.label !== computed.get(key)?.label;
  const stale = steps.find(({ key }) => isStale(key));
  const notes: Line[] = [];
  if (stale) {
    notes.push(
      `The ${stale.key} row is not the one in the computed table: PyTorch does not refresh it for a kernel that is ` +
        "registered later. Between C++ files, that order is the linker's.",
    );
  }
  // Before it reports a missing kernel, PyTorch checks the whole table against the computed one.
  const staleRow = steps.at(-1)?.outcome === "missing" ? space.rows.find(isStale) : undefined;
  if (staleRow) notes.push(`As the ${staleRow} row is stale, the error may surface as a failed internal assertion.`);
  return notes;
}

function inferenceNotes(steps: readonly DispatchStep[]): Line[] {
  return steps.some(({ key, outcome }) => key === "ADInplaceOrView" && outcome === "passes on")
    ? ["ADInplaceOrView is skipped too if every tensor was made in inference mode."]
    : [];
}

function mayBeDefinedElsewhere(op: TorchOp, registry: Registry): boolean {
  if (op.definitions.length > 0) return false;
  const isUnread = [op.namespace, undefined].some(
    (space) => registry.get(unread, unreadKey("definition", space)).length > 0,
  );
  return isUnread || definedOps(`${op.namespace}::`, registry).length === 0;
}

function tableMetByCalls(
  { kernels, active, overridden, fallbacks }: Dispatch,
  registry: Registry,
): DispatchTable<KernelOrFallback> {
  const inForce = new Set(active);
  const settled = new Set<string>();
  // What stands after the kernel in force is an alternative to it, and does not load with it.
  const loaded = kernels.filter((kernel) => {
    if (inForce.has(kernel)) return settled.add(kernel.key);
    return overridden.has(kernel) && !settled.has(kernel.key);
  });
  const written = loaded.filter((kernel) => !isBuiltIn(kernel));
  return replayTable<KernelOrFallback>(loaded.filter(isBuiltIn), written, fallbacks, keySpaceIn(registry));
}

function stepRow({ key, entry, outcome, fallbacks }: DispatchStep): Line[] {
  if (outcome === "assumed") return [key, "passes on", "", "as PyTorch's own fallback does"];
  if (!entry) return [key, outcome, "", "no kernel and no fallback"];
  if (entry.label === "ambiguous autogradother") return [key, outcome, "ambiguous", entry.label];
  const why = [reasonFor(entry), conditionOf(entry.source)].filter(Boolean).join(", ");
  return [
    key,
    outcome === "passes on" ? "runs, passes on" : outcome,
    fallbacks ? eitherFallback(fallbacks) : [linked(entry.source)],
    why,
  ];
}

/** `requires_grad` changes no key, only what `backward` then does. */
function backwardNotes(steps: readonly DispatchStep[]): Line[] {
  const entry = steps.findLast(({ key }) => key.startsWith("Autograd"))?.entry;
  if (!entry) return [];
  const { label, source } = entry;
  if (source.fallthrough) return ["Autograd is skipped, so it records only the ops that the kernel itself calls."];
  if (label === "math kernel") return ["The gradient follows from the ops that the composite kernel calls."];
  if (isEmptySlot(source))
    return ["The call works, but backward raises RuntimeError: no autograd formula was registered."];
  if (label === "backend fallback" && isBuiltIn(source)) {
    return [
      "The call works, but backward warns that no autograd kernel was registered, and the gradient may be wrong.",
    ];
  }
  return [["The gradient comes from ", linked(source), "."]];
}
