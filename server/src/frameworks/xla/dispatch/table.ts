import { groupBy, unique } from "../../../core/collections";
import { withoutTestOps, type CoverageRow } from "../../../core/answers/coverage";
import { isBuiltIn, placeOf, unread } from "../../../core/fact";
import type { Locate, OpTable } from "../../../core/framework";
import type { OpCall } from "../../../core/answers/op-call";
import type { Registry } from "../../../core/registry";
import { code, muted, type Detail, type Phrase, type Report } from "../../../core/report";
import { compareText } from "../../../core/span";
import type { DumpedKernel } from "../../tensorflow/dispatch/dump";
import { deviceOfCall } from "../../tensorflow/dispatch/call";
import { constraintsByAttr } from "../../tensorflow/model/constraints";
import { cellOf, coverageOf, coverageRow, coveredOps } from "../../tensorflow/dispatch/coverage";
import { isXlaBackend } from "../../tensorflow/model/device";
import { unreadKey, type TensorFlowKernel } from "../../tensorflow/model/facts";
import { gatherOp, seesBuiltIns, withoutTests } from "../../tensorflow/model/op";
import { resolveAmong } from "../../tensorflow/dispatch/resolve";
import { KERNEL_TABLE, noKernelRows, showTypes, unknownRow, type KernelRow } from "../../tensorflow/editor/table";
import { backends, lowerings, type Lowering } from "../model/facts";
import { backendsOf, gatherXlaOp, kernelsOf, outcomeOn, targetsOf, type XlaOp } from "../model/op";

/** What an op has on one backend. */
interface Support {
  readonly lowerings: readonly Lowering[];
  readonly kernels: readonly TensorFlowKernel[];
  /** Whether those kernels are all that it has. */
  readonly isSure: boolean;
}

export function supportOf(xlaOp: XlaOp, registry: Registry): (device: string) => Support {
  const { op, claimed } = xlaOp;
  const isAllRead = registry.get(unread, unreadKey("lowering", op.name)).length === 0 && seesBuiltIns(registry);
  const pairs = withoutTests(xlaOp.lowerings).flatMap((lowering) =>
    targetsOf(lowering, xlaOp).map((device) => ({ device, lowering })),
  );
  const applying = groupBy(pairs, ({ device }) => device);
  const kernels = groupBy(kernelsOf(xlaOp), ({ device }) => device);
  return (device) => {
    const lowerings = (applying.get(device) ?? []).map(({ lowering }) => lowering);
    const knowsBuiltIn = !op.catalog || op.catalog.devices.includes(device) || claimed.has(device);
    const isSure = isAllRead && knowsBuiltIn && lowerings.every((each) => outcomeOn(device, each, xlaOp) !== "unknown");
    return { lowerings, kernels: kernels.get(device) ?? [], isSure };
  };
}

/** Rows for the op's own table. An op with no lowering gets none. */
export function describeLowerings(name: string, _detail: Detail, registry: Registry): Report | undefined {
  const xlaOp = gatherXlaOp(name, registry);
  if (xlaOp.lowerings.length + xlaOp.builtIn.length === 0) return undefined;
  const opDef = xlaOp.op.definition?.opDef;
  const supportOn = supportOf(xlaOp, registry);
  const rows = unique([...xlaOp.backends.keys(), ...xlaOp.claimed]).flatMap((device): KernelRow[] => {
    const { lowerings, kernels, isSure } = supportOn(device);
    const own = kernels.map((kernel): KernelRow => [device, showTypes(kernel.constraints, opDef), kernelCell(kernel)]);
    if (isSure) return [...own, ...noKernelRows(device, kernels, opDef)];
    const vague = lowerings.map((lowering): KernelRow => [device, [muted("unknown")], kernelCell(lowering)]);
    return own.length > 0 ? own : vague.length > 0 ? vague : [unknownRow(device, false, xlaOp.op)];
  });
  return { title: name, sections: [{ ...KERNEL_TABLE, rows }] };
}

function kernelCell(kernel: Pick<TensorFlowKernel, "className" | "label" | "span" | "scope" | "sequence">): Phrase[] {
  if (isBuiltIn(kernel)) return [muted("built in")];
  const remarks = [
    kernel.label && `label "${kernel.label}"`,
    kernel.scope.only && `${kernel.scope.only.join(", ")} only`,
  ].filter(Boolean);
  return [code(kernel.className, placeOf(kernel)), ...(remarks.length > 0 ? [muted(` (${remarks.join("; ")})`)] : [])];
}

export function summarizeLowerings(name: string, registry: Registry): string[] {
  return registry.get(lowerings, name).length > 0 ? ["XLA"] : [];
}

export function resolveLowering(name: string, call: OpCall, registry: Registry): Report | undefined {
  const device = deviceOfCall(call);
  if (!isXlaBackend(device)) return undefined;
  const xlaOp = gatherXlaOp(name, registry);
  const kernels = kernelsOf(xlaOp).map((kernel) =>
    isBuiltIn(kernel) ? { ...kernel, className: "TensorFlow's own lowering" } : kernel,
  );
  return resolveAmong(kernels, xlaOp.op, call, supportOf(xlaOp, registry)(device).isSure);
}

function loweredOps(registry: Registry): string[] {
  return registry.keys(lowerings).filter((name) => registry.get(lowerings, name).length > 0);
}

export interface XlaTable extends OpTable {
  readonly kernels: readonly DumpedKernel[];
}

export function dumpLowerings(registry: Registry, locate: Locate): XlaTable[] {
  return loweredOps(registry).map((op) => {
    const xlaOp = gatherXlaOp(op, registry);
    const kernels = kernelsOf(xlaOp, xlaOp.lowerings);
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
  const covered = new Set(coveredOps(registry));
  const loweredInProduct = withoutTestOps(
    lowered.map((name) => ({ ...gatherOp(name, registry), kernels: registry.get(lowerings, name) })),
  );
  const names = unique([...covered, ...loweredInProduct.map(({ name }) => name)]).sort(compareText);
  // An op that the files only lower has kernels on the ordinary devices too.
  const ordinary = names.length > covered.size ? coverageOf(registry, names).filter(({ op }) => !covered.has(op)) : [];
  const xlaOps = names.map((name) => gatherXlaOp(name, registry));
  const devices = unique([...backendsOf(registry).keys(), ...xlaOps.flatMap(({ claimed }) => [...claimed])]);
  const rows = xlaOps.map((xlaOp) => {
    const supportOn = supportOf(xlaOp, registry);
    return coverageRow(xlaOp.op, devices, (device) => {
      const { kernels, isSure } = supportOn(device);
      return cellOf(kernels, xlaOp.op) ?? { state: isSure ? "none" : "unknown" };
    });
  });
  return [...ordinary, ...rows];
}
