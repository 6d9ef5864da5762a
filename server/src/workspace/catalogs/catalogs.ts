import { openSection, openSnapshot, type Catalog, type CatalogSection } from "../../core/catalog";
import { ensure } from "../../core/collections";
import { UserError } from "../../core/errors";
import { disk } from "../files/disk";
import { readJson, type FileSystem } from "../files/file-system";
import type { Files } from "../files/files";
import { ancestry, childOf, folderOf, isWithin, packagedFile } from "../files/paths";
import type { Settings } from "../settings/settings";

const FORMAT = 1;

/** How much of a framework's own source tree the files are. */
type Extent = "none" | "part" | "whole";

/** A catalog file's sections by name. Each framework checks its own. */
export function readCatalogFile(fileSystem: FileSystem, file: string): Readonly<Record<string, unknown>> {
  const { format, sections } = Object(readJson(fileSystem, file)) as { format?: unknown; sections?: unknown };
  if (typeof format === "number" && format > FORMAT) {
    throw new UserError(`${file} has catalog format ${format}, which needs a newer OpLens`);
  }
  if (format !== FORMAT || typeof sections !== "object" || sections === null) {
    throw new UserError(`${file} is not a catalog; make one with \`oplens snapshot\``);
  }
  return sections as Record<string, unknown>;
}

/** The sections of the user's snapshot, or none. Throws `UserError` where it cannot be read. */
export function snapshotOf({ catalog, fileSystem }: Settings): Readonly<Record<string, unknown>> {
  return catalog.includes("/") ? readCatalogFile(fileSystem, catalog) : {};
}

/** Opens each framework's catalog on first use. A snapshot that lacks a framework leaves it to the bundled one. */
export class Catalogs {
  private readonly snapshot: Readonly<Record<string, unknown>>;
  private readonly opened = new Map<CatalogSection, unknown>();
  private readonly ownSource = new Map<string, Extent>();

  constructor(
    private readonly settings: Settings,
    private readonly files: Files,
  ) {
    this.snapshot = snapshotOf(settings);
  }

  get<T extends Catalog>(section: CatalogSection<T>): T | undefined {
    return this.snapshot[section.name] === undefined && this.isOwnSource(section) ? undefined : this.released(section);
  }

  released<T extends Catalog>(section: CatalogSection<T>): T | undefined {
    if (this.settings.catalog === "none") return undefined;
    const recorded = this.snapshot[section.name];
    return ensure(this.opened, section, () => {
      if (recorded !== undefined) return openSnapshot(section, recorded);
      const bundled = readCatalogFile(disk, packagedFile(`server/catalogs/${section.name}.json`));
      return openSection(section, bundled[section.name], { isPinned: false });
    }) as T;
  }

  isOwnSource(section: CatalogSection): boolean {
    return this.extentOf(section) !== "none";
  }

  hasWholeSource(section: CatalogSection): boolean {
    return this.extentOf(section) === "whole";
  }

  /** After files came or went: whether that changes which catalogs step aside. */
  reconsider(): boolean {
    const changed = [...this.ownSource].some(([marker, extent]) => this.findMarker(marker) !== extent);
    if (changed) this.ownSource.clear();
    return changed;
  }

  private extentOf({ ownSourceMarker }: CatalogSection): Extent {
    return ensure(this.ownSource, ownSourceMarker, () => this.findMarker(ownSourceMarker));
  }

  private findMarker(marker: string): Extent {
    const { folders, files } = this.settings;
    const found = [...this.files.list.sources].find((file) => file.endsWith(`/${marker}`));
    // The marker's first folder, such as `tensorflow`, holds all that a tree registers or nearly so.
    const top = found?.slice(0, found.length - marker.length + marker.indexOf("/"));
    if (top !== undefined) return folders.some((folder) => isWithin(top, folder)) ? "whole" : "part";
    const above = [...new Set([...folders, ...files.map(folderOf)])].flatMap((folder) => [...ancestry(folder)]);
    return above.some((folder) => this.files.exists(childOf(folder, marker))) ? "part" : "none";
  }
}
