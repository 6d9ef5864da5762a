import { groupBy, unique } from "../../core/collections";
import {
  howOf,
  type Counts,
  type Coverage,
  type CoverageCell,
  type CoverageRow,
  type How,
} from "../../core/answers/coverage";
import { UserError } from "../../core/errors";
import type { Framework } from "../../core/framework";
import { compareText } from "../../core/span";
import { listed } from "../../core/text/wording";
import type { Workspace } from "../workspace";
import { families, membersOf, splitName } from "./ops";

const NONE: CoverageCell = { state: "none" };

/** A part of the matrices. Several values of one field mean any of them. */
export interface CoverageFilter {
  readonly backends?: readonly string[];
  readonly namespaces?: readonly string[];
  /** Keeps the rows that have such a cell. The totals still count the others. */
  readonly hows?: readonly How[];
}

/** One matrix for each family that has ops. Throws `UserError` for a backend or namespace that none has. */
export function coverageOf(workspace: Workspace, filter: CoverageFilter = {}): Coverage[] {
  const wholes = families(workspace).map((family) => {
    const parts = membersOf(workspace, family).flatMap((member) => member.coverage?.(workspace.registry) ?? []);
    const namespaceOf = ({ op }: { readonly op: string }) => splitName({ family, name: op }).namespace;
    return { family, parts, namespaceOf, columns: unique(parts.flatMap((part) => Object.keys(part.cells))) };
  });
  const hasBackend = matcher(
    "backend",
    filter.backends,
    wholes.flatMap(({ columns }) => columns),
  );
  const hasNamespace = matcher(
    "namespace",
    filter.namespaces,
    wholes.flatMap(({ parts, namespaceOf }) => parts.map(namespaceOf)),
  );

  return wholes.flatMap(({ family, parts, namespaceOf, columns }): Coverage[] => {
    const backends = columns.filter(hasBackend);
    const wanted = parts.filter((part) => hasNamespace(namespaceOf(part)));
    if (backends.length === 0 || wanted.length === 0) return [];
    const rows = rowsOf(workspace, family, wanted, backends);
    const builtIn = groupBy(
      rows.filter((row) => row.builtIn),
      namespaceOf,
    );
    builtIn.delete("");
    const totals = [
      totalsOf(rows, backends),
      ...[...builtIn].map(([namespace, own]) => ({ namespace, ...totalsOf(own, backends) })),
    ];
    const shown = rows.filter(({ cells }) => cells.some(({ how }) => filter.hows?.includes(how) ?? true));
    return [{ family: family.id, title: family.title, backends, rows: shown, totals }];
  });
}

/** Ignores case, as in `--backend xla`. */
function matcher(
  noun: string,
  wanted: readonly string[] | undefined,
  all: readonly string[],
): (name: string) => boolean {
  if (!wanted) return () => true;
  const known = unique(all).filter(Boolean);
  const isSame = (a: string) => (b: string) => a.toLowerCase() === b.toLowerCase();
  const stray = wanted.find((name) => !known.some(isSame(name)));
  if (stray === undefined) return (name) => wanted.some(isSame(name));
  const offer = known.length > 0 ? ` It has ${listed(known)}.` : "";
  throw new UserError(`The coverage of these files has no ${noun} ${stray}.${offer}`);
}

function rowsOf(
  workspace: Workspace,
  family: Framework,
  parts: readonly CoverageRow[],
  backends: readonly string[],
): Coverage["rows"] {
  const kernelTopics = membersOf(workspace, family).flatMap(({ topics }) =>
    topics.filter(({ role }) => role === "implementation"),
  );
  return [...groupBy(parts, (part) => part.op)]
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
        cells: backends.map((backend) => cells.get(backend) ?? NONE).map((cell) => ({ ...cell, how: howOf(cell) })),
      };
    });
}

function totalsOf(rows: Coverage["rows"], backends: readonly string[]): { ops: number; counts: Counts[] } {
  const counts = backends.map((_, column) => {
    const states = { own: 0, inherited: 0, none: 0, unknown: 0 };
    const how = { native: 0, decomposes: 0, "falls-back": 0, raises: 0, unknown: 0 };
    for (const cell of rows.flatMap(({ cells }) => cells[column] ?? [])) {
      states[cell.state]++;
      how[cell.how]++;
    }
    return { ...states, how };
  });
  return { ops: rows.length, counts };
}
