import { unique } from "../../../core/collections";
import { isBuiltIn, unread, type Fact } from "../../../core/fact";
import { nearest, typoDistanceFrom } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import { linksWith } from "../../../core/scope";
import { compareText } from "../../../core/span";
import { tensorflowCatalog, type TensorFlowCatalog } from "./catalog";
import { isTensorFlowDevice } from "./cpp-names";
import { isXlaBackend } from "./device";
import { definitions, kernels, relays, unreadKey, type TensorFlowDefinition, type TensorFlowKernel } from "./facts";
import type { OpDef } from "./op-def";

/** All that the catalog and the files say of one op name. */
export interface TensorFlowOp {
  readonly name: string;
  /** The one that TensorFlow keeps: its own, else the files' first, even from a branch that is off by assumption. */
  readonly definition?: TensorFlowDefinition;
  /** The files' definitions that some configuration has. */
  readonly definitions: readonly TensorFlowDefinition[];
  /** The catalog's, then the files' of every configuration, tests included. */
  readonly kernels: readonly TensorFlowKernel[];
  /** Present where the catalog defines the op. */
  readonly catalog?: TensorFlowCatalog;
}

export function gatherOp(name: string, registry: Registry): TensorFlowOp {
  const catalog = registry.catalog(tensorflowCatalog);
  const builtIn = catalog?.entry(name);
  const active = registry.get(definitions, name);
  const own = registry.get(kernels, name);
  return {
    name,
    definition: builtIn?.definition ?? withoutTests(active)[0] ?? registry.getAnywhere(definitions, name)[0],
    definitions: active,
    kernels: builtIn ? [...builtIn.kernels, ...own] : own,
    catalog: builtIn?.definition && catalog,
  };
}

/** The files' kernels, of every op. */
export function allKernels(registry: Registry): TensorFlowKernel[] {
  return registry.keys(kernels).flatMap((op) => registry.get(kernels, op));
}

/** The op's definition, unless a part of it is invalid or unread. */
export function wholeOpDef({ definition }: TensorFlowOp): OpDef | undefined {
  return definition?.incomplete ? undefined : definition?.opDef;
}

/** What an ordinary process holds. Tests and examples count only for an op that no main file registers for. */
export function withoutTests<F extends Fact>(facts: readonly F[]): readonly F[] {
  const isMain = (fact: Fact) => fact.scope.role === "main";
  const kept = facts.some(isMain) ? "main" : facts.some((fact) => fact.scope.role === "example") && "example";
  if (!kept && !facts.some(isBuiltIn)) return facts;
  return facts.filter((fact) => isBuiltIn(fact) || fact.scope.role === kept);
}

/** The definition to hold a registration against. Undefined where it is incomplete, or it is unclear which one loads. */
export function definitionFor(op: TensorFlowOp, fact: Fact): TensorFlowDefinition | undefined {
  if (op.catalog) return op.definition;
  // An op is defined for the whole process, whichever function or branch a kernel is registered in.
  const loaded = op.definitions.filter((definition) => linksWith(fact.scope, definition.scope));
  if (loaded.length < 2) return loaded[0]?.incomplete ? undefined : loaded[0];
  const beside = loaded.filter((definition) => definition.scope.unit === fact.scope.unit);
  const [first, ...others] = beside.length > 0 ? beside : withoutTests(loaded);
  const agree = others.every((other) => JSON.stringify(other.opDef) === JSON.stringify(first?.opDef));
  return agree && !first?.incomplete ? first : undefined;
}

/** Whether "this op has no such kernel on that device" can be claimed from `op.kernels`. */
export function knowsAllKernels(op: TensorFlowOp, device: string, registry: Registry): boolean {
  if (op.catalog && !op.catalog.devices.includes(device)) return false;
  if (!seesBuiltIns(registry) || registry.get(unread, unreadKey("kernel", op.name)).length > 0) return false;
  // A kernel whose very op is unknown casts doubt on the ops of its own file.
  const doubted = new Set(registry.get(unread, unreadKey("kernel")).map(({ scope }) => scope.unit));
  return doubted.size === 0 || !op.kernels.some(({ scope }) => doubted.has(scope.unit));
}

