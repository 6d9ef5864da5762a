import { gunzipSync } from "node:zlib";
import { UserError } from "../../core/errors";
import { disk } from "../files/disk";
import { readJson, type FileSystem } from "../files/file-system";
import { packagedFile } from "../files/paths";
import { nearestRelease, type BundledRelease } from "./releases";

const FORMAT = 1;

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

/** Each section of each release is a file of its own, so a run reads only what it uses. All but the newest are packed. */
export function readBundled(section: string, release: BundledRelease): unknown {
  const read = (file: string) => disk.read(packagedFile(`server/catalogs/${file}`));
  const isNewest = release.name === nearestRelease(release.framework)?.name;
  const bytes = isNewest
    ? read(`${section}.json`)
    : gunzipSync(read(`releases/${release.name.replace(release.framework, section)}.json.gz`));
  return (JSON.parse(bytes.toString()) as { sections: Record<string, unknown> }).sections[section];
}
