// Compares two sets of TensorFlow or XLA kernels, device by device. A loss is breaking where some node that had a kernel has
// none now, so five typed kernels may give way to one with no constraint, and a GPU kernel to a `DEFAULT` one.
import { mapSides, type OpChange, type Sides } from "../../../core/answers/change";
import { groupBy, unique } from "../../../core/collections";
import { isBuiltIn, placeOf } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { compareText } from "../../../core/span";
import { listed } from "../../../core/text/wording";
import { tensorflowCatalog } from "../model/catalog";
import { feasibleValues, intersected, showValues, valuesAllowedFor } from "../model/constraints";
import { DEFAULT_DEVICE, isXlaBackend } from "../model/device";
import type { Constraint, TensorFlowKernel } from "../model/facts";
import type { AttrScalar, OpDef } from "../model/op-def";

const MOST_NAMED = 4;

/** `opDef` is the earlier side's, which says what nodes there could be. */
export function kernelChanges(
  kernels: Sides<readonly TensorFlowKernel[]>,
  opDef: OpDef | undefined,
  registries: Sides<Registry>,
): OpChange[] {
  const all = onSharedDevices(kernels, registries);
  const { before, after } = all;
  if (before.length === after.length && before.every((kernel, at) => kernel === after[at])) return [];
  const byDevice = mapSides(all, (kernels) => groupBy(kernels, ({ device }) => device));
  return unique([...byDevice.before.keys(), ...byDevice.after.keys()]).flatMap((device): OpChange[] => {
    const byText = mapSides(byDevice, (side) => new Map(side.get(device)?.map((each) => [kernelText(each), each])));
    const lost = [...byText.before].flatMap(([text, kernel]) => (byText.after.has(text) ? [] : kernel));
    const gained = [...byText.after].flatMap(([text, kernel]) => (byText.before.has(text) ? [] : kernel));
    if (lost.length + gained.length === 0) return [];
    const unserved = lost.filter((kernel) => !isCovered(kernel, servingOn(device, after), opDef));
    const [near] = [...gained, ...byText.after.values()].flatMap((kernel) => placeOf(kernel) ?? []);
    const texts = mapSides(byText, (side) => [...side.keys()].sort(compareText).join("; ") || null);
    const consequence = unserved.length === 0 ? "" : ` Some nodes that ran on ${device} now find no kernel.`;
    const summary = summaryOf(device, lost, gained) + consequence;
    return [{ kind: "kernel", key: device, breaking: unserved.length > 0, ...texts, summary, span: near }];
  });
}

/** A GPU build's kernels are not lost where the other catalog is of a CPU build, and so says nothing of them. */
function onSharedDevices(all: Sides<readonly TensorFlowKernel[]>, registries: Sides<Registry>) {
  const { before, after } = mapSides(registries, (registry) => registry.catalog(tensorflowCatalog)?.devices);
  const isShared = (device: string) => !before || !after || before.includes(device) === after.includes(device);
  return mapSides(all, (kernels) => kernels.filter((kernel) => !isBuiltIn(kernel) || isShared(kernel.device)));
}

/** All that tells a kernel from another: `ScaleOp<float> [T=float, host memory shape]`. */
function kernelText(kernel: TensorFlowKernel): string {
  const hostMemory = kernel.hostMemory.map(({ name }) => name).sort();
  const traits = [
    slotOf(kernel),
    kernel.priority !== 0 && `priority ${kernel.priority}`,
    hostMemory.length > 0 && `host memory ${hostMemory.join(" ")}`,
  ].filter(Boolean);
  return (kernel.className || "built in") + (traits.length > 0 ? ` [${traits.join(", ")}]` : "");
}

/** The nodes that a kernel takes: `T=float|half Tidx=int32`. */
function slotOf({ constraints, label }: TensorFlowKernel): string {
  const parts = intersected(constraints).map((each) => `${each.attr}=${showValues(each).sort().join("|")}`);
  return [...parts.sort(), ...(label ? [`label "${label}"`] : [])].join(" ");
}

