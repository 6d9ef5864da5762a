// What changes for the files from one release of a framework to another. A release changes thousands of built-in kernels,
// so only what touches the files is kept: the ops that they define, register for or call, and their backend's new gaps.
import { mapSides, uncertain, unlessInTests, type Change, type OpChange, type Sides } from "../../core/answers/change";
import { unique } from "../../core/collections";
import { howOf, type CoverageCell, type CoverageRow } from "../../core/answers/coverage";
import type { Fact } from "../../core/fact";
import type { Finding } from "../../core/finding";
import type { Framework } from "../../core/framework";
import type { Registry } from "../../core/registry";
import { sentencesOf } from "../../core/text/wording";
import { membersOf } from "../queries/ops";
import type { Workspace } from "../workspace";
import { changesBetween } from "./compare";

/** `releases` name two of `family` that the workspace is judged by. Breaking changes come first. */
export function changesOnUpgrade(workspace: Workspace, family: Framework, releases: Sides<string>): Change[] {
  const frameworks = membersOf(workspace, family);
  const registries = mapSides(releases, (name) => workspace.registryIn(name));
  const newFindings = workspace.findings().filter((finding) => finding.releases?.includes(releases.after));
  const called = opsCalledIn(family, registries, newFindings);
  const opsOf = ({ comparison }: Framework) => [
    ...[registries.before, registries.after].flatMap((registry) => comparison?.ops(registry) ?? []),
    ...called,
  ];
  const ofReleases = new Set(changesBetween(frameworks, mapSides(registries, withoutFiles), opsOf).map(identityOf));
  const changes = changesBetween(frameworks, registries, opsOf).flatMap((change): Change[] => {
    if (!ofReleases.has(identityOf(change))) return [change];
    const facts = mentionsOf(change.op, frameworks, registries);
    const mention = facts.find(({ scope }) => scope.role === "main") ?? facts[0];
    if (!mention || (change.kind === "kernel" && !change.breaking)) return [];
    return [{ ...change, ...unlessInTests(withNewError({ ...change, span: mention.span }, newFindings), facts) }];
  });
  const listed = new Set(changes.map(({ op, kind, key }) => `${op} ${kind} ${key}`));
  const gaps = frameworks
    .flatMap((framework) => newGaps(framework, registries))
    .filter(({ op, kind, key }) => !listed.has(`${op} ${kind} ${key}`));
  return [...changes, ...gaps].sort((a, b) => Number(b.breaking) - Number(a.breaking));
}

/**
 * A call such as `aten.sort(…)` names all overloads. One that was removed counts only if none is left, or if the later
 * release finds fault with a use of the op.
 */
function opsCalledIn(framework: Framework, registries: Sides<Registry>, findings: readonly Finding[]): string[] {
  const { uses } = framework;
  if (!uses) return [];
  const faulted = new Set(findings.flatMap(({ op }) => op ?? []));
  const namesIn = (registry: Registry) =>
    registry.keys(uses.topic).flatMap((key) => registry.get(uses.topic, key).map(({ name }) => name));
  return unique([registries.before, registries.after].flatMap(namesIn)).flatMap((name) => {
    const { before, after } = mapSides(registries, (registry) => framework.lookUp?.(name, registry) ?? []);
    const kept = before.filter((op) => after.includes(op));
    return kept.length > 0 && !faulted.has(name) ? kept : before.length > 0 ? before : after;
  });
}

/** Old calls may fit a new schema while the files' own kernel does not. */
function withNewError(change: Change, findings: readonly Finding[]): OpChange {
  const error = findings.find(({ op, severity }) => op === change.op && severity === "error");
  if (change.kind !== "schema" || !error) return change;
  return { ...change, breaking: true, summary: `Schema changed: ${sentencesOf(error.message)[0]}`, span: error.span };
}

function withoutFiles(registry: Registry): Registry {
  return { ...registry, get: () => [], getAnywhere: () => [], keys: () => [], keysBy: () => [] };
}

function identityOf({ framework, op, key, before, after }: Change): string {
  return JSON.stringify([framework, op, key, before, after]);
}

/** Where the files register for the op, or use it. */
function mentionsOf(op: string, frameworks: readonly Framework[], { before, after }: Sides<Registry>): Fact[] {
  return [after, before].flatMap((registry) =>
    frameworks.flatMap(({ topics, uses }) => [
      ...topics.flatMap((topic) => registry.get(topic, op)),
      ...(uses ? registry.get(uses.topic, uses.keyOf(op)) : []),
    ]),
  );
}

/** The built-in ops that a backend of the files cannot run by itself, and that are new or that it could run before. */
function newGaps(framework: Framework, registries: Sides<Registry>): Change[] {
  const { id, comparison } = framework;
  const backends = comparison?.backendsBrought?.(registries.after) ?? [];
  if (!comparison || backends.length === 0) return [];
  const coverage = mapSides(registries, (registry) => framework.coverage?.(registry) ?? []);
  const earlier = new Map(coverage.before.map((row) => [row.op, row]));
  const changesOf = comparison.between(registries);
  const gapIn = ({ op, cells }: CoverageRow, backend: string): OpChange[] => {
    const [was, is] = [earlier.get(op)?.cells[backend], cells[backend]];
    if (!is) return [];
    if (earlier.get(op)?.builtIn) return was ? setback(backend, { before: was, after: is }) : [];
    const added = changesOf(op).find(({ kind }) => kind === "added");
    return added ? lackOfNewOp(added, backend, is) : [];
  };
  return coverage.after
    .filter(({ builtIn }) => builtIn)
    .flatMap((row) =>
      backends.flatMap((each) => gapIn(row, each).map((gap) => ({ ...gap, framework: id, op: row.op }))),
    );
}

const OUTCOMES = {
  native: "runs natively",
  decomposes: "decomposes",
  "falls-back": "falls back to the CPU",
  raises: "raises",
  unknown: "may have no kernel",
};

function lackOfNewOp(added: OpChange, key: string, cell: CoverageCell): OpChange[] {
  const how = howOf(cell);
  if (how === "native" || how === "decomposes") return [];
  const change = { ...added, key, summary: `New, and on ${key} it ${OUTCOMES[how]}.` };
  return [how === "unknown" ? uncertain(change, cell.reason ?? "Not all of its kernels could be read.") : change];
}

function setback(key: string, cells: Sides<CoverageCell>): OpChange[] {
  const hows = mapSides(cells, howOf);
  const { before, after } = hows;
  const isWorse =
    after === "raises" ? before !== "raises" : after === "falls-back" && !["falls-back", "raises"].includes(before);
  if (!isWorse || before === "unknown") return [];
  const summary = `On ${key} it now ${OUTCOMES[after]}, and no longer ${OUTCOMES[before]}.`;
  return [{ kind: "kernel", key, breaking: after === "raises", ...hows, summary }];
}
