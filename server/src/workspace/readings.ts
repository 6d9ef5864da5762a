import { ensure } from "../core/collections";
import { LimitError } from "../core/errors";
import type { Scope } from "../core/scope";
import type { FactIndex } from "./fact-index";
import { anyFileNamed, type Files } from "./files";
import type { FileChange, Language, Reading } from "./languages/language";
import { roleOf, targetsOf } from "./scopes";
import type { Settings } from "./settings";
import type { IndexedFact } from "./workspace";

/** What reading one file gave, and what it looked at. */
interface Entry {
  readonly facts: readonly IndexedFact[];
  readonly looked: readonly string[];
  readonly absorbs: readonly string[];
}

/** Reads files into the index, and knows which of them a change outdates. */
export class Readings {
  readonly outdated = new Set<string>();
  /** The files that were left out, each with the limit that it passed. */
  readonly limits = new Map<string, string>();
  private readonly entries = new Map<string, Entry>();
  private readonly absorbers = new Map<string, Set<string>>();
  /** Built at the first change, so that a single run never pays for it. */
  private readersOf: Map<string, Set<string>> | undefined;

  constructor(
    private readonly languages: readonly Language[],
    private readonly files: Files,
    private readonly index: FactIndex,
    private readonly settings: Settings,
    private readonly log: (message: string) => void,
  ) {}

  noteChanges(changes: readonly FileChange[]): void {
    if (!this.readersOf) {
      this.readersOf = new Map();
      for (const [unit, entry] of this.entries) this.link(unit, entry);
    }
    const changed = changes.flatMap(({ file, kind }) => (kind === "edited" ? [file] : [file, anyFileNamed(file)]));
    for (const language of this.languages) for (const file of language.forget?.(changes) ?? []) changed.push(file);
    for (const file of changed) {
      if (this.files.list.sources.has(file) || this.entries.has(file) || this.limits.has(file)) this.outdated.add(file);
      for (const unit of this.readersOf.get(file) ?? []) this.outdated.add(unit);
    }
  }

  /** Gives a promise only where a parser must load first; the file then stays outdated, to be read again. */
  read(file: string): Promise<unknown> | undefined {
    const language = this.files.list.sources.has(file) ? this.languages.find((each) => each.claims(file)) : undefined;
    const looked = new Set<string>();
    let reading: Reading = { facts: [] };
    this.limits.delete(file);
    this.outdated.delete(file);
    try {
      const result = language?.read(file, this.files.recording(file, looked)) ?? reading;
      if (result instanceof Promise) return this.awaitParser(file, result);
      reading = result;
    } catch (error) {
      this.fail(file, error);
    }
    const facts = language ? this.withScopes(file, language, reading) : [];
    this.store(file, { facts, looked: [...looked], absorbs: reading.absorbs ?? [] });
    return undefined;
  }

  private async awaitParser(file: string, loading: Promise<unknown>): Promise<void> {
    this.outdated.add(file);
    try {
      await loading;
    } catch (error) {
      // A limit shows again when the file is read with the parser at hand.
      if (error instanceof LimitError) return;
      this.outdated.delete(file);
      this.fail(file, error);
    }
  }

  private fail(file: string, error: unknown): void {
    if (error instanceof LimitError) this.limits.set(file, error.message);
    else this.log(`internal error while reading ${file}: ${error instanceof Error ? error.stack : String(error)}`);
  }

  private withScopes(unit: string, { stage }: Language, { facts }: Reading): IndexedFact[] {
    if (facts.length === 0) return [];
    const plain: Scope = { unit, stage, role: roleOf(unit, this.settings), targets: targetsOf(unit, this.settings) };
    return facts.map(({ topic, key, fact, flow, only }, sequence) => {
      const isPlain = only === undefined && Object.values(flow).every((value) => value === undefined);
      return { topic, key, fact: { ...fact, scope: isPlain ? plain : { ...plain, ...flow, only }, sequence } };
    });
  }

  private store(unit: string, entry: Entry): void {
    const old = this.entries.get(unit);
    for (const file of old?.looked ?? []) removeFrom(this.readersOf, file, unit);
    for (const file of old?.absorbs ?? []) removeFrom(this.absorbers, file, unit);
    if (entry.facts.length + entry.looked.length > 0) this.entries.set(unit, entry);
    else this.entries.delete(unit);
    this.link(unit, entry);
    for (const file of entry.absorbs) ensure(this.absorbers, file, () => new Set()).add(unit);

    for (const file of new Set([unit, ...(old?.absorbs ?? []), ...entry.absorbs])) {
      this.index.replace(file, this.absorbers.has(file) ? [] : (this.entries.get(file)?.facts ?? []));
    }
  }

  private link(unit: string, entry: Entry): void {
    const { readersOf } = this;
    if (readersOf) for (const file of entry.looked) ensure(readersOf, file, () => new Set()).add(unit);
  }
}

function removeFrom(sets: Map<string, Set<string>> | undefined, key: string, member: string): void {
  const set = sets?.get(key);
  if (set?.delete(member) && set.size === 0) sets?.delete(key);
}
