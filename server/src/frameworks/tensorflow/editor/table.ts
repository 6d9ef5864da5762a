import { ensure, groupBy, isSameData, unique } from "../../../core/collections";
import { isBuiltIn, placeOf } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { muted, phrasesOf, type Detail, type Line, type Phrase, type Section } from "../../../core/report";
import { counted } from "../../../core/text/wording";
import { feasibleValues, intersected, showValues, valuesAllowedFor } from "../model/constraints";
import { isTensorFlowDevice, templateName } from "../model/cpp-names";
import { isClash, liveOverlaps, unknownConstraints } from "../dispatch/defects";
import { DEFAULT_DEVICE, isXlaBackend } from "../model/device";
import { DTYPES, inReadingOrder, READING_ORDER, specName } from "../model/dtypes";
import { kernels as kernelTopic, type Constraint, type TensorFlowKernel } from "../model/facts";
import { knowsKernelsOn, pluginDevices, wholeOpDef, withoutTests, type TensorFlowOp } from "../model/op";
import type { OpDef, AttrScalar } from "../model/op-def";
import { subsumes } from "../dispatch/overlap";
import { coveredTypes, devicesOf, isFeasible, mainTypeAttr, uncoveredTypes } from "../model/support";

/** XLA gives its rows under the same heading, which makes them part of the same table. */
export const KERNEL_TABLE = { columns: ["device", "types", "kernel"] } as const satisfies Section;

export type KernelRow = readonly Line[];

const BRIEF_ROWS_PER_DEVICE = 8;

/** Why a kernel does not simply run for its types. */
type KernelStatus = "never runs" | "overridden" | "ambiguous";

/** Devices against types. In brief, the kernels of one class template share a row. */
export function kernelRows(
  op: TensorFlowOp,
  detail: Detail,
  registry: Registry,
  chosen?: TensorFlowKernel,
): KernelRow[] {
  const kernels = withoutTests(op.kernels);
  const opDef = wholeOpDef(op);
  const fates = fatesOf(op, kernels, opDef);
  const byDevice = groupBy(kernels, ({ device }) => device);
  const live = (device: string) =>
    (byDevice.get(device) ?? []).filter((kernel) => !kernel.label && fates.get(kernel) !== "never runs");

  const rowKey = (kernel: TensorFlowKernel) => {
    if (detail === "full" || kernel === chosen) return kernel;
    const { className, label, priority, scope, constraints } = kernel;
    const attrs = unique(constraints.map(({ attr }) => attr)).sort();
    return JSON.stringify([templateName(className), label, priority, scope.only, scope.role, attrs, fates.get(kernel)]);
  };

  return devicesOf(kernels, op.catalog && pluginDevices(registry)).flatMap((device) => {
    const groups = [...groupBy(byDevice.get(device) ?? [], rowKey).values()];
    if (detail === "full") groups.sort((a, b) => typeRank(a[0]) - typeRank(b[0]));
    const shown = groups.filter(
      (group, index) => detail === "full" || index < BRIEF_ROWS_PER_DEVICE || group[0] === chosen,
    );
    const rows = shown.flatMap((group) => groupRow(group, fates, opDef, chosen));
    const hidden = groups.flat().length - shown.flat().length;
    if (hidden > 0) rows.push([device, "…", [muted(counted(hidden, "more kernel"))]]);
    if (device === DEFAULT_DEVICE) return rows;
    if (knowsKernelsOn(op, device, registry)) {
      const gapsWith = (more: readonly TensorFlowKernel[]) =>
        gapRows(device, [...live(device), ...more], live(DEFAULT_DEVICE), opDef);
      const hidden = registry
        .getAnywhere(kernelTopic, op.name)
        .filter((each) => each.device === device && each.scope.off !== undefined);
      return [...rows, ...markHidden(gapsWith([]), gapsWith(hidden), hidden)];
    }
    const takesAll = live(device).length > 0 && opDef && uncoveredTypes(live(device), opDef).length === 0;
    // Every build has a few kernels for TensorFlow's minor devices, which are not worth a row of doubt each.
    const isMinor = device !== "GPU" && groups.length > 0 && groups.flat().every(isBuiltIn);
    return takesAll || isMinor ? rows : [...rows, unknownRow(device, rows.length > 0, op)];
  });
}

