import { groupBy, unique } from "../../../core/collections";
import { isBuiltIn, placeOf } from "../../../core/fact";
import { withoutTestOps, type CoverageCell, type CoverageRow } from "../../../core/answers/coverage";
import type { Registry } from "../../../core/registry";
import { compareText } from "../../../core/span";
import { tensorflowCatalog } from "../model/catalog";
import { templateName } from "../model/cpp-names";
import { DEFAULT_DEVICE } from "../model/device";
import { specName } from "../model/dtypes";
import { opsInFiles } from "./dump";
import { kernels as kernelTopic, type TensorFlowKernel } from "../model/facts";
import { canClaimLack, gatherOp, withoutTests, type TensorFlowOp } from "../model/op";
import { coveredTypes, devicesOf, isFeasible, mainTypeAttr } from "../model/support";
import { commonClassName } from "../editor/table";

/** The files' ops. Files that bring built-in ops to a device that the catalog lacks get every built-in op too. */
export function coveredOps(registry: Registry): string[] {
  const catalog = registry.catalog(tensorflowCatalog);
  const names = withoutTestOps(opsInFiles(registry).map((name) => gatherOp(name, registry))).map(({ name }) => name);
  const isPort = (op: string) =>
    catalog?.defines(op) &&
    withoutTests(registry.get(kernelTopic, op)).some(({ device }) => !catalog.devices.includes(device));
  return catalog && names.some(isPort) ? unique([...names, ...catalog.opNames()]).sort(compareText) : names;
}

export function coverageOf(registry: Registry, names: readonly string[] = coveredOps(registry)): CoverageRow[] {
  const ops = names.map((name) => gatherOp(name, registry));
  const inFiles = withoutTests(ops.flatMap(({ kernels }) => kernels.filter((kernel) => !isBuiltIn(kernel))));
  const devices = devicesOf(inFiles).filter((device) => device !== DEFAULT_DEVICE);
  return ops.map((op) => {
    const usable = withoutTests(op.kernels).filter(
      (kernel) => !kernel.label && isFeasible(kernel, op.definition?.opDef),
    );
    const byDevice = groupBy(usable, ({ device }) => device);
    const cellOn = (device: string): CoverageCell => {
      const own = cellOf(byDevice.get(device) ?? [], op);
      if (own) return own;
      if (!canClaimLack(op, device, registry)) return { state: "unknown" };
      const inherited = cellOf(byDevice.get(DEFAULT_DEVICE) ?? [], op);
      return inherited ? { ...inherited, state: "inherited", detail: DEFAULT_DEVICE } : { state: "none" };
    };
    return coverageRow(op, devices, cellOn);
  });
}

export function coverageRow(
  op: TensorFlowOp,
  devices: readonly string[],
  cellOn: (device: string) => CoverageCell,
): CoverageRow {
  return {
    op: op.name,
    definition: op.definition && placeOf(op.definition),
    builtIn: op.catalog !== undefined,
    cells: Object.fromEntries(devices.map((device) => [device, cellOn(device)])),
  };
}

/** The cell for one device's own kernels, if it has any. */
export function cellOf(kernels: readonly TensorFlowKernel[], { definition }: TensorFlowOp): CoverageCell | undefined {
  const first = kernels.find((kernel) => !isBuiltIn(kernel)) ?? kernels[0];
  if (!first) return undefined;
  const attr = mainTypeAttr(kernels, definition?.opDef);
  const classes = kernels.map(({ className }) => className);
  return {
    state: "own",
    detail: commonClassName(classes.filter((name) => templateName(name) === templateName(first.className))),
    types:
      attr === undefined
        ? undefined
        : coveredTypes(kernels, attr, definition?.opDef).map((type) => specName(String(type))),
    link: placeOf(first),
    only: kernels.every(({ scope }) => scope.only)
      ? unique(kernels.flatMap(({ scope }) => scope.only ?? []))
      : undefined,
  };
}
