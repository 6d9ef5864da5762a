import { groupBy } from "../core/collections";
import { countStates, NEEDS, READINESS_STATES, type Readiness, type ReadinessState } from "../core/answers/readiness";
import { counted } from "../core/text/wording";
import { versionedJson } from "./json";
import { escapeMarkdown, markdownTable } from "./markdown";
import type { Positions } from "./positions";
import { alignColumns, painted, printable, type Palette } from "./terminal";

const NO_OPS = "The files define no op.\n";

/** For each family: the counts, the table, and then each reason for a lack once, with the ops that have it. */
export function readinessAsText(tables: readonly Readiness[], colors: Palette): string {
  const paints = {
    ok: colors.green,
    fails: colors.red,
    unsafe: colors.yellow,
    unknown: colors.dim,
    "not-needed": colors.dim,
  };
  const blocks = tables.flatMap((table) => {
    const heads = (first: string, rest: readonly string[]) =>
      [first, ...rest].map((head) => painted(head, colors.bold));
    const summary = alignColumns([
      heads(titleOf(table), READINESS_STATES),
      ...summaryRows(table).map((row) => row.map((cell) => painted(cell))),
    ]);
    const ops = alignColumns([
      heads("op", table.needs),
      ...table.rows.map((row) => [
        painted(row.op),
        ...statesOf(table, row).map((state) => painted(state, paints[state])),
      ]),
    ]);
    const lacks = lacksOf(table).map(({ need, state, reason, ops }) => [
      `${colors.bold(need)} ${paints[state](state)}: ${printable(reason)}`,
      ...ops.map((op) => `  ${printable(op)}`),
    ]);
    return [summary, ops, ...lacks];
  });
  return blocks.map((lines) => `${lines.join("\n")}\n`).join("\n") || NO_OPS;
}

export function readinessAsMarkdown(tables: readonly Readiness[]): string {
  const escaped = (rows: readonly (readonly string[])[]) => rows.map((row) => row.map(escapeMarkdown));
  const blocks = tables.flatMap((table) => [
    `## ${escapeMarkdown(titleOf(table))}`,
    markdownTable(["", ...READINESS_STATES], escaped(summaryRows(table))),
    markdownTable(["Op", ...table.needs], escaped(table.rows.map((row) => [row.op, ...statesOf(table, row)]))),
    ...lacksOf(table).map(
      ({ need, state, reason, ops }) =>
        `**${need} ${state}:** ${escapeMarkdown(reason)}\n\n${ops.map((op) => `- ${escapeMarkdown(op)}`).join("\n")}`,
    ),
  ]);
  return blocks.map((block) => `${block}\n`).join("\n") || NO_OPS;
}

export function readinessAsJson(tables: readonly Readiness[], positions: Positions): string {
  const ops = tables.flatMap(({ family, rows }) =>
    rows.map(({ op, definition, verdicts }) => {
      const { file, line } = positions.place(definition.file, definition.start);
      const columns = NEEDS.flatMap((need) => {
        const found = verdicts[need];
        return found ? [[need, { state: found.state, reason: found.reason }] as const] : [];
      });
      return { op, framework: family, file, line, ...Object.fromEntries(columns) };
    }),
  );
  return versionedJson({ ops });
}

function titleOf({ title, rows }: Readiness): string {
  return `${title}, ${counted(rows.length, "op")}`;
}

function summaryRows(table: Readiness): string[][] {
  return table.needs.map((need) => {
    const counts = countStates(table, need);
    return [need, ...READINESS_STATES.map((state) => String(counts[state]))];
  });
}

function statesOf({ needs }: Readiness, { verdicts }: Readiness["rows"][number]): ReadinessState[] {
  return needs.map((need) => verdicts[need]?.state ?? "unknown");
}

function lacksOf({ needs, rows }: Readiness) {
  return needs.flatMap((need) => {
    const lacking = rows.flatMap(({ op, verdicts: { [need]: found } }) =>
      found && found.state !== "ok" && found.state !== "not-needed" ? [{ op, ...found }] : [],
    );
    return [...groupBy(lacking, ({ reason }) => reason)]
      .map(([reason, same]) => ({ need, state: same[0]?.state ?? "unknown", reason, ops: same.map(({ op }) => op) }))
      .sort((a, b) => READINESS_STATES.indexOf(a.state) - READINESS_STATES.indexOf(b.state));
  });
}
