import { ensure } from "../../core/collections";
import { UserError } from "../../core/errors";
import type { CatalogSection } from "../../core/registry";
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

/** Opens each framework's catalog on first use. A snapshot that lacks a framework leaves it to the bundled one. */
export class Catalogs {
  private readonly snapshot: Readonly<Record<string, unknown>>;
  private readonly opened = new Map<CatalogSection<unknown>, unknown>();
  private readonly ownSource = new Map<string, Extent>();

  constructor(
    private readonly settings: Settings,
    private readonly files: Files,
  ) {
    this.snapshot = settings.catalog.includes("/") ? readCatalogFile(settings.fileSystem, settings.catalog) : {};
  }

  get<T>(section: CatalogSection<T>): T | undefined {
    const recorded = this.snapshot[section.name];
    if (this.settings.catalog === "none" || (recorded === undefined && this.isOwnSource(section))) return undefined;
    return ensure(this.opened, section, () => {
      if (recorded !== undefined) return section.open(recorded, "snapshot");
      const bundled = readCatalogFile(disk, packagedFile(`server/catalogs/${section.name}.json`));
      return section.open(bundled[section.name], "bundled");
    }) as T;
  }

  isOwnSource(section: CatalogSection<unknown>): boolean {
    return this.extentOf(section) !== "none";
  }

  hasWholeSource(section: CatalogSection<unknown>): boolean {
    return this.extentOf(section) === "whole";
  }

  /** After files came or went: whether that changes which catalogs step aside. */
  reconsider(): boolean {
    const changed = [...this.ownSource].some(([marker, extent]) => this.findMarker(marker) !== extent);
    if (changed) this.ownSource.clear();
    return changed;
  }

  private extentOf({ ownSourceMarker }: CatalogSection<unknown>): Extent {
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
