import type { Catalog, CatalogSection } from "./catalog";
import type { Fact, Topic } from "./fact";

/** Everything that is registered. Each look-up made while judging is recorded, to know what an edit outdates. */
export interface Registry {
  /** The configurations being judged. */
  readonly configurations: readonly string[];
  /** The facts in the files that some configuration has, in load order. */
  get<F extends Fact>(topic: Topic<F>, key: string): readonly F[];
  /** Those, and the facts of branches that are off only by assumption: the scope for "there is no such op". */
  getAnywhere<F extends Fact>(topic: Topic<F>, key: string): readonly F[];
  /** The keys for which `getAnywhere` gives something, sorted. With `isWanted` only some, and the others outdate nothing. */
  keys(topic: Topic, isWanted?: (key: string) => boolean): readonly string[];
  /**
   * Those of the keys that `groupOf` puts in one group, such as a namespace's ops. Give the same function each time: the
   * groups are made once for it.
   */
  keysBy(topic: Topic, groupOf: (key: string) => string, group: string): readonly string[];
  /** Undefined with `--catalog none`, and where the framework's own source is being read. */
  catalog<T extends Catalog>(section: CatalogSection<T>): T | undefined;
  /** As `catalog`, but also in the framework's own source, which may be of another release. So it can only excuse a fault. */
  releasedCatalog<T extends Catalog>(section: CatalogSection<T>): T | undefined;
  /** Whether the files lie in the source tree of that section's framework. */
  isOwnSource(section: CatalogSection): boolean;
  /** Whether they take in that whole tree. With only a part of it, and no catalog, no op can be called missing. */
  hasWholeSource(section: CatalogSection): boolean;
  /** A file's text, for making edits. Not recorded, so a finding's message must not depend on it. */
  text(file: string): string | undefined;
}
