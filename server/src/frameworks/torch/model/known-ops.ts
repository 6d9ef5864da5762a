import { ensure, firstNotBefore, unique } from "../../../core/collections";
import type { Registry } from "../../../core/registry";
import { torchCatalog } from "./catalog";
import { definitions, kernels } from "./facts";
import { namespaceOf, withoutNamespace, withoutOverload } from "./op-name";

const namesByList = new WeakMap<readonly string[], Map<string, string[]>>();

/** The op's schema as PyTorch prints it, from the files or else the catalog. */
export function schemaOf(op: string, registry: Registry): string | undefined {
  const written = registry.getAnywhere(definitions, op).filter((definition) => definition.schema !== undefined);
  const builtIn = registry.catalog(torchCatalog)?.definition(op);
  return (written.find((definition) => definition.scope.role === "main") ?? builtIn ?? written[0])?.schema;
}

/** The ops that the files or the catalog define under `namespace::name`, sorted. */
export function overloadsOf(packet: string, registry: Registry): string[] {
  const lists = [
    registry.keysBy(definitions, withoutOverload, withoutOverload(packet)),
    registry.catalog(torchCatalog)?.ops() ?? [],
  ];
  return unique(lists.flatMap((ops) => startingWith(packet, ops)))
    .filter((op) => isInPacket(op, packet))
    .sort();
}

/** The ops that the files or the catalog define and whose qualified name starts with the prefix, sorted. */
export function definedOps(prefix: string, registry: Registry): string[] {
  const builtIn = startingWith(prefix, registry.catalog(torchCatalog)?.ops() ?? []);
  return unique([...startingWith(prefix, registry.keys(definitions)), ...builtIn]).sort();
}

/** The ops of a namespace, each as `name.overload`: the files', then the catalog's. */
export function namesDefinedIn(namespace: string, registry: Registry): string[] {
  return [registry.keysBy(definitions, namespaceOf, namespace), registry.catalog(torchCatalog)?.ops() ?? []].flatMap(
    (ops) => namesIn(namespace, ops),
  );
}

/** The names in one namespace of a sorted list of ops, made once however many rules ask. */
function namesIn(namespace: string, ops: readonly string[]): readonly string[] {
  const known = ensure(namesByList, ops, () => new Map());
  return ensure(known, namespace, () => startingWith(`${namespace}::`, ops).map(withoutNamespace));
}

/** The ops that a typed name means: `aten::add` is every overload, `aten::add.Tensor` and `aten::relu.default` one. */
export function lookUp(typed: string, registry: Registry): string[] {
  const name = typed.replace(/^torch\.ops\.(\w+)\./, "$1::");
  if (!name.includes("::")) return lookUpUnqualified(name, registry);
  const wanted = name.replace(/\.default$/, "");
  const known = unique([...definedOps(wanted, registry), ...startingWith(wanted, registry.keys(kernels))]).sort();
  return known.filter((op) => (name.includes(".") ? op === wanted : isInPacket(op, wanted)));
}

/** `demo.scale` is how Python spells it. A bare `scale` may be in any namespace of the files, or else in `aten`. */
function lookUpUnqualified(name: string, registry: Registry): string[] {
  const dotted = name.includes(".") ? lookUp(name.replace(".", "::"), registry) : [];
  if (dotted.length > 0) return dotted;
  const namespaces = unique(registry.keys(definitions).map(namespaceOf));
  const inFiles = namespaces.flatMap((namespace) => lookUp(`${namespace}::${name}`, registry));
  return inFiles.length > 0 ? inFiles : lookUp(`aten::${name}`, registry);
}

function isInPacket(op: string, packet: string): boolean {
  return op.length === packet.length || op[packet.length] === ".";
}

export function startingWith(prefix: string, sorted: readonly string[]): string[] {
  const low = firstNotBefore(sorted, prefix);
  let end = low;
  while (sorted[end]?.startsWith(prefix)) end++;
  return sorted.slice(low, end);
}
