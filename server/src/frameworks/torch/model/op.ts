import { ensure, groupBy, unique } from "../../../core/collections";
import { compareLoadOrder, isBuiltIn, type Fact } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { loadsWith } from "../../../core/scope";
import { torchCatalog, traitsIn } from "./catalog";
import { definitions, fallbacks, kernels, type TorchDefinition, type Fallback, type TorchKernel } from "./facts";
import type { KeySpace } from "./keys";
import { splitOpName } from "./op-name";
import { parsePrinted, type Schema } from "../schema";
import { variantKernels, variantOps } from "../read/yaml/variants";

/** One overload, from the catalog and the files. Both lists are in load order and hold only what takes effect. */
export interface TorchOp {
  /** `namespace::name` or `namespace::name.overload`. */
  readonly name: string;
  readonly namespace: string;
  /** Without those that a guard skips, or that a later `custom_op` replaces. */
  readonly definitions: readonly TorchDefinition[];
  /** The one to show and to check against: a main file's before a test's. */
  readonly definition?: TorchDefinition;
  /** Without those that a guard skips, a `custom_op`'s slots once filled, and a replaced `custom_op`'s. */
  readonly kernels: readonly TorchKernel[];
  /** The kernels whose guard finds the key taken. */
  readonly skipped: readonly TorchKernel[];
}

export function gatherOp(name: string, registry: Registry): TorchOp {
  const builtIn = builtInPart(name, registry);
  const written = [...builtIn.definitions, ...registry.get(definitions, name)];
  const unguarded = written.filter((each) => !each.guarded || !isPreempted(each, written, (other) => other.guarded));

  const customOps = unguarded.filter(isCustomOp);
  const survives = (fact: TorchDefinition | TorchKernel) => !isCustomOp(fact) || !isReplaced(fact, customOps);
  const inForce = unguarded.filter(survives);

  const inSlot = (kernel: TorchKernel): TorchKernel =>
    (kernel.reusesSlot || (kernel.fake && kernel.lookedUpBy)) && customOps.length > 0
      ? { ...kernel, origin: "custom_op" }
      : kernel;
  const all = [...builtIn.kernels, ...writtenKernels(name, registry).map(inSlot).filter(survives)];
  const byKey = groupBy(all, (kernel) => kernel.key);
  const atKeyOf = (kernel: TorchKernel) => byKey.get(kernel.key) ?? [];
  const isGuarded = (kernel: TorchKernel) => kernel.guard === "key-free";
  const skipped = new Set(all.filter((kernel) => isGuarded(kernel) && isPreempted(kernel, atKeyOf(kernel), isGuarded)));

  return {
    name,
    namespace: splitOpName(name).namespace,
    definitions: inForce,
    definition: inForce.find((each) => isShipped(each) && each.schema !== undefined) ?? inForce[0],
    kernels: all.filter((kernel) => !skipped.has(kernel) && !isFilledSlot(kernel, atKeyOf(kernel))),
    skipped: [...skipped],
  };
}

/** The definition's arguments and results. Where a default is computed, it lacks all defaults. */
export function shapeOf(definition: TorchDefinition | undefined): Schema | undefined {
  return parsePrinted(
    definition?.schema ?? (definition?.withoutDefaults && definition.op + definition.withoutDefaults),
  );
}

/** The ops that the files define or register for, in some configuration, sorted by name. */
export function opsInFiles(registry: Registry): string[] {
  const isLoaded = (op: string) => registry.get(definitions, op).length + registry.get(kernels, op).length > 0;
  const named = [...registry.keys(definitions), ...registry.keys(kernels)].filter(isLoaded);
  return unique([...named, ...variantOps(registry)]).sort();
}

/** The kernels that a later one of their key replaces. `kernels` are those of one configuration, in load order. */
export function overriddenKernels(kernels: readonly TorchKernel[]): Set<TorchKernel> {
  const overridden = new Set<TorchKernel>();
  const survivors = new Map<string, TorchKernel[]>();
  // Only the catalog's kernels meet those of another function body, and only tests those of a test.
  const placeOf = (key: string, { scope }: TorchKernel, unit: string) => `${key} ${scope.body ?? ""} ${unit}`;
  const takenKeys = new Set<string>();
  for (const kernel of kernels.toReversed()) {
    const { key, scope } = kernel;
    const [shared, own] = [placeOf(key, kernel, ""), placeOf(key, kernel, isShipped(kernel) ? "" : scope.unit)];
    const replaces = (later: TorchKernel) => loadsWith(later.scope, scope);
    const isReplaced = isBuiltIn(kernel)
      ? takenKeys.has(key)
      : (survivors.get(own)?.some(replaces) ?? false) || (survivors.get(shared)?.some(replaces) ?? false);
    if (isReplaced) overridden.add(kernel);
    else ensure(survivors, own, () => []).push(kernel);
    if (isShipped(kernel) && !scope.template) takenKeys.add(key);
  }
  return overridden;
}