/** Kernels that compete for a type become neighbours. One that takes any type comes first. */
function typeRank(kernel: TensorFlowKernel | undefined): number {
  const type = kernel?.constraints.find(({ kind }) => kind === "type")?.values[0];
  return READING_ORDER.findIndex((each) => each === type);
}

function fatesOf(
  op: TensorFlowOp,
  kernels: readonly TensorFlowKernel[],
  opDef: OpDef | undefined,
): Map<TensorFlowKernel, KernelStatus> {
  const fates = new Map<TensorFlowKernel, KernelStatus>();
  for (const overlap of liveOverlaps({ ...op, kernels })) {
    const { earlier, later } = overlap;
    const [lower, higher] = earlier.priority < later.priority ? [earlier, later] : [later, earlier];
    if (isClash(overlap)) for (const kernel of [earlier, later]) ensure(fates, kernel, (): KernelStatus => "ambiguous");
    else if (subsumes(higher, lower) && !higher.scope.only) fates.set(lower, "overridden");
  }
  for (const kernel of kernels) {
    if (!isFeasible(kernel, opDef) || (opDef && unknownConstraints(kernel, opDef).length > 0))
      fates.set(kernel, "never runs");
  }
  return fates;
}

function groupRow(
  group: readonly TensorFlowKernel[],
  fates: Map<TensorFlowKernel, KernelStatus>,
  opDef: OpDef | undefined,
  chosen?: TensorFlowKernel,
): KernelRow[] {
  const [first] = group;
  if (!first) return [];
  const fate = fates.get(first);
  const isLost = fate === "never runs" || fate === "overridden";
  const limits = [
    ...groupBy(
      group.flatMap(({ constraints }) => intersected(constraints)),
      ({ attr }) => attr,
    ).values(),
  ];
  const types = limits.flatMap((same) => {
    const values = same.flatMap((each) => (isLost ? each.values : feasibleValues(each, opDef)));
    return same[0] ? [{ ...same[0], values }] : [];
  });
  const remarks = [
    first.label && `label "${first.label}"`,
    first.priority !== 0 && `priority ${first.priority}`,
    isBuiltIn(first) && "built in",
    first.scope.only && `${first.scope.only.join(", ")} only`,
  ].filter((remark) => typeof remark === "string" && remark !== "");
  const name = commonClassName(group.map(({ className }) => className || "?"));
  const kernel: Phrase[] = [{ text: name, style: isLost ? "struck" : "code", link: placeOf(first) }];
  if (fate) kernel.push({ text: " " }, { text: fate, style: "strong" });
  if (remarks.length > 0) kernel.push({ text: " " }, muted(`(${remarks.join("; ")})`));
  if (first === chosen) kernel.push({ text: " " }, { text: "← runs", style: "strong" });
  return [[first.device, showTypes(types, opDef), kernel]];
}

/** `Op<CPUDevice, …>` for instances of one template. */
export function commonClassName(names: readonly string[]): string {
  const [first = "", ...others] = unique(names);
  if (others.length === 0) return first;
  let shared = first.length;
  for (const other of others) while (!other.startsWith(first.slice(0, shared))) shared--;
  const prefix = /^.*[<,]\s*/s.exec(first.slice(0, shared))?.[0] ?? `${templateName(first)}<`;
  const unclosed = prefix.split("<").length - prefix.split(">").length;
  return `${prefix}…${">".repeat(Math.max(unclosed, 0))}${first.startsWith("(") ? ")" : ""}`;
}

/** Marks each gap that kernels in a branch that is off would fill, wholly or in part. `remaining` are the gaps with those. */
function markHidden(
  gaps: KernelRow[],
  remaining: readonly KernelRow[],
  hidden: readonly TensorFlowKernel[],
): KernelRow[] {
  const macros = unique(hidden.flatMap(({ scope }) => scope.off ?? []));
  return gaps.map((gap) =>
    remaining.some((other) => isSameData(other, gap))
      ? gap
      : [...gap.slice(0, -1), [...phrasesOf(gap.at(-1) ?? ""), muted(` (some when ${macros.join(" or ")} is set)`)]],
  );
}

