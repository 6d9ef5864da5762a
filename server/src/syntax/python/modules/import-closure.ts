import { ensure } from "../../../core/collections";
import type { Memo } from "./memo";

/** The names of some kind that a module offers its importers, each with how far it is from an API. */
export type Exports = ReadonlyMap<string, number>;
export type ExportsOf = (file: string) => Exports;

export const NO_NAMES: Exports = new Map();

/** What each module exports, where that depends on what the modules that it imports do. */
export class ImportClosure {
  constructor(
    /** Tells its results in the memo from those of another closure. */
    private readonly kind: string,
    private readonly memo: Memo,
    private readonly importedBy: (file: string) => readonly string[],
    private readonly exportedBy: (file: string, exportsOf: ExportsOf) => Exports,
  ) {}

  readonly exportsOf: ExportsOf = (file) => {
    if (!this.memo.has(this.kind, file)) this.settleFrom(file);
    return this.memo.get(this.kind, file, () => NO_NAMES);
  };

  /** Imports may form circles, so all modules that this one leads to are gone through until none exports more. */
  private settleFrom(start: string): void {
    const importers = new Map<string, string[]>([[start, []]]);
    // The iteration of a map or a set takes in what is added on the way.
    for (const file of importers.keys()) {
      for (const target of this.importedBy(file))
        if (!this.memo.has(this.kind, target)) ensure(importers, target, () => []).push(file);
    }
    const found = new Map<string, Exports>();
    const soFar: ExportsOf = (file) => (importers.has(file) ? (found.get(file) ?? NO_NAMES) : this.exportsOf(file));
    const pending = new Set([...importers.keys()].reverse());
    for (const file of pending) {
      pending.delete(file);
      const known = soFar(file);
      const nearer = [...this.exportedBy(file, soFar)].filter(
        ([name, distance]) => distance < (known.get(name) ?? Infinity),
      );
      if (nearer.length === 0) continue;
      found.set(file, new Map([...known, ...nearer]));
      for (const importer of importers.get(file) ?? []) pending.add(importer);
    }
    for (const file of importers.keys()) {
      this.memo.get(this.kind, file, () => {
        for (const target of this.importedBy(file)) this.memo.dependOn(this.kind, target);
        return found.get(file) ?? NO_NAMES;
      });
    }
  }
}
