import { ensure, firstNotBefore, uniqueBy } from "../../core/collections";
import { compareLoadOrder, runsPerUnit, type Fact, type OpFact, type Topic } from "../../core/fact";
import { compareText } from "../../core/span";
import type { IndexedFact } from "../workspace";

/** Told once, when something that it looked at changes. */
export interface Observer {
  outdate(): void;
}

interface Slot {
  readonly topic: Topic;
  readonly key: string;
  /** Those of one unit stand together, in their own order. */
  facts: Fact[];
  observers: Set<Observer> | undefined;
  anywhere: readonly Fact[] | undefined;
  active: readonly Fact[] | undefined;
}

interface KeyWatch {
  readonly observer: Observer;
  readonly isWanted: ((key: string) => boolean) | undefined;
}

interface Shelf {
  readonly slots: Map<string, Slot>;
  readonly watches: Set<KeyWatch>;
  keys: readonly string[] | undefined;
}

const NO_FACTS: readonly Fact[] = [];

/** The facts of all units, by topic and key. */
export class FactIndex {
  private readonly shelves = new Map<string, Shelf>();
  private readonly byUnit = new Map<string, readonly IndexedFact[]>();
  /** For a file, the other units that have facts in it. */
  private readonly guests = new Map<string, Set<string>>();

  constructor(private readonly onChange: (topic: Topic, key: string) => void) {}

  replace(unit: string, facts: readonly IndexedFact[]): void {
    const old = this.byUnit.get(unit) ?? [];
    if (old.length + facts.length === 0) return;
    const wasFilled = new Map<Slot, boolean>();
    for (const { topic, key, fact } of old) {
      const slot = this.slot(topic, key);
      if (!wasFilled.has(slot)) slot.facts = slot.facts.filter(({ scope }) => scope.unit !== unit);
      wasFilled.set(slot, true);
      for (const file of otherFiles(fact)) this.guests.get(file)?.delete(unit);
    }
    for (const { topic, key, fact } of facts) {
      const slot = this.slot(topic, key);
      if (!wasFilled.has(slot)) wasFilled.set(slot, slot.facts.length > 0);
      slot.facts.push(fact);
      if (isInOtherFiles(fact))
        for (const file of otherFiles(fact)) ensure(this.guests, file, () => new Set()).add(unit);
    }
    if (facts.length > 0) this.byUnit.set(unit, facts);
    else this.byUnit.delete(unit);

    const isSmallChange = wasFilled.size < 100;
    wasFilled.forEach((filled, slot) => {
      const { topic, key } = slot;
      const shelf = this.shelf(topic);
      slot.anywhere = slot.active = undefined;
      slot.observers?.forEach((observer) => observer.outdate());
      slot.observers?.clear();
      if (slot.facts.length === 0) shelf.slots.delete(key);
      if (filled !== slot.facts.length > 0) {
        shelf.keys = shelf.keys && isSmallChange ? toggled(shelf.keys, key) : undefined;
        for (const watch of shelf.watches) {
          if (isSmallChange && watch.isWanted?.(key) === false) continue;
          watch.observer.outdate();
          shelf.watches.delete(watch);
        }
      }
      this.onChange(topic, key);
    });
  }

  get(topic: Topic, key: string, where: "active" | "anywhere", observing?: Observing): readonly Fact[] {
    const slot = observing ? this.slot(topic, key) : this.shelf(topic).slots.get(key);
    if (!slot) return NO_FACTS;
    if (observing && !slot.observers?.has(observing.observer)) {
      (slot.observers ??= new Set()).add(observing.observer);
      observing.undo.push(() => this.release(topic, key, slot, observing.observer));
    }
    slot.anywhere ??= inLoadOrder(slot.facts);
    if (where === "anywhere") return slot.anywhere;
    return (slot.active ??= slot.anywhere.filter((fact) => fact.scope.off === undefined));
  }

  has(topic: Topic, key: string): boolean {
    return (this.shelf(topic).slots.get(key)?.facts.length ?? 0) > 0;
  }