/** The catalog's and the files' fallbacks, in load order for each key. */
export function gatherFallbacks(registry: Registry): Fallback[] {
  const written = registry.keys(fallbacks).flatMap((key) => registry.get(fallbacks, key));
  return [...(registry.catalog(torchCatalog)?.fallbacks ?? []), ...written];
}

export function keySpaceIn(registry: Registry): KeySpace {
  return traitsIn(registry).keySpace;
}

/** Part of the product, as opposed to a test or an example. */
export function isShipped(fact: Fact): boolean {
  return fact.scope.role === "main" || isBuiltIn(fact);
}

function writtenKernels(name: string, registry: Registry): readonly TorchKernel[] {
  const [named, variants] = [registry.get(kernels, name), variantKernels(name, registry)];
  return variants.length > 0 ? [...named, ...variants].sort(compareLoadOrder) : named;
}

/** A copy of `native_functions.yaml` among the files stands for the entry that the catalog was built from. */
function builtInPart(name: string, registry: Registry): Pick<TorchOp, "definitions" | "kernels"> {
  const catalog = registry.catalog(torchCatalog);
  const [definition, builtIn] = [catalog?.definition(name), catalog?.kernels(name) ?? []];
  const isNative = (fact: TorchDefinition | TorchKernel) => fact.origin === "native_yaml";
  if (!registry.get(definitions, name).some(isNative))
    return { definitions: definition ? [definition] : [], kernels: builtIn };
  const given = registry.get(kernels, name).filter(isNative);
  const isRestated = ({ key }: TorchKernel) =>
    key.startsWith("Composite") || given.some((kernel) => kernel.key === key);
  return { definitions: [], kernels: builtIn.filter((kernel) => !isRestated(kernel)) };
}

function alwaysLoadsWith(later: Fact, earlier: Fact): boolean {
  if (!loadsWith(later.scope, earlier.scope) || (isShipped(earlier) && !isShipped(later))) return false;
  const { only } = later.scope;
  return !only || (earlier.scope.only?.every((configuration) => only.includes(configuration)) ?? false);
}

/** The order of two modules is a guess, and a guard is written for the case that the other came first. */
function isPreempted<F extends Fact>(fact: F, all: readonly F[], isGuarded: (other: F) => boolean | undefined) {
  // The guard is itself a branch. Whenever it is tested, whatever loads unconditionally is there.
  const unconditional = { ...fact, scope: { ...fact.scope, body: undefined, branches: undefined } };
  return all.some((other) => {
    if (other === fact || !(alwaysLoadsWith(other, fact) || alwaysLoadsWith(other, unconditional))) return false;
    return compareLoadOrder(other, fact) < 0 || (other.scope.unit !== fact.scope.unit && !isGuarded(other));
  });
}

function isCustomOp(fact: TorchDefinition | TorchKernel): boolean {
  return fact.origin === "custom_op";
}

/** A second `custom_op` of a name destroys the first one's library, and with it all that it registered. */
function isReplaced(fact: Fact, customOps: readonly TorchDefinition[]): boolean {
  const next = customOps.findLast((other) => alwaysLoadsWith(other, fact));
  if (!next || compareLoadOrder(fact, next) >= 0) return false;
  return customOps.some(
    (owner) => owner !== next && compareLoadOrder(owner, fact) <= 0 && loadsWith(owner.scope, next.scope),
  );
}

function isFilledSlot(slot: TorchKernel, atKey: readonly TorchKernel[]): boolean {
  if (!slot.implied || !isCustomOp(slot)) return false;
  return atKey.some(
    (other) => !other.implied && (isCustomOp(other) || other.fake) && isShipped(other) >= isShipped(slot),
  );
}
