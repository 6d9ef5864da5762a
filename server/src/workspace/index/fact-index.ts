// The index holds every fact of the workspace, by topic and key: `torch/kernel` and `demo::scale`, for example. Facts are
// replaced one unit (a C++ translation unit, Python module or document) at a time. `readings.ts` fills the index, and the
// rules read it through the `Registry`.
import { ensure, firstNotBefore, groupBy, uniqueBy } from "../../core/collections";
import { compareLoadOrder, runsPerUnit, type Fact, type OpFact, type Topic } from "../../core/fact";
import { compareText } from "../../core/span";
import type { IndexedFact } from "../workspace";

/** Told once, when something that it looked at changes. */
export interface Observer {
  outdate(): void;
}

interface KeyEntry {
  readonly topic: Topic;
  readonly key: string;
  /** The facts of one unit stand together, in the order that it gave them. */
  facts: Fact[];
  observers: Set<Observer> | undefined;
  /** Made on first use: the facts in load order, and those of them that are not in a branch that is off. */
  anywhere: readonly Fact[] | undefined;
  active: readonly Fact[] | undefined;
}

interface KeyWatch {
  readonly observer: Observer;
  readonly isWanted: ((key: string) => boolean) | undefined;
}

interface TopicIndex {
  readonly entries: Map<string, KeyEntry>;
  readonly watches: Set<KeyWatch>;
  keys: readonly string[] | undefined;
  readonly groupings: Map<Grouping, Map<string, readonly string[]>>;
}

type Grouping = (key: string) => string;

const NO_FACTS: readonly Fact[] = [];
const NO_KEYS: readonly string[] = [];

export class FactIndex {
  private readonly topics = new Map<string, TopicIndex>();
  private readonly byUnit = new Map<string, readonly IndexedFact[]>();
  /** For a file such as a header, the other units that have facts in it. */
  private readonly includingUnits = new Map<string, Set<string>>();

  constructor(private readonly onChange: (topic: Topic, key: string) => void) {}

  replace(unit: string, facts: readonly IndexedFact[]): void {
    const old = this.byUnit.get(unit) ?? [];
    if (old.length + facts.length === 0) return;
    const wasFilled = new Map<KeyEntry, boolean>();
    for (const { topic, key, fact } of old) {
      const entry = this.entry(topic, key);
      if (!wasFilled.has(entry)) entry.facts = entry.facts.filter(({ scope }) => scope.unit !== unit);
      wasFilled.set(entry, true);
      for (const file of otherFiles(fact)) this.includingUnits.get(file)?.delete(unit);
    }
    for (const { topic, key, fact } of facts) {
      const entry = this.entry(topic, key);
      if (!wasFilled.has(entry)) wasFilled.set(entry, entry.facts.length > 0);
      entry.facts.push(fact);
      if (isInOtherFiles(fact))
        for (const file of otherFiles(fact)) ensure(this.includingUnits, file, () => new Set()).add(unit);
    }
    if (facts.length > 0) this.byUnit.set(unit, facts);
    else this.byUnit.delete(unit);

    // Patching the sorted keys and asking each watch costs time for every key that comes or goes. Past some number, starting afresh is cheaper.
    const isSmallChange = [...wasFilled].filter(([{ facts }, filled]) => filled !== facts.length > 0).length < 100;
    wasFilled.forEach((filled, entry) => {
      const { topic, key } = entry;
      const topicIndex = this.topicIndex(topic);
      entry.anywhere = entry.active = undefined;
      entry.observers?.forEach((observer) => observer.outdate());
      entry.observers?.clear();
      if (entry.facts.length === 0) topicIndex.entries.delete(key);
      if (filled !== entry.facts.length > 0) {
        topicIndex.keys = topicIndex.keys && isSmallChange ? toggled(topicIndex.keys, key) : undefined;
        if (!isSmallChange) topicIndex.groupings.clear();
        for (const [groupOf, groups] of topicIndex.groupings)
          groups.set(groupOf(key), toggled(groups.get(groupOf(key)) ?? NO_KEYS, key));
        for (const watch of topicIndex.watches) {
          if (isSmallChange && watch.isWanted?.(key) === false) continue;
          watch.observer.outdate();
          topicIndex.watches.delete(watch);
        }
      }
      this.onChange(topic, key);
    });
  }

  get(topic: Topic, key: string, where: "active" | "anywhere", observing?: Observing): readonly Fact[] {
    const entry = observing ? this.entry(topic, key) : this.topicIndex(topic).entries.get(key);
    if (!entry) return NO_FACTS;
    if (observing && !entry.observers?.has(observing.observer)) {
      (entry.observers ??= new Set()).add(observing.observer);
      observing.undo.push(() => this.release(topic, key, entry, observing.observer));
    }
    entry.anywhere ??= inLoadOrder(entry.facts);
    if (where === "anywhere") return entry.anywhere;
    return (entry.active ??= entry.anywhere.filter((fact) => fact.scope.off === undefined));
  }

  has(topic: Topic, key: string): boolean {
    return (this.topicIndex(topic).entries.get(key)?.facts.length ?? 0) > 0;
  }

