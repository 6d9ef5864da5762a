import type { Fix } from "./edit";
import { isBuiltIn, type Fact } from "./fact";
import { sharedConfigurations } from "./scope";
import { sameSpan, type Span } from "./span";
import { withShortFloats } from "./text/wording";

export const SEVERITIES = ["error", "warning", "info", "hint"] as const;
export type Severity = (typeof SEVERITIES)[number];

interface Related {
  readonly span: Span;
  readonly message: string;
}

/** What the user sees. The workspace narrows `Code` to the codes of all rules. */
export interface Finding<Code extends string = string> {
  readonly code: Code;
  readonly severity: Severity;
  readonly op?: string;
  /** Whole sentences. The first is short and says what is wrong; the others are shown as notes. See `sentencesOf`. */
  readonly message: string;
  readonly span: Span;
  readonly related: readonly Related[];
  /** The other place of a conflict, which is also among `related`. The editor underlines it too. */
  readonly twin?: Span;
  /** Where both parties are one place in a header: the two source files that include it. */
  readonly includers?: readonly [string, string];
  /** Of several releases that are judged, those in which it holds. Absent where it holds in all. */
  readonly releases?: readonly string[];
  /** Computed only when asked for. */
  readonly fixes?: () => readonly Fix[];
}

/** How much a check saw, without which "no findings" would say little. */
export interface ReadingSummary {
  readonly ops: number;
  readonly registrations: number;
  /** The registrations that could not be read. */
  readonly unread: number;
  /** Those in branches that are off because nothing decides a macro, most first. They are not among `registrations`. */
  readonly behindMacros: readonly { readonly macro: string; readonly registrations: number }[];
  /** The folders that were left out for their name or their link. */
  readonly skipped: readonly string[];
  /** With `--since`: how many findings were left out because that revision has them too. */
  readonly earlier?: { readonly revision: string; readonly findings: number };
  /** Those of the frameworks that the files use, oldest first. */
  readonly releases: readonly ReleaseSummary[];
}

/** A release that the files are judged by. */
export interface ReleaseSummary {
  readonly name: string;
  readonly version: string;
  /** Why this one: `pinned in requirements.txt`. */
  readonly reason: string;
  /** The bundled release that stands in for it, where it is not bundled itself. */
  readonly nearest?: string;
}

/** What a rule reports, as if all its parties surely loaded. `grade` makes the finding. */
export interface Fault extends Pick<Finding, "op" | "message" | "fixes"> {
  /** Only where it differs from the rule's own. */
  readonly severity?: Severity;
  /** The registration at fault; in a conflict, the later one. */
  readonly at: Fact;
  /** A narrower place than the whole registration, such as a word in a string. */
  readonly span?: Span;
  /** The other party of a conflict, which may be the catalog's. */
  readonly rival?: { readonly fact: Fact; readonly message: string };
  readonly related?: readonly Related[];
  /** The macro under which alone it holds. The workspace sets this, and no rule does. */
  readonly ifSet?: string;
}

/** A fault with its rule's code and severity filled in. */
export interface CodedFault<Code extends string = string> extends Fault {
  readonly code: Code;
  readonly severity: Severity;
}

/** Weighs a fault by where it stands: tests, templates, assumed branches and single configurations. */
export function grade<Code extends string>(fault: CodedFault<Code>): Finding<Code> | undefined {
  const rival = fault.rival?.fact;
  const parties = rival ? [fault.at, rival] : [fault.at];
  if (parties.every(isBuiltIn) || parties.some(({ scope }) => scope.template || scope.off !== undefined)) return;

  const inFiles = parties.filter((party) => !isBuiltIn(party));
  const home = inFiles.find((party) => party.scope.role !== "main") ?? inFiles[0] ?? fault.at;
  const other = inFiles.find((party) => party !== home);
  const acrossFiles = rival !== undefined && rival.scope.unit !== fault.at.scope.unit;
  const assumed = acrossFiles ? (fault.at.scope.assumes ?? rival.scope.assumes) : undefined;
  const only = sharedConfigurations(fault.at.scope, (rival ?? fault.at).scope);
  const isHint =
    home.scope.role === "test" || assumed !== undefined || (home.scope.role === "example" && acrossFiles && !!other);

  const isIncludedTwice = acrossFiles && other !== undefined && sameSpan(other.span, home.span);

  const remarks = [fault.message];
  if (isIncludedTwice) remarks.push(includedTwice(other, home));
  if (assumed !== undefined) remarks.push(`This holds only if the build leaves ${assumed} undefined.`);
  const { ifSet } = fault;
  if (ifSet !== undefined) remarks.push(`This holds when ${ifSet} is set.`);
  if (only) remarks.push(`(Configuration: ${only.join(", ")}.)`);
  const message = other === rival && fault.rival ? fault.rival.message : "The other registration.";
  const related = [...(other ? [{ span: other.span, message }] : []), ...(fault.related ?? [])];
  return {
    code: fault.code,
    severity: isHint ? "hint" : fault.severity,
    op: fault.op,
    message: withShortFloats(remarks.join(" ")),
    span: home === fault.at ? (fault.span ?? home.span) : home.span,
    related: related.map((each) => ({ ...each, message: withShortFloats(each.message) })),
    // A test's conflict is the test's business: the main file stays clean.
    twin: other && (other.scope.role === home.scope.role || !acrossFiles) ? other.span : undefined,
    includers: isIncludedTwice ? [home.scope.unit, other.scope.unit] : undefined,
    // An edit of a text that is included twice changes both parties. One for a branch that is off may not suit its `#else`.
    fixes: isIncludedTwice || ifSet !== undefined ? undefined : fault.fixes,
  };
}

function includedTwice(...parties: readonly Fact[]): string {
  const units = parties.map(({ scope }) => scope.unit.slice(scope.unit.lastIndexOf("/") + 1));
  return `Both ${units.join(" and ")} include this file: move the registration into a source file.`;
}
