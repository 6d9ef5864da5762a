import { countLeading, groupBy, unique } from "../../core/collections";
import type { OpTopic } from "../../core/fact";
import type { Finding } from "../../core/finding";
import type { Framework } from "../../core/framework";
import { compareSpans, compareText, encloses, type Span } from "../../core/span";
import { counted } from "../../core/text/wording";
import { baseName } from "../files/paths";
import type { Workspace } from "../workspace";
import { focusOf } from "./navigation";
import { families, homeOf, listOps, membersOf, registrationsOf, splitName, summaryOf, type OpIdentity } from "./ops";

interface OutlineItem {
  /** Family, namespace, op and registration, as far as it goes. */
  readonly trail: readonly string[];
  readonly kind: "framework" | "namespace" | "op" | OpTopic["role"];
  readonly label: string;
  readonly description: string;
  readonly span?: Span;
  readonly op?: string;
  /** The errors and warnings at or below it. */
  readonly findings: readonly Finding[];
}

/** The children of the item with that trail. `findings` are passed in because those of a half-read index are false. */
export function outline(workspace: Workspace, trail: readonly string[], findings: readonly Finding[]): OutlineItem[] {
  const [familyId, namespace, name] = trail;
  const grave = findings.filter(({ severity }) => severity === "error" || severity === "warning");
  const ownFindings = (family: Framework) => {
    const rules = membersOf(workspace, family).flatMap(({ ruleSets }) => ruleSets.flatMap((set) => set.rules));
    return grave.filter(({ code }) => rules.some((rule) => rule.code === code));
  };
  if (familyId === undefined)
    return families(workspace).flatMap((family) => familyItem(workspace, family, ownFindings(family)));

  const family = families(workspace).find((each) => each.id === familyId);
  if (!family) return [];
  const byKey = groupBy(ownFindings(family), (finding) => finding.op);
  const findingsOf = (op: OpIdentity) =>
    unique(
      membersOf(workspace, family).flatMap((member) => member.keysOf?.(op.name, workspace.registry) ?? op.name),
    ).flatMap((key) => byKey.get(key) ?? []);
  if (name !== undefined) return registrationItems(workspace, { family, name }, trail, findingsOf({ family, name }));

  const byNamespace = groupBy(
    listOps(workspace, [family]).sort((a, b) => compareText(a.name.toLowerCase(), b.name.toLowerCase())),
    (op) => splitName(op).namespace,
  );
  const opItems = (within: string) =>
    (byNamespace.get(within) ?? []).map((op) => opItem(workspace, op, findingsOf(op)));
  if (namespace !== undefined) return opItems(namespace);
  const namespaces = [...byNamespace]
    .filter(([label]) => label !== "")
    .map(([label, ops]): OutlineItem => ({
      trail: [family.id, label],
      kind: "namespace",
      label,
      description: counted(ops.length, "op"),
      findings: unique(ops.flatMap(findingsOf)),
    }));
  return [...namespaces, ...opItems("")];
}

function familyItem(workspace: Workspace, family: Framework, findings: readonly Finding[]): OutlineItem[] {
  const count = listOps(workspace, [family]).length;
  const description = counted(count, "op");
  return count > 0 ? [{ trail: [family.id], kind: "framework", label: family.title, description, findings }] : [];
}

function opItem(workspace: Workspace, op: OpIdentity, findings: readonly Finding[]): OutlineItem {
  const { namespace } = splitName(op);
  const home = homeOf(registrationsOf(workspace, op));
  return {
    trail: [op.family.id, namespace, op.name],
    kind: "op",
    label: op.name.slice(namespace.length).replace(/^\W+/, ""),
    description: summaryOf(workspace, op),
    span: home && focusOf(home),
    op: op.name,
    findings,
  };
}

function registrationItems(
  workspace: Workspace,
  op: OpIdentity,
  trail: readonly string[],
  findings: readonly Finding[],
): OutlineItem[] {
  const findingsWithin = placeFinder(findings);
  return registrationsOf(workspace, op).map(({ topic, fact }, index) => {
    const { off, only } = fact.scope;
    const state = off === undefined ? (only ? [`${only.join(", ")} only`] : []) : ["off"];
    return {
      trail: [...trail, String(index)],
      kind: topic.role,
      label: topic.role === "definition" ? "definition" : topic.label(fact),
      description: [baseName(fact.span.file), ...state].join(" · "),
      span: focusOf(fact),
      op: op.name,
      findings: findingsWithin(fact.span),
    };
  });
}

/** By binary search, since one op may have thousands of kernels with a finding each. */
function placeFinder(findings: readonly Finding[]): (outer: Span) => Finding[] {
  const places = findings
    .flatMap((finding) => [finding.span, ...(finding.twin ? [finding.twin] : [])].map((span) => ({ span, finding })))
    .sort((a, b) => compareSpans(a.span, b.span));
  const firstFrom = (file: string, start: number) =>
    countLeading(places, ({ span }) => compareSpans(span, { file, start, end: start }) < 0);
  return (outer) => {
    const starting = places.slice(firstFrom(outer.file, outer.start), firstFrom(outer.file, outer.end));
    return unique(starting.filter(({ span }) => encloses(outer, span)).map(({ finding }) => finding));
  };
}
