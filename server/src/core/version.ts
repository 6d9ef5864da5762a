/** The numbers of `2.14.1+cpu`. A part that is missing is 0. */
export function versionNumbers(version: string): [major: number, minor: number, patch: number] {
  const [, major = 0, minor = 0, patch = 0] = /^(\d+)(?:\.(\d+))?(?:\.(\d+))?/.exec(version) ?? [];
  return [Number(major), Number(minor), Number(patch)];
}

/** `2.14` for `2.14.1+cpu`. */
export function minorOf(version: string): string {
  return versionNumbers(version).slice(0, 2).join(".");
}

/** Orders minor releases, and is one more for the next of the same major release. */
export function minorRank(version: string): number {
  const [major, minor] = versionNumbers(version);
  return major * 1000 + minor;
}

/** The traits that the probe measured in each minor release, oldest first. Each lists only those that changed. */
export type TraitHistory<T> = Readonly<Record<string, Partial<T>>>;

/** Those of the last measured release up to this version, or else of the first. Without a version, of the newest. */
export function traitsAt<T>(history: TraitHistory<T>, version?: string): T {
  const rank = version === undefined ? Infinity : minorRank(version);
  const entries = Object.entries(history).filter(([minor], index) => index === 0 || minorRank(minor) <= rank);
  return Object.assign({}, ...entries.map(([, changes]) => changes)) as T;
}

/** Those of the first measured release from this version on, or else of the newest. */
export function traitsFrom<T>(history: TraitHistory<T>, version: string): T {
  const next = Object.keys(history).find((minor) => minorRank(minor) >= minorRank(version));
  return traitsAt(history, next);
}
