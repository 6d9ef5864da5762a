// Joins the findings of several releases into one list, in which each names the releases that have it, if not all do.
import { ensure, groupBy } from "../../core/collections";
import type { Finding } from "../../core/finding";
import { compareSpans, compareText, spanKey } from "../../core/span";

/** The findings under an older release of one framework, with all other frameworks at their newest. */
export interface OlderFindings<Code extends string> {
  readonly release: string;
  /** That framework's newest release. */
  readonly newest: string;
  readonly findings: readonly Finding<Code>[];
}

const VERSION = /(?<=(?:PyTorch|TensorFlow) )\d+\.\d+[\w.+]*\b/g;

/** The editor resends a diagnostic when its finding is a new object, so each is made only once. */
const named = new WeakMap<Finding, Map<string, Finding>>();

/** `older` has the releases of each framework from new to old. */
export function acrossReleases<Code extends string>(
  newest: readonly Finding<Code>[],
  older: readonly OlderFindings<Code>[],
): readonly Finding<Code>[] {
  if (older.length === 0) return newest;
  const ofNewest = byIdentity(newest);
  const lists = older.map((each) => ({ ...each, found: byIdentity(each.findings) }));
  // Of findings that differ only in the version that they mention, the newest release's is kept.
  const all = new Map([...lists.toReversed().flatMap(({ found }) => [...found]), ...ofNewest]);
  const frameworks = [...groupBy(lists.toReversed(), (each) => each.newest)];
  return [...all]
    .map(([identity, finding]) => {
      const releases = frameworks.flatMap(([newestName, others]) => {
        const holding = others.filter(({ found }) => found.has(identity)).map(({ release }) => release);
        if (!ofNewest.has(identity)) return holding;
        return holding.length === others.length ? [] : [...holding, newestName];
      });
      return releases.length > 0 ? naming(finding, releases) : finding;
    })
    .sort((a, b) => compareSpans(a.span, b.span) || compareText(a.code, b.code) || compareText(a.message, b.message));
}

function byIdentity<Code extends string>(findings: readonly Finding<Code>[]): Map<string, Finding<Code>> {
  const alike = groupBy(findings, ({ span, code, severity, message }) =>
    [spanKey(span), code, severity, message.replace(VERSION, "")].join("\n"),
  );
  return new Map([...alike].flatMap(([key, same]) => same.map((finding, index) => [`${index} ${key}`, finding])));
}

function naming<Code extends string>(finding: Finding<Code>, releases: readonly string[]): Finding<Code> {
  const message = `${finding.message} (${releases.length > 1 ? "Releases" : "Release"}: ${releases.join(", ")}.)`;
  const variants = ensure(named, finding, () => new Map());
  return ensure(variants, message, () => ({ ...finding, message, releases })) as Finding<Code>;
}
