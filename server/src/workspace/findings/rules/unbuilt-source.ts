import { isOpTopic, type Fact, type OpFact, type OpTopic } from "../../../core/fact";
import type { Finding } from "../../../core/finding";
import type { RuleDescription } from "../../../core/rule";
import { sameSpan } from "../../../core/span";
import { FRAMEWORKS } from "../../../frameworks";
import { isSource } from "../../../syntax/cpp/file-names";
import { baseName } from "../../files/paths";
import type { FactIndex } from "../../index/fact-index";
import { addingToList } from "../build-entries";
import type { Omission, UnlistedSources } from "../unlisted-sources";

export const unbuiltSource = {
  code: "workspace/unbuilt-source",
  severity: "warning",
  summary: "A C++ file registers what other files use, and the build file that lists its neighbours does not list it.",
} as const satisfies RuleDescription;

type UnbuiltFinding = Finding<typeof unbuiltSource.code>;

/** A registration that only its own file makes, with a fact of another file that needs it. */
interface Need {
  readonly topic: OpTopic;
  readonly fact: OpFact;
  readonly user: Fact;
}

/** The editor resends a diagnostic when its finding is a new object. */
const lastFindings = new WeakMap<Omission, UnbuiltFinding>();

export function unbuiltSources(index: FactIndex, unlisted: UnlistedSources): UnbuiltFinding[] {
  return index.units().flatMap((file) => {
    const omission = isSource(file) && unlisted.omissionOf(file);
    const need = omission && firstNeed(file, index, unlisted);
    if (!omission || !need || unlisted.isNamedByCode(file)) return [];
    const [finding, last] = [findingFor(need, omission), lastFindings.get(omission)];
    if (last?.message === finding.message && sameSpan(last.span, finding.span)) return [last];
    lastFindings.set(omission, finding);
    return [finding];
  });
}

/** An old copy of a file supplies nothing that the new one does not, and two files that are both left out miss nothing. */
function firstNeed(file: string, index: FactIndex, unlisted: UnlistedSources): Need | undefined {
  const isOther = ({ scope: { unit } }: Fact) => unit !== file && !(isSource(unit) && unlisted.omissionOf(unit));
  for (const { topic, key, fact } of index.factsIn(file)) {
    const { unit, role, off, template, isContext } = fact.scope;
    if (!isOpTopic(topic) || unit !== file || role !== "main" || off !== undefined || template || isContext) continue;
    const own = fact as OpFact;
    const rivals = index.get(topic, key, "anywhere").filter(isOther) as OpFact[];
    if (rivals.some((rival) => topic.label(rival) === topic.label(own))) continue;
    const user = factsAbout(topic.family, key, index).find(isOther);
    if (user) return { topic, fact: own, user };
  }
  return undefined;
}

function factsAbout(family: string, op: string, index: FactIndex): Fact[] {
  return FRAMEWORKS.filter((framework) => framework.family === family).flatMap(({ topics, uses }) => [
    ...(uses ? index.get(uses.topic, uses.keyOf(op), "active") : []),
    ...topics.flatMap((topic) => index.get(topic, op, "active")),
  ]);
}

function findingFor({ topic, fact, user }: Need, { build, neighbours }: Omission): UnbuiltFinding {
  const file = fact.scope.unit;
  const what =
    topic.role === "definition" ? `defines ${fact.op}` : `has the ${topic.label(fact)} ${topic.noun} of ${fact.op}`;
  const entry = neighbours.at(-1)?.span;
  return {
    code: unbuiltSource.code,
    severity: unbuiltSource.severity,
    op: fact.op,
    message:
      `${baseName(file)} is probably not built. ${baseName(build.path)} lists the files beside it, but not that one. ` +
      `It ${what}, which ${baseName(user.span.file)} counts on.`,
    span: fact.span,
    related: entry ? [{ span: entry, message: "Its neighbours are listed here." }] : [],
    fixes: () => [
      ...addingToList(build, neighbours, file),
      { title: `Show ${baseName(build.path)}`, edits: [], goTo: entry },
    ],
  };
}
