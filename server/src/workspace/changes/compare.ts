// Compares two registries, wherever they come from. `read-revision.ts` makes one of a git revision.
import { mapSides, type Change, type Diff, type Sides } from "../../core/answers/change";
import { groupBy, unique } from "../../core/collections";
import type { Fact } from "../../core/fact";
import type { Framework } from "../../core/framework";
import type { Registry } from "../../core/registry";
import { compareText } from "../../core/span";
import { uncomparedFiles } from "./uncompared";

const KINDS: readonly Change["kind"][] = ["removed", "schema", "kernel", "added"];

export function diffBetween(frameworks: readonly Framework[], registries: Sides<Registry>, range: string): Diff {
  return {
    range,
    changes: changesBetween(frameworks, registries),
    uncompared: uncomparedFiles(frameworks, registries),
  };
}

/**
 * Breaking changes first, and then by framework and op. Without `opsOf`, it compares the ops that the files of either side
 * define or register for.
 */
export function changesBetween(
  frameworks: readonly Framework[],
  registries: Sides<Registry>,
  opsOf?: (framework: Framework) => readonly string[],
): Change[] {
  const { configurations } = registries.after;
  const changes = frameworks.flatMap((framework) => {
    const { comparison, id } = framework;
    if (!comparison) return [];
    const ops = unique(opsOf?.(framework) ?? [registries.before, registries.after].flatMap(comparison.ops));
    const found = configurations.flatMap((configuration) => {
      const changesOf = comparison.between(mapSides(registries, (side) => inConfiguration(side, configuration)));
      return ops.flatMap((op) => changesOf(op).map((change) => ({ ...change, framework: id, op, configuration })));
    });
    const alike = groupBy(found, (each) => JSON.stringify({ ...each, span: undefined, configuration: undefined }));
    return [...alike.values()]
      .flatMap((same) =>
        same.slice(0, 1).map(({ configuration, ...change }): Change => {
          const names = [configuration, ...same.slice(1).map((each) => each.configuration)];
          return names.length < configurations.length ? { ...change, configurations: names } : change;
        }),
      )
      .sort(
        (a, b) =>
          compareText(a.op, b.op) ||
          KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
          compareText(a.key ?? "", b.key ?? ""),
      );
  });
  return changes.sort((a, b) => Number(b.breaking) - Number(a.breaking));
}

/** A configuration that the side does not have is held against its first. */
function inConfiguration(registry: Registry, wanted: string): Registry {
  const [first = wanted] = registry.configurations;
  const name = registry.configurations.includes(wanted) ? wanted : first;
  const isIn = ({ scope }: Fact) => !scope.only || scope.off !== undefined || scope.only.includes(name);
  return {
    ...registry,
    configurations: [name],
    get: (topic, key) => registry.get(topic, key).filter(isIn),
    getAnywhere: (topic, key) => registry.getAnywhere(topic, key).filter(isIn),
  };
}
