import { ensure } from "../core/collections";
import { UserError } from "../core/errors";
import type { CatalogSection } from "../core/registry";
import { readJson } from "./disk";
import type { Files } from "./files";
import { ancestry, childOf, folderOf, packagedFile } from "./paths";
import type { Settings } from "./settings";

const FORMAT = 1;

/** A catalog file's sections by name. Each framework checks its own. */
export function readCatalogFile(file: string): Readonly<Record<string, unknown>> {
  const { format, sections } = Object(readJson(file)) as { format?: unknown; sections?: unknown };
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
  private readonly ownSource = new Map<string, boolean>();

  constructor(
    private readonly settings: Settings,
    private readonly files: Files,
  ) {
    this.snapshot = settings.catalog.includes("/") ? readCatalogFile(settings.catalog) : {};
  }

  get<T>(section: CatalogSection<T>): T | undefined {
    const recorded = this.snapshot[section.name];
    if (this.settings.catalog === "none" || (recorded === undefined && this.isOwnSource(section))) return undefined;
    return ensure(this.opened, section, () => {
      if (recorded !== undefined) return section.open(recorded, "snapshot");
      const bundled = readCatalogFile(packagedFile(`server/catalogs/${section.name}.json`));
      return section.open(bundled[section.name], "bundled");
    }) as T;
  }

  isOwnSource({ ownSourceMarker }: CatalogSection<unknown>): boolean {
    return ensure(this.ownSource, ownSourceMarker, () => this.findMarker(ownSourceMarker));
  }

  /** After files came or went: whether that changes which catalogs step aside. */
  reconsider(): boolean {
    const changed = [...this.ownSource].some(([marker, found]) => this.findMarker(marker) !== found);
    if (changed) this.ownSource.clear();
    return changed;
  }

  private findMarker(marker: string): boolean {
    const starts = new Set([...this.settings.folders, ...this.settings.files.map(folderOf)]);
    const above = [...starts].flatMap((folder) => [...ancestry(folder)]);
    if (above.some((folder) => this.files.exists(childOf(folder, marker)))) return true;
    return [...this.files.list.sources].some((file) => file.endsWith(`/${marker}`));
  }
}
