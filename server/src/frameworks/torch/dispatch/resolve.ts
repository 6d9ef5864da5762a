import { groupBy } from "../../../core/collections";
import { UserError } from "../../../core/errors";
import { isBuiltIn, unread } from "../../../core/fact";
import type { OpCall } from "../../../core/op-call";
import type { Registry } from "../../../core/registry";
import type { Line, Phrase, Report, Section } from "../../../core/report";
import { listed } from "../../../core/text/wording";
import { torchCatalog } from "../model/catalog";
import { definitionNotes, gapNotes } from "../editor/describe";
import { parseDevice, printDevice, type Device } from "../model/device";
import {
  conditionOf,
  dispatchesOf,
  isEmptySlot,
  lacksMetaKernel,
  type Dispatch,
  type KernelOrFallback,
} from "./dispatch";
import { unreadKey } from "../model/facts";
import { DEVICE_TYPES, autogradKeyOf } from "../model/keys";
import { definedOps, schemaOf } from "../model/known-ops";
import { describeConversion } from "../model/lazy-device";
import { gatherFallbacks, gatherOp, keySpaceIn, type TorchOp } from "../model/op";
import { catalogName, linked } from "../editor/phrases";
import { hasTensorArgument, parsePrinted } from "../schema";
import { computeTable, replayTable, type DispatchTable } from "./table";
import { reasonFor } from "../editor/table-rows";
import { firstWrittenLayer, walkKeys, type DispatchStep } from "./walk";

type Sentence = (string | Phrase)[];

/** Walks a call's keys from the highest down, and ends with the kernel that runs or the error that PyTorch raises. */
export function resolve(name: string, call: OpCall, registry: Registry): Report | undefined {
  if (call.device === undefined) return undefined;
  const device = parseDevice(call.device.toLowerCase().replace("privateuse1", "privateuseone"));
  if ("problem" in device) throw new UserError(device.problem);
  const op = gatherOp(name, registry);
  const signature = op.definition?.schema ?? schemaOf(name, registry);
  if (signature === undefined && op.definitions.length + op.kernels.length === 0) return undefined;

  const notes = [...definitionNotes(op, registry), ...gapNotes(op, registry)];
  if (Object.keys(call.attrs ?? {}).length > 0) notes.push("Attrs play no part in PyTorch's dispatch.");
  const dispatches = dispatchesOf(op, gatherFallbacks(registry), registry);
  const walks = dispatches.map((dispatch) => ({ dispatch, section: walk(op, dispatch, device, call, registry) }));
  const distinct = [...groupBy(walks, ({ section }) => JSON.stringify(section)).values()];
  return {
    title: `${name} on ${printDevice(device)}`,
    signature,
    sections: [
      { notes: [deviceNote(device), ...notes] },
      ...(device.type === "lazy" ? [describeConversion(device)] : []),
      ...distinct.map((alike) => {
        const configurations = listed(alike.flatMap(({ dispatch }) => dispatch.configurations ?? []));
        return { ...alike[0]?.section, title: distinct.length > 1 ? `Keys, only in ${configurations}` : "Keys" };
      }),
    ],
  };
}

function deviceNote({ type, index }: Device): string {
  const ordinal = index === undefined ? "no ordinal" : `ordinal ${index}`;
  return `The device has type ${type} and ${ordinal}. The type alone picks the backend key, ${DEVICE_TYPES.get(type)}.`;
}

