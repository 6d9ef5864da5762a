import { groupBy } from "../../../core/collections";
import { isBuiltIn, type Fact } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { UNRESOLVED_NAMESPACE, type Fallback, type TorchKernel } from "../model/facts";
import { isShipped, overriddenKernels, shapeOf, type TorchOp } from "../model/op";
import { splitOpName } from "../model/op-name";
import { isMutated } from "../schema";
import type { DispatchEntry } from "./table";

/** What fills a row of a table. */
export type KernelOrFallback = TorchKernel | Fallback;

/** What the dispatcher holds for an op, in the configurations that agree on it. */
export interface Dispatch {
  /** Absent where all configurations do. */
  readonly configurations?: readonly string[];
  readonly isDefined: boolean;
  /** In load order, overridden ones included. A test's count only where the op is a test's. */
  readonly kernels: readonly TorchKernel[];
  readonly overridden: ReadonlySet<TorchKernel>;
  /** The kernel in force at each key. */
  readonly active: readonly TorchKernel[];
  readonly fallbacks: readonly Fallback[];
  /** Those, and the ones that another path through the code registers in their place, in load order. */
  readonly possibleFallbacks: readonly Fallback[];
}

/** One for each group of configurations that differ in the op. `fallbacks` are those of `gatherFallbacks`. */
export function dispatchesOf(op: TorchOp, fallbacks: readonly Fallback[], registry: Registry): Dispatch[] {
  const isProduct = op.definitions.length > 0 ? op.definitions.some(isShipped) : op.kernels.some(isShipped);
  const units = new Set([...op.definitions, ...op.kernels].map(({ scope }) => scope.unit));
  const counts = (fact: Fact) => isShipped(fact) || (!isProduct && units.has(fact.scope.unit));
  const [ownKernels, ownFallbacks] = [op.kernels.filter(counts), fallbacks.filter(counts)];

  const partial = [...op.definitions, ...ownKernels, ...ownFallbacks].filter(({ scope }) => scope.only);
  const signature = (name: string) => partial.map(({ scope }) => Number(scope.only?.includes(name))).join("");
  const groups = [...groupBy(registry.configurations, signature).values()];
  return groups.map((configurations) => {
    const isIn = ({ scope }: Fact) => !scope.only || scope.only.some((name) => configurations.includes(name));
    const kernels = ownKernels.filter(isIn);
    const overridden = overriddenKernels(kernels);
    const loaded = ownFallbacks.filter(isIn);
    const chosen = inForce(loaded);
    const open = chosen.filter(conditionOf).map(({ key }) => key);
    return {
      configurations: groups.length > 1 ? configurations : undefined,
      isDefined: op.definitions.some(isIn),
      kernels,
      overridden,
      active: inForce(kernels.filter((kernel) => !overridden.has(kernel))),
      fallbacks: chosen,
      possibleFallbacks: loaded.filter((each) => (open.includes(each.key) ? !isBuiltIn(each) : chosen.includes(each))),
    };
  });
}

/** What it takes for a registration to run, besides loading its file. */
export function conditionOf(registration: KernelOrFallback): string | undefined {
  const { scope } = registration;
  if (scope.template) return "in a template";
  // A body also stands for a whole file whose namespace is a macro's name.
  const isFileWide = "op" in registration && UNRESOLVED_NAMESPACE.test(splitOpName(registration.op).namespace);
  if (scope.body !== undefined && !isFileWide) return "if its function runs";
  return scope.branches?.length ? "if its branch runs" : undefined;
}

/** What `custom_op` registers in place of a fake or an autograd formula that it has not been given. */
export function isEmptySlot(registration: KernelOrFallback): boolean {
  const isImplied = registration.origin === "custom_op" && "implied" in registration && registration.implied === true;
  return isImplied && (registration.key === "Meta" || registration.key === "Autograd");
}

/** PyTorch's own Meta fallback and a `custom_op`'s empty slot exist only to say that a fake is missing. */
export function lacksMetaKernel(op: TorchOp, { label, source }: DispatchEntry<KernelOrFallback>): boolean {
  if (source.key !== "Meta" || source.fallthrough) return false;
  if (label === "backend fallback") return isBuiltIn(source) || source.kernel.includes("metaFallback");
  return isEmptySlot(source) && !needsNoFake(op);
}

/** PyTorch makes the fake itself for an op that only mutates, or that returns what it writes to under a tag. */
export function needsNoFake({ definition }: TorchOp): boolean {
  const schema = shapeOf(definition);
  if (definition?.tag === "inplace" || definition?.tag === "out") return true;
  return schema !== undefined && schema.returns.length === 0 && schema.arguments.some(isMutated);
}

/** Of those that never load together, the one that is sure to be there, or else the last. */
function inForce<R extends KernelOrFallback>(registrations: readonly R[]): R[] {
  return [...groupBy(registrations, ({ key }) => key).values()].flatMap(
    (atKey) => atKey.findLast((each) => !conditionOf(each) && !isBuiltIn(each)) ?? atKey.slice(-1),
  );
}
