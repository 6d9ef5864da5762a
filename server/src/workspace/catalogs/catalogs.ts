import type { Catalog, CatalogSection } from "../../core/catalog";
import { ensure } from "../../core/collections";
import type { Files } from "../files/files";
import { ancestry, childOf, folderOf, isWithin } from "../files/paths";
import type { Settings } from "../settings/settings";
import type { ReleaseSet } from "./release-sets";

/** How much of a framework's own source tree the files are. */
type Extent = "none" | "part" | "whole";

/** Decides which catalogs apply to the files: in a framework's own source tree, only a snapshot does. */
export class Catalogs {
  private readonly ownSource = new Map<string, Extent>();

  constructor(
    private readonly settings: Settings,
    private readonly files: Files,
  ) {}

  get<T extends Catalog>(section: CatalogSection<T>, releases: ReleaseSet): T | undefined {
    return this.applies(section, releases) ? releases.open(section) : undefined;
  }

  applies(section: CatalogSection, releases: ReleaseSet): boolean {
    return releases.isRecorded(section) || !this.isOwnSource(section);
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