function walk(op: TorchOp, dispatch: Dispatch, device: Device, call: OpCall, registry: Registry): Section {
  if (!dispatch.isDefined && !mayBeDefinedElsewhere(op, registry)) {
    return { notes: [`Raises AttributeError: ${op.name} is not defined, so torch.ops has no such op.`] };
  }
  const schema = parsePrinted(op.definition?.schema);
  const hasCatalog = registry.catalog(torchCatalog) !== undefined;
  const space = keySpaceIn(registry);
  const backend = DEVICE_TYPES.get(device.type) ?? "";
  const callArguments = {
    backend,
    autograd: autogradKeyOf(backend, space),
    hasTensor: !schema || hasTensorArgument(schema),
    isFactory: !hasCatalog && op.definition?.origin === "native_yaml",
  };
  const met = tableMetByCalls(dispatch, registry);
  const steps = walkKeys(met, callArguments, hasCatalog);
  const computed = computeTable<KernelOrFallback>(dispatch.active, dispatch.fallbacks, space);
  const isStale = (key: string) => met.get(key)?.label !== computed.get(key)?.label;
  const stale = steps.find(({ key }) => isStale(key));

  const notes: Line[] = [];
  if (!callArguments.hasTensor)
    notes.push("The op has no tensor argument, so the call carries no backend or autograd key.");
  if (stale) {
    notes.push(
      `The ${stale.key} row is not the one in the computed table: PyTorch does not refresh it for a kernel that is ` +
        "registered later. Between C++ files, that order is the linker's.",
    );
  }
  // Before it reports a missing kernel, PyTorch checks the whole table against the computed one.
  const staleRow = steps.at(-1)?.outcome === "missing" ? space.rows.find(isStale) : undefined;
  if (staleRow) notes.push(`As the ${staleRow} row is stale, the error may surface as a failed internal assertion.`);
  const fails = steps.slice(-1).some((last) => errorAt(op, last));
  if (call.requiresGrad && callArguments.hasTensor && !fails) notes.push(...backwardNotes(steps));
  return {
    columns: ["key", "outcome", "kernel", "why"],
    rows: steps.map(stepRow),
    notes: [...notes, conclusion(op, steps, backend, registry)],
  };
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

function stepRow({ key, entry, outcome }: DispatchStep): Line[] {
  if (outcome === "assumed") return [key, "passes on", "", "as PyTorch's own fallback does"];
  if (!entry) return [key, outcome, "", "no kernel and no fallback"];
  if (entry.label === "ambiguous autogradother") return [key, outcome, "ambiguous", entry.label];
  const why = [reasonFor(entry), conditionOf(entry.source)].filter(Boolean).join(", ");
  return [key, outcome === "passes on" ? "runs, passes on" : outcome, [linked(entry.source)], why];
}

/** `requires_grad` changes no key, only what `backward` then does. */
function backwardNotes([autograd]: readonly DispatchStep[]): Line[] {
  const entry = autograd?.entry;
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

/** The `BackendSelect` kernel of a `custom_op` looks only among the kernels that were registered for a device type. */
function isRefusedByFactory(op: TorchOp, steps: readonly DispatchStep[], backend: string): boolean {
  const selects = steps.some(({ key, entry }) => key === "BackendSelect" && entry?.source.origin === "custom_op");
  return (
    selects &&
    !op.kernels.some(({ key, origin, fake, implied }) => key === backend && origin === "custom_op" && !fake && !implied)
  );
}

function conclusion(op: TorchOp, steps: readonly DispatchStep[], backend: string, registry: Registry): Line {
  const last = steps.at(-1);
  if (!last) return "";
  if (isRefusedByFactory(op, steps, backend))
    return `Raises RuntimeError: ${op.name} has no kernel registered for this device. With no tensor argument and a kernel for some device type, a custom_op runs neither its default kernel nor its fake.`;
  const catalog = registry.catalog(torchCatalog);
  const isUnknown = catalog?.definition(op.name) !== undefined && !catalog.knows(op.name, last.key);
  const error = errorAt(op, last);
  if (error && isUnknown && !last.entry) {
    return `Unknown: ${last.key} is outside the catalog, ${catalogName(catalog)}. Unless that backend brings a kernel, the call raises ${error}`;
  }
  const layer = firstWrittenLayer(steps);
  const caveat: Sentence = layer ? [" This holds only if ", linked(layer), " passes the call on."] : [];
  if (error || !last.entry) return [`Raises ${error}`, ...caveat];
  if (isUnknown && last.entry.label !== "kernel") {
    caveat.push(` A ${last.key} kernel that the catalog's ${catalog.build} build lacks would win.`);
  }
  return ["Runs ", linked(last.entry.source), ` at ${last.key}.`, ...caveat];
}

function errorAt(op: TorchOp, { key, entry }: DispatchStep): string | undefined {
  if (!entry) {
    return key === "Undefined"
      ? `NotImplementedError: there were no tensor arguments to dispatch on, and ${op.name} has no composite kernel.`
      : `NotImplementedError: Could not run '${op.name}' with arguments from the '${key}' backend.`;
  }
  if (entry.label === "ambiguous autogradother") {
    return "RuntimeError: an internal assertion fails, as a composite kernel and a backend kernel both claim AutogradOther.";
  }
  if (entry.source.fallthrough) return "RuntimeError: an internal assertion fails, as every key falls through.";
  if (!lacksMetaKernel(op, entry)) return undefined;
  const type = entry.label === "backend fallback" ? "NotImplementedError" : "RuntimeError";
  return `${type}: ${op.name} has no fake impl or Meta kernel.`;
}
