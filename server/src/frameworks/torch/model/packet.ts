import type { Registry } from "../../../core/registry";
import { torchCatalog, type ScriptOverload } from "./catalog";
import { overloadsOf } from "./known-ops";
import { splitOpName } from "./op-name";
import { uses, type TorchUse } from "./uses";

/** What `torch.ops.namespace.name` is: all overloads of one name, with the places that use them. */
export interface Packet {
  /** `namespace::name`. */
  readonly name: string;
  readonly namespace: string;
  /** The dispatcher's, from the files or the catalog. */
  readonly overloads: readonly string[];
  /** Those that may exist besides: TorchScript's, and in PyTorch's own source, those of its release. */
  readonly others: readonly ScriptOverload[];
  /** The catalog does not say which overloads TorchScript has, so there may be any. */
  readonly mayHaveMore: boolean;
  readonly uses: readonly TorchUse[];
}

export function gatherPacket(name: string, registry: Registry): Packet {
  const { namespace } = splitOpName(name);
  const released = registry.releasedCatalog(torchCatalog);
  const scripted = released?.scriptOverloads(name);
  const unseen = registry.catalog(torchCatalog) ? [] : (released?.overloadsOf(name) ?? []);
  return {
    name,
    namespace,
    overloads: overloadsOf(name, registry),
    others: [...(scripted ?? []), ...unseen.map((op) => ({ op, schema: released?.definition(op)?.schema ?? "" }))],
    mayHaveMore: scripted === undefined && /^(aten|prim|profiler|onnx)$/.test(namespace),
    uses: registry.get(uses, name),
  };
}