function summaryOf(device: string, lost: readonly TensorFlowKernel[], gained: readonly TensorFlowKernel[]): string {
  const [lostSlots, gainedSlots] = [new Set(lost.map(slotOf)), new Set(gained.map(slotOf))];
  const [was, is] = [lost[0], gained[0]];
  if (was && is && lost.length + gained.length === 2) return `${device} kernel ${replaced(was, is)}.`;
  const groups = {
    lost: [...lostSlots].filter((slot) => !gainedSlots.has(slot)),
    gained: [...gainedSlots].filter((slot) => !lostSlots.has(slot)),
    replaced: [...lostSlots].filter((slot) => gainedSlots.has(slot)),
  };
  const sentences = Object.entries(groups).flatMap(([verb, slots]) => {
    const names =
      slots.length > MOST_NAMED ? [...slots.slice(0, MOST_NAMED), `${slots.length - MOST_NAMED} more`] : slots;
    const scope = slots.join("") === "" ? "" : ` for ${listed(names.map((slot) => slot || "any node"))}`;
    return slots.length === 0 ? [] : `${device} kernel${slots.length > 1 ? "s" : ""} ${verb}${scope}.`;
  });
  return sentences.join(" ");
}

/** An XLA kernel lists every type that it takes, so only the values that differ are named. */
function replaced(was: TensorFlowKernel, is: TensorFlowKernel): string {
  const [old, now] = [was, is].map(({ constraints }) => intersected(constraints));
  const extra = (ours: readonly Constraint[] = [], theirs: readonly Constraint[] = []) =>
    ours.flatMap(({ attr, kind, values }) => {
      const others = theirs.find((each) => each.attr === attr)?.values ?? values;
      const only = showValues({ kind, values: values.filter((value) => !others.includes(value)) });
      return only.length > 0 ? `${attr}=${only.join("|")}` : [];
    });
  const bare = (kernel: TensorFlowKernel) =>
    kernelText({ ...kernel, constraints: kernel.constraints.map((each) => ({ ...each, values: [] })) });
  if (bare(was) !== bare(is)) return `${kernelText(was)} replaced by ${kernelText(is)}`;
  const [lost, gained] = [extra(old, now), extra(now, old)];
  const parts = [lost.length > 0 && `lost ${listed(lost)}`, gained.length > 0 && `gained ${listed(gained)}`];
  return `${is.className || "built in"} ${parts.filter(Boolean).join(", and ")}`;
}

function servingOn(device: string, kernels: readonly TensorFlowKernel[]): TensorFlowKernel[] {
  return kernels.filter((each) => each.device === device || (each.device === DEFAULT_DEVICE && !isXlaBackend(device)));
}

/** Whether each node that the kernel takes is taken by one of the others. */
function isCovered(kernel: TensorFlowKernel, others: readonly TensorFlowKernel[], opDef: OpDef | undefined): boolean {
  const own = intersected(kernel.constraints);
  const peers = others.filter(({ label }) => label === kernel.label).map(({ constraints }) => intersected(constraints));
  // Undefined stands for a value that no constraint names, where the attr allows any.
  const valuesOf = (attr: string): readonly (AttrScalar | undefined)[] => {
    const constraint = own.find((each) => each.attr === attr);
    return constraint ? feasibleValues(constraint, opDef) : (valuesAllowedFor(attr, opDef) ?? [undefined]);
  };
  const covers = (left: readonly (readonly Constraint[])[]): boolean => {
    const attr = left[0]?.[0]?.attr;
    if (left.some((constraints) => constraints.length === 0)) return true;
    if (attr === undefined) return false;
    const takes = (constraints: readonly Constraint[], value: AttrScalar | undefined) =>
      constraints.every((each) => each.attr !== attr || (value !== undefined && each.values.includes(value)));
    return valuesOf(attr).every((value) =>
      covers(left.filter((each) => takes(each, value)).map((each) => each.filter((other) => other.attr !== attr))),
    );
  };
  return own.some(({ attr }) => valuesOf(attr).length === 0) || covers(peers);
}