/** What the device's own kernels leave over: first what `DEFAULT` kernels take, then what nothing takes. */
function gapRows(
  device: string,
  own: readonly TensorFlowKernel[],
  defaults: readonly TensorFlowKernel[],
  opDef: OpDef | undefined,
): KernelRow[] {
  const attr = mainTypeAttr(defaults, opDef);
  const ownTypes = attr === undefined ? [] : coveredTypes(own, attr, opDef);
  const values =
    attr === undefined ? [] : coveredTypes(defaults, attr, opDef).filter((type) => !ownTypes.includes(type));
  const inherited: Constraint[] = attr === undefined ? [] : [{ attr, kind: "type", values }];
  const fallsBack = defaults.length > 0 && (own.length === 0 || values.length > 0);
  const takesAny = defaults.some(({ constraints }) => constraints.length === 0);
  const types = takesAny ? (own.length > 0 ? "any other" : "any") : showTypes(inherited, opDef);
  const fallback: KernelRow[] = fallsBack ? [[device, types, [muted("falls back on DEFAULT")]]] : [];
  return [...fallback, ...noKernelRows(device, [...own, ...defaults], opDef)];
}

const NO_KERNEL: Phrase = { text: "no kernel", style: "strong" };

/** A row for the types that the op allows and none of these kernels takes, if there are any. */
export function noKernelRows(
  device: string,
  kernels: readonly Pick<TensorFlowKernel, "constraints">[],
  opDef: OpDef | undefined,
): KernelRow[] {
  if (kernels.length === 0) return [[device, "any", [NO_KERNEL]]];
  if (!opDef) return [];
  return uncoveredTypes(kernels, opDef).map((gap) => {
    const isOpenEnded = !valuesAllowedFor(gap.attr, opDef) && gap.values.length > MAX_LISTED_GAPS;
    return [device, isOpenEnded ? `${gap.attr}: any other` : showTypes([gap], opDef), [NO_KERNEL]];
  });
}

/** Beyond this many, the gaps in an attr that takes any type are not worth listing. */
const MAX_LISTED_GAPS = 8;

export function unknownRow(device: string, hasKernels: boolean, op: TensorFlowOp): KernelRow {
  return [device, hasKernels ? "any other" : "any", [muted(`unknown: ${whyUnknown(device, op)}`)]];
}

/** Why `knowsKernelsOn` does not hold, as a clause. */
export function whyUnknown(device: string, { catalog }: TensorFlowOp): string {
  if (!catalog || catalog.devices.includes(device)) return "not every registration was read";
  const lack = `the catalog (${catalog.release.version}) does not know ${device} kernels`;
  return isTensorFlowDevice(device) || isXlaBackend(device) ? lack : `${lack}, and its plug-in was not read whole`;
}

/** `T: half, float; Tidx: int32`, the attrs in the op's order. */
export function showTypes(constraints: readonly Constraint[], opDef: OpDef | undefined): string {
  const rank = ({ attr }: Constraint) => opDef?.attr?.findIndex(({ name }) => name === attr) ?? 0;
  const ordered = constraints.toSorted((a, b) => rank(a) - rank(b));
  return ordered.map((each) => `${each.attr}: ${showSet(each, opDef)}`).join("; ") || "any";
}

/** More types than this are easier to take in by what they leave out. */
const MAX_LISTED_TYPES = 16;

function showSet({ attr, kind, values }: Constraint, opDef: OpDef | undefined): string {
  if (kind !== "type") return showValues({ kind, values }).join(", ") || "none";
  const show = (types: readonly AttrScalar[]) => inReadingOrder(types).map(specName).join(", ");
  const missing = (valuesAllowedFor(attr, opDef) ?? DTYPES).filter((type) => !values.includes(type));
  if (unique(values).length <= MAX_LISTED_TYPES || missing.length > MAX_LISTED_GAPS) return show(values) || "none";
  return missing.length > 0 ? `all but ${show(missing)}` : "all";
}
