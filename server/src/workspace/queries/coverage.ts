import { groupBy, unique } from "../../core/collections";
import type { Coverage, CoverageCell, CoverageRow, Totals } from "../../core/coverage";
import type { Framework } from "../../core/framework";
import { compareText } from "../../core/span";
import type { Workspace } from "../workspace";
import { families, membersOf, splitName } from "./ops";

const NONE: CoverageCell = { state: "none" };

/** One matrix for each family that has ops. */
export function coverageOf(workspace: Workspace): Coverage[] {
  return families(workspace).flatMap((family) => {
    const parts = membersOf(workspace, family).flatMap((member) => member.coverage?.(workspace.registry) ?? []);
    return parts.length > 0 ? [matrixOf(workspace, family, parts)] : [];
  });
}

function matrixOf(workspace: Workspace, family: Framework, parts: readonly CoverageRow[]): Coverage {
  const kernelTopics = membersOf(workspace, family).flatMap(({ topics }) =>
    topics.filter(({ role }) => role === "implementation"),
  );
  const backends = unique(parts.flatMap((part) => Object.keys(part.cells)));
  const rows = [...groupBy(parts, (part) => part.op)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([op, same]) => {
      const cells = new Map(same.flatMap((part) => Object.entries(part.cells)));
      for (const topic of kernelTopics) {
        for (const kernel of workspace.registry.getAnywhere(topic, op)) {
          const { off } = kernel.scope;
          if (off === undefined) continue;
          // A label starts with its dispatch key or device, as in `GPU half`.
          const backend = topic.label(kernel).split(" ", 1).join();
          if ((cells.get(backend) ?? NONE).state === "none")
            cells.set(backend, { state: "unknown", detail: `when ${off} is set`, link: kernel.span });
        }
      }
      return {
        op,
        definition: same.find((part) => part.definition)?.definition,
        builtIn: same.some((part) => part.builtIn),
        cells: backends.map((backend) => cells.get(backend) ?? NONE),
      };
    });
  const builtIn = groupBy(
    rows.filter((row) => row.builtIn),
    (row) => splitName({ family, name: row.op }).namespace,
  );
  builtIn.delete("");
  const totals = [
    totalsOf(rows, backends),
    ...[...builtIn].map(([namespace, own]) => ({ namespace, ...totalsOf(own, backends) })),
  ];
  return { family: family.id, title: family.title, backends, rows, totals };
}

function totalsOf(rows: Coverage["rows"], backends: readonly string[]): Totals {
  const counts = backends.map((_, column) => {
    const count = { own: 0, inherited: 0, none: 0, unknown: 0 };
    for (const row of rows) count[(row.cells[column] ?? NONE).state]++;
    return count;
  });
  return { ops: rows.length, counts };
}
