import { unique } from "../../../core/collections";
import type { Registry } from "../../../core/registry";
import type { Detail, Line, Report } from "../../../core/report";
import { counted } from "../../../core/text/wording";
import { kernels as kernelTopic, type TensorFlowKernel } from "../model/facts";
import { gatherOp, withoutTests, type TensorFlowOp } from "../model/op";
import { signatureOf } from "../model/signature";
import { devicesOf } from "../model/support";
import { KERNEL_TABLE, kernelRows } from "./table";

/** The op's signature and its table. `chosen`, one of `gatherOp`'s kernels, is marked as the one that runs. */
export function describeOp(
  name: string,
  detail: Detail,
  registry: Registry,
  chosen?: TensorFlowKernel,
): Report | undefined {
  const op = gatherOp(name, registry);
  if (!op.definition && registry.getAnywhere(kernelTopic, name).length === 0) return undefined;
  return {
    title: name,
    signature: op.definition && signatureOf(op.definition.opDef),
    sections: [{ ...KERNEL_TABLE, rows: kernelRows(op, detail, registry, chosen), notes: notesOn(op, registry) }],
  };
}

function notesOn(op: TensorFlowOp, registry: Registry): Line[] {
  const { definition } = op;
  const notes: Line[] = [];
  if (!definition) notes.push("Neither the files nor the catalog define this op.");
  else if (definition.scope.off !== undefined) notes.push(`It is defined only where ${definition.scope.off} holds.`);
  if (definition?.incomplete)
    notes.push("Part of its definition is invalid or unread, so the signature may lack something.");
  if (definition?.opDef.deprecation)
    notes.push(`Deprecated since GraphDef version ${definition.opDef.deprecation.version ?? 0}.`);

  const off = registry.getAnywhere(kernelTopic, op.name).flatMap(({ scope }) => scope.off ?? []);
  if (off.length > 0) notes.push(`Left out: ${counted(off.length, "kernel")} under ${unique(off).join("; ")}.`);
  const inTests = op.kernels.length - withoutTests(op.kernels).length;
  if (inTests > 0) notes.push(`Left out: ${counted(inTests, "kernel")} in tests and examples.`);
  return notes;
}

/** The devices that have kernels. */
export function summarizeOp(name: string, registry: Registry): string[] {
  const kernels = withoutTests(gatherOp(name, registry).kernels);
  const served = new Set(kernels.map(({ device }) => device));
  return devicesOf(kernels).filter((device) => served.has(device));
}
