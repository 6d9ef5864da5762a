/** What a reader knows about when a registration runs. Empty means whenever its file loads. */
export interface Flow {
  /** The function body or scoped block that it lives in, unless a call at load time was resolved to it. */
  readonly body?: string;
  /** The run-time choices around it, outermost first. */
  readonly branches?: readonly Branch[];
  /** A macro that nothing decides, and whose being 0 is the only reason why it is active. */
  readonly assumes?: string;
  /** The macro that keeps its `#if` branch off, only because nothing decides that macro. */
  readonly off?: string;
  /** It is off, and has an `#if` of its own whose branches were all read as one. So its details may hold in no build. */
  readonly mixesBranches?: boolean;
  /** It stands in a file with template holes. */
  readonly template?: boolean;
  /** It stands in a file that its unit includes only by a guess, and so may not run there. */
  readonly guessed?: boolean;
  /** It stands in a copy of a file that the framework is built from, and loads instead of the catalog and other copies. */
  readonly restates?: boolean;
  /** The choices that decide whether its whole file loads, each with the option that loads it. */
  readonly alternatives?: Readonly<Record<string, string>>;
  /** Files that have surely run before it, such as imported modules. */
  readonly after?: readonly string[];
  /** So have the first `count` files that its package imports. All modules of a package share the one list. */
  readonly afterInPackage?: { readonly files: readonly string[]; readonly count: number };
}

/** Two arms of one choice never both run. `choice` is unique in the workspace, such as `file:offset`. */
export interface Branch {
  readonly choice: string;
  readonly arm: number;
}

/** Examples and benchmarks load like tests, but their faults are not there on purpose. */
export type Role = "catalog" | "main" | "test" | "example";

/** Libraries load after the framework and before the Python that imports them. */
export const Stage = { catalog: 0, build: 1, import: 2 } as const;
export type Stage = (typeof Stage)[keyof typeof Stage];

/** Everything that decides which other registrations one is loaded with. */
export interface Scope extends Flow {
  /** The translation unit or module whose reading gave it. */
  readonly unit: string;
  readonly role: Role;
  readonly stage: Stage;
  /** The configurations that have it. Absent where all do. */
  readonly only?: readonly string[];
  /** The separate targets of `oplens.json` that its file is part of. Absent where it is part of all. */
  readonly targets?: readonly string[];
  /** Its file lies outside the paths that were asked for, and was read only for what it may supply to those. */
  readonly isContext?: boolean;
  /** It stands in a branch that is off, and is being judged as if that were on. */
  readonly isSwitchedOn?: boolean;
}

export const CATALOG_SCOPE: Scope = { unit: "", role: "catalog", stage: Stage.catalog };

/** Whether one run of a process can make both registrations. */
export function loadsWith(a: Scope, b: Scope): boolean {
  if (!linksWith(a, b)) return false;
  return a.role === "catalog" || b.role === "catalog" || (a.body === b.body && onOnePath(a, b));
}

/** Whether one process can hold the code of both, whichever functions and branches then run. */
export function linksWith(a: Scope, b: Scope): boolean {
  if (a.off !== undefined || b.off !== undefined || a.template || b.template) return false;
  if ((a.restates || b.restates) && a.unit !== b.unit && isFrameworks(a) && isFrameworks(b)) return false;
  if (a.role === "catalog" || b.role === "catalog") return true;
  if (areAlternatives(a, b)) return false;
  if (!overlap(a.only, b.only) || !overlap(a.targets, b.targets)) return false;
  return a.unit === b.unit || a.role === "main" || b.role === "main";
}

export function surelyRunsAfter({ after, afterInPackage }: Scope, unit: string): boolean {
  const position = afterInPackage?.files.indexOf(unit) ?? -1;
  return (position >= 0 && position < (afterInPackage?.count ?? 0)) || (after?.includes(unit) ?? false);
}

/** The configurations that have both. Undefined where all do. */
export function sharedConfigurations(a: Scope, b: Scope): readonly string[] | undefined {
  const other = b.only;
  return a.only && other ? a.only.filter((name) => other.includes(name)) : (a.only ?? other);
}

function areAlternatives({ alternatives: ours }: Scope, { alternatives: theirs }: Scope): boolean {
  return !!ours && !!theirs && Object.entries(ours).some(([choice, option]) => (theirs[choice] ?? option) !== option);
}

function isFrameworks(scope: Scope): boolean {
  return scope.restates === true || scope.role === "catalog";
}

function overlap(a: readonly string[] | undefined, b: readonly string[] | undefined): boolean {
  return !a || !b || a.some((name) => b.includes(name));
}

/** Separate choices may test the same thing, so one path must lead through the other. */
function onOnePath(a: Scope, b: Scope): boolean {
  const [ours = [], theirs = []] = [a.branches, b.branches];
  if (ours.length + theirs.length === 0) return true;
  if (a.unit !== b.unit) return false;
  return ours.every((branch, depth) => {
    const other = theirs[depth];
    return !other || (other.choice === branch.choice && other.arm === branch.arm);
  });
}
