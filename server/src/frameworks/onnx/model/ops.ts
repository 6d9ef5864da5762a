/** How the exporters' names meet the dispatcher's. */
import { unique } from "../../../core/collections";
import type { Registry } from "../../../core/registry";
import { overloadsOf, schemaOf } from "../../torch/model/known-ops";
import { withoutOverload } from "../../torch/model/op-name";
import { parsePrinted, type Schema } from "../../torch/schema";
import { onnxCatalog } from "./catalog";
import { symbolics } from "./facts";
import { symbolicNameOf, withDefaultDomain } from "./names";
import { gatherGroup, type SymbolicGroup } from "../dispatch/table";
import { targetOf } from "../dispatch/translation-table";

export function keysOf(op: string): string[] {
  return unique([withoutOverload(op), targetOf(op)]);
}

/** Names that only the exporter has, such as `prim::Loop`. The dispatcher's ops are PyTorch's to look up. */
export function lookUp(typed: string, registry: Registry): string[] {
  const name = withDefaultDomain(typed);
  return isRegistered(name, registry) && overloadsOf(name, registry).length === 0 ? [name] : [];
}

/** The group that serves a dispatcher op, or the one of that name where no op has it (`aten::__and_`). */
export function groupFor(op: string, registry: Registry): SymbolicGroup {
  const packet = withoutOverload(op);
  const isOwnName = packet.endsWith("_") && lookUp(packet, registry).length > 0;
  return gatherGroup(isOwnName ? packet : symbolicNameOf(op), registry);
}

/** The ops whose nodes the exporter looks up under a name: all overloads, in-place ones included. */
function opsServedBy(name: string, registry: Registry): string[] {
  const ops = [name, `${name}_`].flatMap((packet) => overloadsOf(packet, registry));
  return ops.filter((op) => symbolicNameOf(op) === name);
}

/** Undefined unless the schemas of all those ops are known. */
export function schemasServedBy(name: string, registry: Registry): Schema[] | undefined {
  const ops = opsServedBy(name, registry);
  const schemas = ops.flatMap((op) => parsePrinted(schemaOf(op, registry)) ?? []);
  return schemas.length === ops.length ? schemas : undefined;
}

function isRegistered(name: string, registry: Registry): boolean {
  return registry.get(symbolics, name).length + (registry.catalog(onnxCatalog)?.symbolics(name).length ?? 0) > 0;
}
