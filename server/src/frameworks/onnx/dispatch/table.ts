import { ensure } from "../../../core/collections";
import { compareLoadOrder, unread, type Fact } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { loadsWith } from "../../../core/scope";
import { sameSpan } from "../../../core/span";
import { isShipped } from "../../torch/model/op";
import { onnxCatalog } from "../model/catalog";
import { symbolics, unreadKey, unregistrations, type Symbolic, type Unregistration } from "../model/facts";
import { servingOpset, TARGETS } from "../model/opsets";

/** All that the catalog and the files say about one name of the TorchScript exporter. */
export interface SymbolicGroup {
  readonly name: string;
  /** In load order. */
  readonly symbolics: readonly Symbolic[];
  readonly unregistrations: readonly Unregistration[];
  /** Some registration for this very name could not be read. */
  readonly incomplete: boolean;
  readonly views: Map<string, SymbolicsByOpset>;
}

export interface ChosenSymbolic {
  readonly symbolic: Symbolic;
  readonly registeredAt: number;
}

/** The function that the registry holds at each opset, with both layers merged. */
export type SymbolicsByOpset = ReadonlyMap<number, Symbolic>;

export function gatherGroup(name: string, registry: Registry): SymbolicGroup {
  const written = mergeLoops(registry.get(symbolics, name));
  const builtIn = (registry.catalog(onnxCatalog)?.symbolics(name) ?? []).filter(
    (symbolic) => !written.some((other) => restates(other, symbolic)),
  );
  return {
    name,
    symbolics: [...builtIn.filter(({ late }) => !late), ...written, ...builtIn.filter(({ late }) => late)],
    unregistrations: registry.get(unregistrations, name),
    incomplete: registry.get(unread, unreadKey(name)).length > 0,
    views: new Map(),
  };
}

/** What is left at the end of loading. Tests and examples count only where nothing else registers the name. */
export function finalSlots(group: SymbolicGroup): SymbolicsByOpset {
  const shipped = group.symbolics.filter(isShipped);
  return slotsOf(shipped.length > 0 ? shipped : group.symbolics, group);
}

/** The registry of a process that holds `symbolic`: at the end of loading, or just before it is unregistered. */
export function slotsAround(symbolic: Symbolic, group: SymbolicGroup): SymbolicsByOpset {
  const end = symbolic.opsets.flatMap((opset) => unregistrationOf(symbolic, opset, group) ?? [])[0];
  const isInTime = (fact: Fact) => !end || compareLoadOrder(fact, end) < 0;
  const isPeer = (other: Symbolic) => isShipped(other) >= isShipped(symbolic) && loadsWith(other.scope, symbolic.scope);
  return view(group, ["around", symbolic.scope, end?.span], () => {
    const peers = group.symbolics.filter((other) => isPeer(other) && isInTime(other));
    return slotsOf(peers, { ...group, unregistrations: group.unregistrations.filter(isInTime) });
  });
}

export function choose(slots: SymbolicsByOpset, target: number): ChosenSymbolic | undefined {
  const registeredAt = servingOpset(target, slots.keys());
  const symbolic = registeredAt === undefined ? undefined : slots.get(registeredAt);
  return symbolic && registeredAt !== undefined ? { symbolic, registeredAt } : undefined;
}

/** The opsets at which an export succeeds, each with its function. */
export function servedTargets(slots: SymbolicsByOpset): { target: number; symbolic: Symbolic }[] {
  return TARGETS.flatMap((target) => {
    const symbolic = choose(slots, target)?.symbolic;
    return symbolic && !isBlocked(symbolic) ? [{ target, symbolic }] : [];
  });
}

export function targetsServedBy(symbolic: Symbolic, slots: SymbolicsByOpset): number[] {
  return TARGETS.filter((target) => choose(slots, target)?.symbolic === symbolic);
}

/** The base layer alone, as far as it loads with `fact`. */
export function baseSlots(fact: Fact, group: SymbolicGroup): SymbolicsByOpset {
  const isBase = (other: Symbolic) => other.layer === "base" && loadsWith(other.scope, fact.scope);
  return view(group, ["base", fact.scope], () => slotsOf(group.symbolics.filter(isBase), group));
}

/** The call that takes a custom function away from one of its opsets, if there is one. */
export function unregistrationOf(symbolic: Symbolic, opset: number, group: SymbolicGroup): Unregistration | undefined {
  if (symbolic.layer !== "custom") return undefined;
  return group.unregistrations.find(
    (removal) =>
      removal.opset === opset &&
      compareLoadOrder(symbolic, removal) < 0 &&
      isShipped(removal) >= isShipped(symbolic) &&
      loadsWith(symbolic.scope, removal.scope),
  );
}

/** PyTorch fills the opsets that an op cannot be exported at with a function that raises. */
export function isBlocked(symbolic: Symbolic): boolean {
  return symbolic.function === "_block_list_in_opset";
}

/** Registrations of one scope see the same registry, so it is worked out once for all of them. */
function view(group: SymbolicGroup, key: unknown, make: () => SymbolicsByOpset): SymbolicsByOpset {
  return ensure(group.views, JSON.stringify(key), make);
}

function slotsOf(inOrder: readonly Symbolic[], group: SymbolicGroup): SymbolicsByOpset {
  const layers = { base: new Map<number, Symbolic>(), custom: new Map<number, Symbolic>() };
  for (const symbolic of inOrder) {
    for (const opset of symbolic.opsets) {
      if (!unregistrationOf(symbolic, opset, group)) layers[symbolic.layer].set(opset, symbolic);
    }
  }
  return new Map([...layers.base, ...layers.custom]);
}

/** A loop over opsets is one registration with all of them. */
function mergeLoops(facts: readonly Symbolic[]): Symbolic[] {
  const merged: Symbolic[] = [];
  for (const fact of facts) {
    const open = merged.at(-1);
    if (open && isSameRegistration(open, fact)) {
      merged[merged.length - 1] = { ...open, opsets: [...new Set([...open.opsets, ...fact.opsets])] };
    } else merged.push(fact);
  }
  return merged;
}

function isSameRegistration(a: Symbolic, b: Symbolic): boolean {
  return sameSpan(a.span, b.span) && a.function === b.function && a.layer === b.layer && loadsWith(a.scope, b.scope);
}

/** The files may be the very source of a catalog's entry: the exporter's own modules, or a plug-in in a snapshot. */
function restates(written: Symbolic, recorded: Symbolic): boolean {
  if (written.layer !== recorded.layer) return false;
  const isSource = written.isOwnSource || (written.layer === "custom" && written.function === recorded.function);
  return isSource && recorded.opsets.every((opset) => written.opsets.includes(opset));
}
