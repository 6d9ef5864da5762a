import { rivals, unread, type Fact, type Topic, type Unread } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { sameSpan } from "../../../core/span";
import { torchCatalog } from "../model/catalog";
import {
  definitions,
  kernels,
  libraries,
  refusals,
  unreadKey,
  UNRESOLVED_NAMESPACE,
  type TorchKernel,
  type Refusal,
} from "../model/facts";
import { isShipped, type TorchOp } from "../model/op";
import { namespaceOf, withoutNamespace } from "../model/op-name";

type Named = Pick<TorchOp, "name" | "namespace">;

/** Whether `other` can be counted on where `fact` runs: a test's registrations serve only that test. */
export function serves(other: Fact, fact: Fact): boolean {
  return isShipped(other) || other.scope.unit === fact.scope.unit;
}

/** Whether the files, as `fact` sees them, define ops in the namespace or have its `TORCH_LIBRARY` block. */
export function definesOpsFor(fact: Fact, namespace: string, registry: Registry): boolean {
  const definesOps = registry
    .keysBy(definitions, namespaceOf, namespace)
    .some((op) => registry.getAnywhere(definitions, op).some((definition) => serves(definition, fact)));
  return (
    definesOps ||
    registry.get(libraries, namespace).some((each) => each.kind === "DEF" && each.block && serves(each, fact))
  );
}

/** Whether something that was not read, or whose namespace the build supplies, may add to the op as `fact` sees it. */
export function isIncomplete(what: "definition" | "kernel", op: Named, fact: Fact, registry: Registry): boolean {
  if (isPartOfPyTorch(registry)) return true;
  if (what === "kernel" && hasUnresolvedTwin(kernels, op, registry)) return true;
  const inNamespace = [op.namespace, undefined, ...unresolvedNamespaces(registry)].flatMap((namespace) =>
    registry.getAnywhere(unread, unreadKey(what, namespace)),
  );
  return [...inNamespace, ...unreadByName(what, op, registry)].some((other) => !isShipped(fact) || isShipped(other));
}

/** The unread registrations that are known to have the op's name. */
export function unreadByName(what: "definition" | "kernel", op: Named, registry: Registry): Unread[] {
  const name = withoutNamespace(op.name);
  return [op.namespace, undefined, ...unresolvedNamespaces(registry)].flatMap((namespace) =>
    registry.getAnywhere(unread, unreadKey(what, namespace, name)),
  );
}

/** Whether the op's name has such a fact in another namespace, which the build may make the same as the op's. */
export function hasUnresolvedTwin(topic: Topic, op: Named, registry: Registry): boolean {
  const name = withoutNamespace(op.name);
  if (UNRESOLVED_NAMESPACE.test(op.namespace)) {
    return registry.keysBy(topic, withoutNamespace, name).some((other) => other !== op.name);
  }
  return unresolvedNamespaces(registry).some(
    (namespace) => registry.getAnywhere(topic, `${namespace}::${name}`).length > 0,
  );
}

function unresolvedNamespaces(registry: Registry): string[] {
  return registry.keys(libraries).filter((namespace) => UNRESOLVED_NAMESPACE.test(namespace));
}

/** The files are some folders of PyTorch's source, so neither they nor a catalog hold all that it registers. */
export function isPartOfPyTorch(registry: Registry): boolean {
  return registry.isOwnSource(torchCatalog) && !registry.hasWholeSource(torchCatalog);
}

/** Whether a refused call of these kinds was meant for the op. It has its own finding, and needs no second. */
export function hasRefusal(op: string, kinds: readonly Refusal["kind"][], registry: Registry): boolean {
  const name = withoutNamespace(op);
  return kinds.some((kind) =>
    registry.getAnywhere(refusals, kind).some((each) => each.op && withoutNamespace(each.op) === name),
  );
}

/** The op's kernels, less those that come with a repeated definition, which has its own finding. */
export function kernelsApartFromRepeats(op: TorchOp): readonly TorchKernel[] {
  const repeats = [...rivals(op.definitions)].map(([, later]) => later);
  const comesWith = (kernel: TorchKernel, definition: Fact) =>
    sameSpan(kernel.span, definition.span) || (kernel.implied && kernel.scope.unit === definition.scope.unit);
  return repeats.length === 0
    ? op.kernels
    : op.kernels.filter((kernel) => !repeats.some((each) => comesWith(kernel, each)));
}

export function isFromPython(kernel: TorchKernel): boolean {
  return kernel.origin === "python" || kernel.origin === "custom_op" || ("python" in kernel && kernel.python === true);
}