/** As `knowsAllKernels`, but the files alone decide for a plug-in's device: no build of TensorFlow has kernels for it. */
export function canClaimLack(op: TensorFlowOp, device: string, registry: Registry): boolean {
  if (isTensorFlowDevice(device)) return knowsAllKernels(op, device, registry);
  return knowsAllKernels({ ...op, catalog: undefined }, device, registry) && !unreadKernelOfAnyOp(registry);
}

/** The devices that only the files bring, as a plug-in does. Each has their kernels and `DEFAULT`'s, and no others. */
export function pluginDevices(registry: Registry): string[] {
  const devices = unique(allKernels(registry).flatMap(({ device, scope }) => (scope.role === "test" ? [] : device)));
  return devices.filter((device) => !isTensorFlowDevice(device) && !isXlaBackend(device)).sort(compareText);
}

/** `canClaimLack` for a device that a person names, which may be one that neither the catalog nor the files know. */
export function knowsKernelsOn(op: TensorFlowOp, device: string, registry: Registry): boolean {
  const isPlugIn = !isTensorFlowDevice(device) && pluginDevices(registry).includes(device);
  return (isPlugIn ? canClaimLack : knowsAllKernels)(op, device, registry);
}

/** A registration whose very op could not be read. In a plug-in, it may be the kernel of any built-in op. */
export function unreadKernelOfAnyOp(registry: Registry): Fact | undefined {
  return registry.get(unread, unreadKey("kernel")).find(({ scope }) => scope.role === "main");
}

/**
 * A plug-in with its own `REGISTER_KERNEL_BUILDER` hands its records to the C API from one place, and chooses there which
 * to register and under which device name. So a conflict with TensorFlow's own registrations may never come about.
 */
export function doubtOverBuiltIn(registry: Registry): string | undefined {
  const isRelayed = registry.get(relays, "").some(({ scope }) => scope.role === "main");
  return isRelayed ? "This plug-in chooses at run time what it registers, so that may not happen." : undefined;
}

/** False where only a part of TensorFlow's own tree is read: the catalog steps aside, and the rest is not seen. */
export function seesBuiltIns(registry: Registry): boolean {
  return !registry.isOwnSource(tensorflowCatalog) || registry.hasWholeSource(tensorflowCatalog);
}

/** Whether "there is no such op" can be claimed: no unread definition may be this one. */
export function isSurelyUndefined(op: TensorFlowOp, registry: Registry): boolean {
  if (op.definition || !seesBuiltIns(registry)) return false;
  if (registry.getAnywhere(unread, unreadKey("definition", op.name)).length > 0) return false;
  return !registry.getAnywhere(unread, unreadKey("definition")).some(({ scope }) => scope.role === "main");
}

/** Every op that the files or the catalog define. */
export function definedOps(registry: Registry): string[] {
  return unique([...registry.keys(definitions), ...(registry.catalog(tensorflowCatalog)?.opNames() ?? [])]);
}

/** The defined op that a name most likely means: one that differs by a `Package>` prefix, by case, or by a typo. */
export function nearestOp(name: string, registry: Registry): string | undefined {
  const wanted = bare(name);
  // This runs over thousands of names, and the last letter rules out most of them.
  const last = wanted.charCodeAt(wanted.length - 1) | LOWER_CASE;
  const isSameBare = (other: string) =>
    (other.charCodeAt(other.length - 1) | LOWER_CASE) === last &&
    other.length >= wanted.length &&
    bare(other) === wanted;
  const editsTo = typoDistanceFrom(name);
  const isAlike = (other: string) => other !== name && (isSameBare(other) || editsTo(other) < Infinity);
  const builtIn = registry.catalog(tensorflowCatalog)?.opNames() ?? [];
  const names = [...registry.keys(definitions, isAlike), ...builtIn.filter(isAlike)];
  return names.find(isSameBare) ?? nearest(name, names);
}

const LOWER_CASE = 0x20;

function bare(op: string): string {
  return op.replace(/^.*>|_/g, "").toLowerCase();
}