  keys(topic: Topic, isWanted: KeyWatch["isWanted"], observing?: Observing): readonly string[] {
    const topicIndex = this.topicIndex(topic);
    watchKeys(topicIndex, isWanted, observing);
    topicIndex.keys ??= [...topicIndex.entries.keys()].filter((key) => this.has(topic, key)).sort();
    return isWanted ? topicIndex.keys.filter(isWanted) : topicIndex.keys;
  }

  keysBy(topic: Topic, groupOf: Grouping, group: string, observing?: Observing): readonly string[] {
    const topicIndex = this.topicIndex(topic);
    watchKeys(topicIndex, (key) => groupOf(key) === group, observing);
    const groups = ensure(topicIndex.groupings, groupOf, () => groupBy(this.keys(topic, undefined), groupOf));
    return groups.get(group) ?? NO_KEYS;
  }

  /** One with the same facts, which later changes leave alone. */
  copy(): FactIndex {
    const copy = new FactIndex(() => undefined);
    for (const [name, { entries, keys }] of this.topics) {
      const copied = [...entries].map(([key, entry]): [string, KeyEntry] => [
        key,
        { ...entry, facts: [...entry.facts], observers: undefined },
      ]);
      copy.topics.set(name, { ...newTopicIndex(), entries: new Map(copied), keys });
    }
    return copy;
  }

  /** Those that have facts. */
  units(): string[] {
    return [...this.byUnit.keys()];
  }

  factsIn(file: string): readonly IndexedFact[] {
    const units = [file, ...[...(this.includingUnits.get(file) ?? [])].sort()];
    const inFile = ({ fact }: IndexedFact) => fact.span.file === file || (fact as OpFact).nameSpan?.file === file;
    return units.flatMap((unit) => this.byUnit.get(unit)?.filter(inFile) ?? []);
  }

  private release(topic: Topic, key: string, entry: KeyEntry, observer: Observer): void {
    const { entries } = this.topicIndex(topic);
    entry.observers?.delete(observer);
    if (!entry.observers?.size && entry.facts.length === 0 && entries.get(key) === entry) entries.delete(key);
  }

  private topicIndex(topic: Topic): TopicIndex {
    return ensure(this.topics, topic.name, newTopicIndex);
  }

  private entry(topic: Topic, key: string): KeyEntry {
    const empty = (): KeyEntry => ({
      topic,
      key,
      facts: [],
      observers: undefined,
      anywhere: undefined,
      active: undefined,
    });
    return ensure(this.topicIndex(topic).entries, key, empty);
  }
}

function newTopicIndex(): TopicIndex {
  return { entries: new Map(), watches: new Set(), keys: undefined, groupings: new Map() };
}

function watchKeys({ watches }: TopicIndex, isWanted: KeyWatch["isWanted"], observing: Observing | undefined): void {
  if (!observing) return;
  const watch = { observer: observing.observer, isWanted };
  watches.add(watch);
  observing.undo.push(() => watches.delete(watch));
}

/** The look-ups of one check of one subject. Running `undo` unsubscribes from them, before the subject is checked again. */
export interface Observing {
  readonly observer: Observer;
  readonly undo: (() => void)[];
}

/** The sorted keys with this one added or, if it is among them, removed. */
function toggled(keys: readonly string[], key: string): readonly string[] {
  const at = firstNotBefore(keys, key);
  return keys[at] === key ? keys.toSpliced(at, 1) : keys.toSpliced(at, 0, key);
}

/** False for most facts, which then need no call of `otherFiles`. */
function isInOtherFiles({ span, nameSpan = span, scope }: Fact & Partial<OpFact>): boolean {
  return span.file !== scope.unit || nameSpan.file !== scope.unit;
}

function otherFiles({ span, nameSpan = span, scope }: Fact & Partial<OpFact>): string[] {
  return [nameSpan.file, span.file].filter((file) => file !== scope.unit);
}

function inLoadOrder(facts: readonly Fact[]): readonly Fact[] {
  if (facts[0]?.scope.unit === facts.at(-1)?.scope.unit) return [...facts];
  // Imports order only some pairs, so the result depends on the order going in: make that the same in every run.
  return withoutRepeats(facts.toSorted((a, b) => compareText(a.scope.unit, b.scope.unit))).sort(compareLoadOrder);
}

/**
 * A header gives the same facts in every unit that includes it. Only one unit's copy is kept, a main file's rather than a
 * test's. The exception is a registration that really runs once for each includer, where the repeat is a fault.
 */
function withoutRepeats(facts: Fact[]): Fact[] {
  if (facts.every((fact) => fact.span.file === fact.scope.unit)) return facts;
  const contents = new Map(facts.map((fact) => [fact, contentOf(fact)]));
  const content = (fact: Fact) => contents.get(fact);
  const weight = (fact: Fact) => Number(fact.scope.role === "main") + Number(runsPerUnit(fact));
  const surestFirst = facts.toSorted((a, b) => weight(b) - weight(a));
  const keptUnits = new Map(uniqueBy(surestFirst, content).map((fact) => [content(fact), fact.scope.unit]));
  return facts.filter((fact) => runsPerUnit(fact) || keptUnits.get(content(fact)) === fact.scope.unit);
}

function contentOf(fact: Fact): string {
  return JSON.stringify({ ...fact, scope: [fact.scope.only, fact.scope.off], sequence: 0 });
}
