import { groupBy } from "../../core/collections";
import type { OpFact } from "../../core/fact";
import type { ReadingSummary } from "../../core/finding";
import type { Framework } from "../../core/framework";
import type { Registry } from "../../core/registry";
import { compareText } from "../../core/span";
import { FRAMEWORKS } from "../../frameworks";
import type { Workspace } from "../workspace";
import { countUnread } from "./unread";

export function summaryOf(workspace: Workspace): ReadingSummary {
  const ops = new Set<string>();
  const hidden: OpFact[] = [];
  let registrations = 0;
  for (const { family, fact } of writtenRegistrations(workspace.frameworks, workspace.registry)) {
    if (fact.scope.off !== undefined) {
      hidden.push(fact);
    } else {
      ops.add(`${family} ${fact.op}`);
      registrations++;
    }
  }
  const behindMacros = [...groupBy(hidden, ({ scope }) => scope.off ?? "")]
    .map(([macro, facts]) => ({ macro, registrations: facts.length }))
    .sort((a, b) => b.registrations - a.registrations || compareText(a.macro, b.macro));
  return {
    ops: ops.size,
    registrations,
    unread: countUnread(workspace.unread()),
    behindMacros,
    skipped: workspace.skipped(),
    releases: workspace.releases(),
  };
}

/** Those that are written in the checked files, behind a macro too. */
export function* writtenRegistrations(
  frameworks: readonly Framework[],
  registry: Registry,
): Iterable<{ family: string; fact: OpFact }> {
  for (const topic of frameworks.flatMap(({ topics }) => topics).filter(({ role }) => role !== "reference"))
    for (const key of registry.keys(topic))
      for (const fact of registry.getAnywhere(topic, key))
        if (!fact.scope.isContext && !("implied" in fact && fact.implied)) yield { family: topic.family, fact };
}

/** Whether the files have anything that a rule of this family of frameworks looks at. */
export function hasFactsFor(family: string, registry: Registry): boolean {
  return FRAMEWORKS.filter((framework) => framework.family === family)
    .flatMap(({ ruleSets }) => ruleSets.flatMap(({ topics }) => topics))
    .some((topic) =>
      registry.keys(topic).some((key) => registry.getAnywhere(topic, key).some(({ scope }) => !scope.isContext)),
    );
}
