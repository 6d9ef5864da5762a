import { ensure, isSameData } from "../../core/collections";
import type { Flow, Scope } from "../../core/scope";
import type { FactIndex } from "./fact-index";
import type { FileReader, Outcome } from "./file-reader";
import type { FileChange } from "../languages/language";
import { isContext, roleOf, targetsOf } from "../settings/scopes";
import type { Settings } from "../settings/settings";
import type { IndexedFact } from "../workspace";

/** What reading one file gave, and what it looked at. */
interface StoredReading {
  readonly facts: readonly IndexedFact[];
  readonly looked: readonly string[];
  readonly absorbs: readonly string[];
}

/** Reads files into the index, and knows which of them a change outdates. */
export class Readings {
  readonly outdated = new Set<string>();
  /** The files whose text changed since they were read. */
  readonly edited = new Set<string>();
  /** The files that were left out, each with the limit that it passed. */
  readonly limits = new Map<string, string>();
  private readonly entries = new Map<string, StoredReading>();
  private readonly absorbers = new Map<string, Set<string>>();
  /** Built at the first change, so that a single run never pays for it. */
  private readersOf: Map<string, Set<string>> | undefined;

  constructor(
    private readonly reader: FileReader,
    private readonly index: FactIndex,
    private readonly settings: Settings,
    /** Those of the further release sets, in their order. */
    private readonly followers: readonly Readings[] = [],
  ) {}

  noteChanges(changes: readonly FileChange[]): void {
    if (!this.readersOf) {
      this.readersOf = new Map();
      for (const [unit, entry] of this.entries) this.link(unit, entry);
    }
    this.outdate(this.reader.forget(changes));
  }

  /** Has these files read again, and those whose reading looked at them. */
  outdate(files: Iterable<string>): void {
    for (const file of files) {
      if (this.reader.files.list.sources.has(file) || this.entries.has(file) || this.limits.has(file))
        this.outdated.add(file);
      for (const unit of this.readersOf?.get(file) ?? []) this.outdated.add(unit);
    }
  }

  read(file: string): void {
    const looked = this.reader.followsChanges ? new Set<string>() : undefined;
    const outcome = this.reader.read(file, looked);
    this.accept(file, outcome, looked && [...looked]);
  }

  accept(file: string, outcome: Outcome, looked: readonly string[] = []): void {
    this.outdated.delete(file);
    if (outcome.limit === undefined) this.limits.delete(file);
    else this.limits.set(file, outcome.limit);
    this.store(file, { facts: this.withScopes(file, outcome), looked, absorbs: outcome.absorbs ?? [] });
    this.followers.forEach((follower, index) => follower.accept(file, outcome.inOlderReleases?.[index] ?? outcome));
  }

  private withScopes(unit: string, { facts, stage }: Outcome): IndexedFact[] {
    if (facts.length === 0 || stage === undefined) return [];
    const plain: Scope = { unit, stage, role: roleOf(unit, this.settings), targets: targetsOf(unit, this.settings) };
    if (isContext(unit, this.settings)) Object.assign(plain, { isContext: true });
    let [scope, scopeFlow, scopeOnly]: [Scope, Flow, readonly string[] | undefined] = [plain, {}, undefined];
    return facts.map(({ topic, key, fact, flow, only }, sequence) => {
      // Neighbours mostly have the same scope, and share it.
      if (!isSameData(only, scopeOnly) || !isSameData(flow, scopeFlow)) {
        scope = Object.assign({}, plain, flow, { only });
        scopeFlow = flow;
        scopeOnly = only;
      }
      // A fact is copied only where a reader kept it, and gave it before.
      return { topic, key, fact: Object.assign("scope" in fact ? { ...fact } : fact, { scope, sequence }) };
    });
  }

  private store(unit: string, entry: StoredReading): void {
    const old = this.entries.get(unit);
    const isEmpty = entry.facts.length + entry.looked.length + entry.absorbs.length === 0;
    if (isEmpty && !old) return;
    for (const file of old?.looked ?? []) removeFrom(this.readersOf, file, unit);
    for (const file of old?.absorbs ?? []) removeFrom(this.absorbers, file, unit);
    if (isEmpty) this.entries.delete(unit);
    else this.entries.set(unit, entry);
    this.link(unit, entry);
    for (const file of entry.absorbs) ensure(this.absorbers, file, () => new Set()).add(unit);

    for (const file of new Set([unit, ...(old?.absorbs ?? []), ...entry.absorbs])) {
      this.index.replace(file, this.absorbers.has(file) ? [] : (this.entries.get(file)?.facts ?? []));
    }
  }

  private link(unit: string, entry: StoredReading): void {
    const { readersOf } = this;
    if (readersOf) for (const file of entry.looked) ensure(readersOf, file, () => new Set()).add(unit);
  }
}

function removeFrom(sets: Map<string, Set<string>> | undefined, key: string, member: string): void {
  const set = sets?.get(key);
  if (set?.delete(member) && set.size === 0) sets?.delete(key);
}