  keys(topic: Topic, isWanted: KeyWatch["isWanted"], observing?: Observing): readonly string[] {
    const shelf = this.shelf(topic);
    if (observing) {
      const watch = { observer: observing.observer, isWanted };
      shelf.watches.add(watch);
      observing.undo.push(() => shelf.watches.delete(watch));
    }
    shelf.keys ??= [...shelf.slots.keys()].filter((key) => this.has(topic, key)).sort();
    return isWanted ? shelf.keys.filter(isWanted) : shelf.keys;
  }

  factsIn(file: string): readonly IndexedFact[] {
    const units = [file, ...[...(this.guests.get(file) ?? [])].sort()];
    const inFile = ({ fact }: IndexedFact) => fact.span.file === file || (fact as OpFact).nameSpan?.file === file;
    return units.flatMap((unit) => this.byUnit.get(unit)?.filter(inFile) ?? []);
  }

  private release(topic: Topic, key: string, slot: Slot, observer: Observer): void {
    const { slots } = this.shelf(topic);
    slot.observers?.delete(observer);
    if (!slot.observers?.size && slot.facts.length === 0 && slots.get(key) === slot) slots.delete(key);
  }

  private shelf(topic: Topic): Shelf {
    return ensure(this.shelves, topic.name, newShelf);
  }

  private slot(topic: Topic, key: string): Slot {
    const empty = (): Slot => ({ topic, key, facts: [], observers: undefined, anywhere: undefined, active: undefined });
    return ensure(this.shelf(topic).slots, key, empty);
  }
}

function newShelf(): Shelf {
  return { slots: new Map(), watches: new Set(), keys: undefined };
}

/** One round of looking. Running `undo` ends it, so that nothing is kept for look-ups that no one makes any more. */
export interface Observing {
  readonly observer: Observer;
  readonly undo: (() => void)[];
}

/** The sorted keys with this one added or, if it is among them, removed. */
function toggled(keys: readonly string[], key: string): readonly string[] {
  const at = firstNotBefore(keys, key);
  return keys[at] === key ? keys.toSpliced(at, 1) : keys.toSpliced(at, 0, key);
}

/** Spares most facts the list that `otherFiles` makes. */
function isInOtherFiles({ span, nameSpan = span, scope }: Fact & Partial<OpFact>): boolean {
  return span.file !== scope.unit || nameSpan.file !== scope.unit;
}

function otherFiles({ span, nameSpan = span, scope }: Fact & Partial<OpFact>): string[] {
  return [nameSpan.file, span.file].filter((file) => file !== scope.unit);
}

function inLoadOrder(facts: readonly Fact[]): readonly Fact[] {
  if (facts[0]?.scope.unit === facts.at(-1)?.scope.unit) return [...facts];
  // Imports order only some pairs, so the result depends on the order going in: make that the same in every run.
  return withoutEchoes(facts.toSorted((a, b) => compareText(a.scope.unit, b.scope.unit))).sort(compareLoadOrder);
}

/** A header that several units include says the same thing in each. Unless each runs it, one speaks for all, a main file if any. */
function withoutEchoes(facts: Fact[]): Fact[] {
  if (facts.every((fact) => fact.span.file === fact.scope.unit)) return facts;
  const contents = new Map(facts.map((fact) => [fact, contentOf(fact)]));
  const content = (fact: Fact) => contents.get(fact);
  const weight = (fact: Fact) => Number(fact.scope.role === "main") + Number(runsPerUnit(fact));
  const surestFirst = facts.toSorted((a, b) => weight(b) - weight(a));
  const speakers = new Map(uniqueBy(surestFirst, content).map((fact) => [content(fact), fact.scope.unit]));
  return facts.filter((fact) => runsPerUnit(fact) || speakers.get(content(fact)) === fact.scope.unit);
}

function contentOf(fact: Fact): string {
  return JSON.stringify({ ...fact, scope: [fact.scope.only, fact.scope.off], sequence: 0 });
}
