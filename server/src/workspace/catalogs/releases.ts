// The releases whose catalogs ship with OpLens. `scripts/record-catalogs.mjs` writes them, and the list that is imported here.
import versions from "../../../catalogs/releases.json";
import { minorRank } from "../../core/version";

export interface BundledRelease {
  /** `torch-2.7`, or `tensorflow-2.14-gpu`. */
  readonly name: string;
  readonly framework: string;
  readonly version: string;
}

/** Oldest first, for each framework. */
export const BUNDLED_RELEASES: readonly BundledRelease[] = Object.entries(versions).map(([name, version]) => ({
  name,
  framework: name.slice(0, name.indexOf("-")),
  version,
}));

/** Of two that are equally near, the later. Without a version, the newest. */
export function nearestRelease(framework: string, version?: string): BundledRelease | undefined {
  const distance = (each: BundledRelease) => (version ? Math.abs(minorRank(each.version) - minorRank(version)) : 0);
  const newestFirst = BUNDLED_RELEASES.filter((each) => each.framework === framework).reverse();
  return newestFirst.sort((a, b) => distance(a) - distance(b))[0];
}
