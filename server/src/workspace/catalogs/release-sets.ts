// A release set has one release of each framework. There is one set, unless the user names several releases of a
// framework: the first set then has the newest of each, and every further set differs from it in one release.
import { openSection, openSnapshot, type Catalog, type CatalogSection } from "../../core/catalog";
import { ensure, groupBy, unique } from "../../core/collections";
import { UserError } from "../../core/errors";
import type { ReleaseSummary } from "../../core/finding";
import { minorOf } from "../../core/version";
import { FRAMEWORKS } from "../../frameworks";
import type { CppReader, ReleaseMacros } from "../../syntax/cpp/reader";
import { baseName } from "../files/paths";
import type { ReleaseChoice } from "../settings/releases";
import type { Settings } from "../settings/settings";
import { readBundled, readCatalogFile } from "./catalog-file";

interface CatalogSource {
  /** `bundled`, `none` or a file. */
  readonly catalog: string;
  readonly snapshot: Readonly<Record<string, unknown>>;
  /** Shared by all sets. */
  readonly opened: Map<string, Catalog>;
}

export interface ReleaseSets {
  readonly sets: readonly [ReleaseSet, ...ReleaseSet[]];
  /** Why the user's snapshot cannot be read. The bundled catalogs then stand in. */
  readonly problem?: string;
}

export function releaseSetsOf({ catalog, fileSystem, releases }: Settings): ReleaseSets {
  const setsWith = (source: CatalogSource): ReleaseSets["sets"] => {
    const lists = [...groupBy(releases, ({ bundled }) => bundled.framework).values()];
    const newest = lists.flatMap((list) => list.slice(0, 1));
    const older = lists.flatMap((list) => list.slice(1)).filter((choice) => applies(choice, source));
    return [new ReleaseSet(source, newest), ...older.map((choice) => new ReleaseSet(source, [choice, ...newest]))];
  };
  try {
    const snapshot = catalog.includes("/") ? readCatalogFile(fileSystem, catalog) : {};
    return { sets: setsWith({ catalog, snapshot, opened: new Map() }) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { sets: setsWith({ catalog: "bundled", snapshot: {}, opened: new Map() }), problem: error.message };
  }
}

/** Opens each catalog on first use. A snapshot that lacks a framework leaves it to a bundled release. */
export class ReleaseSet {
  readonly frameworks: readonly string[];
  /** For a further set, the framework in which it differs from the first. */
  readonly framework: string;
  readonly knowsVersions: boolean;

  constructor(
    private readonly source: CatalogSource,
    /** The first for each framework counts. */
    private readonly choices: readonly ReleaseChoice[],
  ) {
    this.frameworks = unique(choices.map(({ bundled }) => bundled.framework));
    this.framework = this.frameworks[0] ?? "";
    this.knowsVersions = this.frameworks.some((framework) => this.versionOf(framework) !== undefined);
  }

  /** Throws `UserError` for a damaged snapshot. */
  open<T extends Catalog>(section: CatalogSection<T>): T | undefined {
    const { opened, snapshot, catalog } = this.source;
    if (this.isRecorded(section))
      return ensure(opened, section.name, () => openSnapshot(section, snapshot[section.name])) as T;
    const choice = this.choiceFor(section);
    if (!choice || (catalog === "none" && choice.yieldsToCatalog)) return undefined;
    return ensure(opened, `${section.name} ${choice.name}`, () => {
      const name = choice.bundled.name.replace(choice.bundled.framework, section.name);
      return openSection(section, readBundled(section.name, choice.bundled), { name, userVersion: choice.userVersion });
    }) as T;
  }

  /** Whether its catalog is the user's snapshot. */
  isRecorded(section: Pick<CatalogSection, "name" | "releasedWith">): boolean {
    return this.source.snapshot[section.name] !== undefined && this.choiceFor(section)?.yieldsToCatalog !== false;
  }

  /** The user's version of a framework, where that is known. It opens no catalog. */
  versionOf(framework: string): string | undefined {
    if (this.isRecorded({ name: framework })) {
      const { version } = Object(this.source.snapshot[framework]) as { version?: unknown };
      return typeof version === "string" ? version : undefined;
    }
    const choice = this.choiceFor({ name: framework });
    return choice && applies(choice, this.source) ? choice.userVersion : undefined;
  }

  /** Undefined with no catalog. */
  summaryOf(framework: string): ReleaseSummary | undefined {
    const version = this.versionOf(framework);
    if (this.isRecorded({ name: framework }) && version !== undefined) {
      const reason = `recorded in ${baseName(this.source.catalog)}`;
      return { name: `${framework}-${minorOf(version)}`, version, reason };
    }
    const choice = this.choiceFor({ name: framework });
    if (!choice || !applies(choice, this.source)) return undefined;
    const { name, bundled, reason } = choice;
    return {
      name,
      version: version ?? bundled.version,
      reason,
      nearest: name === bundled.name ? undefined : bundled.name,
    };
  }

  /** The frameworks' C++ readers with the helper macros of these releases, and the macros that tell their versions. */
  cpp(): { readers: CppReader[]; defines: ReleaseMacros["defines"] } {
    const parts = FRAMEWORKS.flatMap(({ cpp, catalog, releaseMacros }) => {
      const version = catalog && this.versionOf(catalog.name);
      const macros = catalog && version !== undefined ? releaseMacros?.(version, this.snapshotOf(catalog)) : undefined;
      return cpp ? { reader: macros ? { ...cpp, prelude: () => macros.prelude } : cpp, defines: macros?.defines } : [];
    });
    return {
      readers: parts.map(({ reader }) => reader),
      defines: Object.fromEntries(parts.flatMap(({ defines = {} }) => Object.entries(defines))),
    };
  }

  private snapshotOf(section: CatalogSection): Catalog | undefined {
    try {
      return this.isRecorded(section) ? this.open(section) : undefined;
    } catch (error) {
      // A damaged section is reported when a rule first asks for it.
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }

  private choiceFor({ name, releasedWith = name }: Pick<CatalogSection, "name" | "releasedWith">) {
    return this.choices.find(({ bundled }) => bundled.framework === releasedWith);
  }
}

function applies({ yieldsToCatalog, bundled }: ReleaseChoice, { catalog, snapshot }: CatalogSource): boolean {
  return !yieldsToCatalog || (catalog !== "none" && snapshot[bundled.framework] === undefined);
}
