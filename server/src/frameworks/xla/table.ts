import { groupBy, unique } from "../../core/collections";
import { isBuiltIn, placeOf, unread } from "../../core/fact";
import type { Call, CoverageRow, Locate } from "../../core/framework";
import type { Registry } from "../../core/registry";
import type { Detail, Phrase, Report } from "../../core/report";
import { compareText } from "../../core/span";
import { deviceOfCall } from "../tensorflow/call";
import { constraintsByAttr } from "../tensorflow/constraints";
import { cellOf, coverageRow, coveredOps } from "../tensorflow/coverage";
import { isXlaBackend } from "../tensorflow/device";
import { unreadKey, type Kernel } from "../tensorflow/facts";
import { seesBuiltIns, withoutTests } from "../tensorflow/op";
import { resolveAmong } from "../tensorflow/resolve";
import { KERNEL_TABLE, muted, noKernelRows, showTypes, unknownRow, type Row } from "../tensorflow/table";
import { backends, lowerings } from "./facts";
import { backendsOf, gatherXlaOp, kernelsOf, outcomeOn, targetsOf, type XlaOp } from "./op";

/** Whether the kernels that we can name on a backend are all that it has. */
function knowsBackend(device: string, xlaOp: XlaOp, registry: Registry): boolean {
  const { op } = xlaOp;
  if (registry.get(unread, unreadKey("lowering", op.name)).length > 0 || !seesBuiltIns(registry)) return false;
  const applying = withoutTests(xlaOp.lowerings).filter((lowering) => targetsOf(lowering, xlaOp).includes(device));
  if (applying.some((lowering) => outcomeOn(device, lowering, xlaOp) === "unknown")) return false;
  // A lowering that names a backend replaces whatever generic one TensorFlow has.
  return !op.catalog || op.catalog.devices.includes(device) || xlaOp.claimed.has(device);
}

function visibleKernels(xlaOp: XlaOp): Kernel[] {
  return kernelsOf(xlaOp).filter((kernel) => !(isBuiltIn(kernel) && xlaOp.claimed.has(kernel.device)));
}

/** Rows for the op's own table. An op with no lowering gets none. */
export function describeLowerings(name: string, _detail: Detail, registry: Registry): Report | undefined {
  const xlaOp = gatherXlaOp(name, registry);
  if (xlaOp.lowerings.length + xlaOp.builtIn.length === 0) return undefined;
  const opDef = xlaOp.op.definition?.opDef;
  const byDevice = groupBy(visibleKernels(xlaOp), ({ device }) => device);
  const rows = unique([...xlaOp.backends.keys(), ...xlaOp.claimed]).flatMap((device): Row[] => {
    const kernels = byDevice.get(device) ?? [];
    const own = kernels.map((kernel): Row => [device, showTypes(kernel.constraints, opDef), kernelCell(kernel)]);
    if (knowsBackend(device, xlaOp, registry)) return [...own, ...noKernelRows(device, kernels, opDef)];
    const applying = withoutTests(xlaOp.lowerings).filter((lowering) => targetsOf(lowering, xlaOp).includes(device));
    const vague = applying.map((lowering): Row => [device, [muted("unknown")], kernelCell(lowering)]);
    return own.length > 0 ? own : vague.length > 0 ? vague : [unknownRow(device, false, xlaOp.op)];
  });
  return { title: name, sections: [{ ...KERNEL_TABLE, rows }] };
}

function kernelCell(kernel: Pick<Kernel, "className" | "label" | "span" | "scope" | "sequence">): Phrase[] {
  if (isBuiltIn(kernel)) return [muted("built in")];
  const remarks = [
    kernel.label && `label "${kernel.label}"`,
    kernel.scope.only && `${kernel.scope.only.join(", ")} only`,
  ].filter(Boolean);
  return [
    { text: kernel.className, style: "code", link: placeOf(kernel) },
    ...(remarks.length > 0 ? [muted(` (${remarks.join("; ")})`)] : []),
  ];
}

export function summarizeLowerings(name: string, registry: Registry): string[] {
  return registry.get(lowerings, name).length > 0 ? ["XLA"] : [];
}

export function resolveLowering(name: string, call: Call, registry: Registry): Report | undefined {
  const device = deviceOfCall(call);
  if (!isXlaBackend(device)) return undefined;
  const xlaOp = gatherXlaOp(name, registry);
  const kernels = visibleKernels(xlaOp).map((kernel) =>
    isBuiltIn(kernel) ? { ...kernel, className: "TensorFlow's own lowering" } : kernel,
  );
  return resolveAmong(kernels, xlaOp.op, call, knowsBackend(device, xlaOp, registry));
}

function loweredOps(registry: Registry): string[] {
  return registry.keys(lowerings).filter((name) => registry.get(lowerings, name).length > 0);
}

export function dumpLowerings(registry: Registry, locate: Locate): unknown[] {
  return loweredOps(registry).map((op) => {
    const xlaOp = gatherXlaOp(op, registry);
    const kernels = kernelsOf(xlaOp, xlaOp.lowerings).filter(
      (kernel) => !(isBuiltIn(kernel) && xlaOp.claimed.has(kernel.device)),
    );
    return {
      op,
      kernels: kernels.map((kernel) => ({
        device: kernel.device,
        constraints: constraintsByAttr(kernel.constraints),
        label: kernel.label,
        class: kernel.className,
        ...locate(kernel),
      })),
    };
  });
}

/** Files that do nothing with XLA get no XLA columns. */
export function coverageOfLowerings(registry: Registry): CoverageRow[] {
  const lowered = loweredOps(registry);
  if (lowered.length + registry.keys(backends).length === 0) return [];
  const xlaOps = unique([...coveredOps(registry), ...lowered])
    .sort(compareText)
    .map((name) => gatherXlaOp(name, registry));
  const devices = unique([...backendsOf(registry).keys(), ...xlaOps.flatMap(({ claimed }) => [...claimed])]);
  return xlaOps.map((xlaOp) => {
    const byDevice = groupBy(visibleKernels(xlaOp), ({ device }) => device);
    return coverageRow(xlaOp.op, devices, (device) => {
      const cell = cellOf(byDevice.get(device) ?? [], xlaOp.op);
      return cell ?? { state: knowsBackend(device, xlaOp, registry) ? "none" : "unknown" };
    });
  });
}
