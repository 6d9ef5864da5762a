// Chooses the releases to judge by. An option wins over `oplens.json`, and that over a pin, for each framework by itself.
import { groupBy, unique, uniqueBy } from "../../core/collections";
import { listed } from "../../core/text/wording";
import { minorOf, minorRank } from "../../core/version";
import { BUNDLED_RELEASES, nearestRelease, type BundledRelease } from "../catalogs/releases";
import type { FileSystem } from "../files/file-system";
import { ancestry, baseName, childOf, isWithin } from "../files/paths";
import { pinsIn, type Pin } from "./pins";

export interface ReleaseChoice {
  readonly bundled: BundledRelease;
  /** What findings call it: the bundled release's name, or else the one that was asked for. */
  readonly name: string;
  /** Undefined where nothing tells the user's version, and the newest is assumed. */
  readonly userVersion?: string;
  /** Why it was chosen: `pinned in requirements.txt`. */
  readonly reason: string;
  /** A snapshot of its framework, or the catalog `none`, wins over it. */
  readonly yieldsToCatalog: boolean;
}

/** Releases that the user names in one place. */
export interface NamedReleases extends Pick<ReleaseChoice, "reason" | "yieldsToCatalog"> {
  readonly names: readonly string[];
}

const RELEASE_NAME = /^([a-z]+)-(\d+\.\d+(?:\.\d+)?)(?:-gpu)?$/;
/** A number that is further than this from any bundled one is taken for a slip. */
const MOST_MINORS_AWAY = 6;

/** At least one for each framework, and its newest first. */
export function chooseReleases(
  named: readonly NamedReleases[],
  pins: readonly Pin[],
  problems: string[],
): ReleaseChoice[] {
  const asked = named.map(({ names, ...origin }) =>
    names.flatMap((name) => {
      const release = releaseNamed(name);
      if (!release) problems.push(unknownRelease(name));
      return release ? { ...release, ...origin } : [];
    }),
  );
  return [...groupBy(BUNDLED_RELEASES, ({ framework }) => framework)].flatMap(([framework, all]) => {
    const lists = asked.map((list) => list.filter(({ bundled }) => bundled.framework === framework));
    const chosen = lists.find((list) => list.length > 0);
    if (!chosen)
      return byPins(
        all.at(-1) as BundledRelease,
        pins.filter((pin) => pin.framework === framework),
      );
    return uniqueBy(chosen, ({ name }) => name).sort((a, b) => minorRank(b.userVersion) - minorRank(a.userVersion));
  });
}

export function releaseNamed(name: string): ReturnType<typeof releaseAt> {
  const [, framework = "", version = ""] = RELEASE_NAME.exec(name.trim().toLowerCase()) ?? [];
  const release = releaseAt(framework, version);
  const distance = release && Math.abs(minorRank(release.bundled.version) - minorRank(version));
  const hasThatBuild = !/-gpu$/i.test(name) || release?.bundled.name.endsWith("-gpu");
  return distance !== undefined && distance <= MOST_MINORS_AWAY && hasThatBuild ? release : undefined;
}

export function unknownRelease(name: string): string {
  return `there is no release "${name}"; use ${listed(
    BUNDLED_RELEASES.map((each) => each.name),
    "or",
  )}`;
}

/**
 * Those of the nearest folder that has any, from `home` up to the top of its repository or, outside one, to `root`.
 * `read` gets the files that could change the answer.
 */
export function findPins(fileSystem: FileSystem, home: string, root: string, read: Set<string>): Pin[] {
  const folders = [...ancestry(home)];
  const repository = folders.find((folder) => fileSystem.stat(childOf(folder, ".git")));
  const top = repository ?? (isWithin(home, root) ? root : home);
  const pins: Pin[] = [];
  for (const folder of folders.slice(0, folders.indexOf(top) + 1)) {
    const isOpen = ({ framework }: Pin) =>
      !pins.some((nearer) => nearer.framework === framework && nearer.version !== undefined);
    pins.push(...pinsIn(fileSystem, folder, read).filter(isOpen));
    for (const name of ["pyproject.toml", "requirements.txt"]) read.add(childOf(folder, name));
  }
  return pins;
}

function byPins(newest: BundledRelease, found: readonly Pin[]): ReleaseChoice {
  const pins = found.flatMap(({ file, version }) => (version === undefined ? [] : { file, version }));
  const withoutPins = found[0] ? `${baseName(found[0].file)} is not valid TOML` : "nothing pins one";
  const files = listed(unique(pins.map(({ file }) => baseName(file))));
  const agree = unique(pins.map(({ version }) => minorOf(version))).length === 1;
  const exactFirst = pins.toSorted((a, b) => b.version.length - a.version.length);
  const pinned = agree ? releaseAt(newest.framework, exactFirst[0]?.version ?? "") : undefined;
  if (pinned) return { ...pinned, reason: `pinned in ${files}`, yieldsToCatalog: true };
  const reason = pins.length > 0 ? `the newest, since the pins in ${files} differ` : `the newest, since ${withoutPins}`;
  return { bundled: newest, name: newest.name, reason, yieldsToCatalog: true };
}

function releaseAt(framework: string, version: string) {
  const bundled = nearestRelease(framework, version);
  if (!bundled) return undefined;
  const isBundled = minorOf(bundled.version) === minorOf(version);
  const hasPatch = version.split(".").length > 2;
  return {
    bundled,
    name: isBundled ? bundled.name : `${framework}-${minorOf(version)}`,
    userVersion: hasPatch ? version : isBundled ? bundled.version : `${version}.0`,
  };
}
