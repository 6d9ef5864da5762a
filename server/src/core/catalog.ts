// A catalog is what one release of a framework has registered before any of the user's code runs. Its file is
// `{"format": 1, "sections": {NAME: {"version": …, …}}}`, and each framework says how its own section is opened.
import type * as z from "zod/mini";
import { UserError } from "./errors";
import { minorOf } from "./version";

/** The release of a framework that a catalog was recorded from. */
export interface Release {
  /** The section's name with the major and minor version: `torch-2.14`. */
  readonly name: string;
  /** As the framework gives it: `2.14.1+cpu`. */
  readonly version: string;
  /**
   * The user's code runs on this release: a snapshot, a setting or a pin says so. Otherwise it may run on another, and
   * a rule must not call something a fault that another supported release accepts.
   */
  readonly isPinned: boolean;
  /** The version that the user's code runs on, where that is known. If it is not pinned, the catalog is only the nearest. */
  readonly userVersion: string | undefined;
}

export interface Catalog {
  readonly release: Release;
}

export interface CatalogSection<T extends Catalog = Catalog> {
  /** Also names the bundled file, `server/catalogs/NAME.json`. */
  readonly name: string;
  /** The section whose release it shares, as `onnx` shares that of `torch`. */
  readonly releasedWith?: string;
  /** A file that only the framework's own source tree has, relative to that tree's root. */
  readonly ownSourceMarker: string;
  /** What the section's JSON must look like. A field that is added later is optional, so that old snapshots open. */
  shape(): z.ZodMiniType<{ version: string }>;
  /** Called once, on first use, with JSON of that shape. */
  open(record: { version: string }, release: Release): T;
}

/** Opens a section of a user's snapshot. Throws `UserError` if it is malformed. */
export function openSnapshot<T extends Catalog>(section: CatalogSection<T>, data: unknown): T {
  const { error } = section.shape().safeParse(data);
  if (!error) return openSection(section, data, { userVersion: (data as { version: string }).version });
  const field = ["sections", section.name, ...(error.issues[0]?.path ?? [])].join(".");
  throw new UserError(`The catalog's "${field}" is missing or malformed. Record it again with "oplens snapshot".`);
}

/** Opens a section whose shape is known to be right. The tests check the bundled files, so that no run has to. */
export function openSection<T extends Catalog>(
  section: CatalogSection<T>,
  data: unknown,
  { name, userVersion }: Partial<Pick<Release, "name" | "userVersion">> = {},
): T {
  const record = data as { version: string };
  const { version } = record;
  const isPinned = userVersion !== undefined && minorOf(userVersion) === minorOf(version);
  return section.open(record, { name: name ?? `${section.name}-${minorOf(version)}`, version, isPinned, userVersion });
}
