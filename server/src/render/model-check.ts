import type { How } from "../core/answers/coverage";
import { HOWS_WORST_FIRST, type ModelCheck, type ModelOp } from "../core/answers/model-check";
import { muted, type Line, type Report, type Section } from "../core/report";
import { counted, listed } from "../core/text/wording";
import { versionedJson } from "./json";
import type { Positions } from "./positions";

const TITLES: Record<How, string> = {
  raises: "Cannot run",
  "falls-back": "Falls back to the CPU",
  unknown: "Unknown",
  decomposes: "Decomposes",
  native: "Native",
};

const COUNTED_AS: Record<How, string> = {
  raises: "cannot run",
  "falls-back": "on the CPU",
  unknown: "unknown",
  decomposes: "decomposed",
  native: "native",
};

const COLUMNS = ["op", "types", "calls", "nodes", "why"];
const MOST_NODES_SHOWN = 3;
const LONGEST_NODE = 32;
const MOST_TYPES_SHOWN = 4;

/** The verdict, then a table for each `how`. Without `showsAll`, the ops that run on the device are only counted. */
export function modelCheckAsReport(name: string, check: ModelCheck, showsAll: boolean): Report {
  const groups = HOWS_WORST_FIRST.map((how) => ({ how, ops: check.ops.filter((op) => op.how === how) })).filter(
    ({ ops }) => ops.length > 0,
  );
  const calls = (ops: readonly ModelOp[]) => ops.reduce((sum, { count }) => sum + count, 0);
  const parts = groups.map(({ how, ops }) => `${calls(ops)} ${COUNTED_AS[how]}`);
  const summary = parts.length > 0 ? ` Of ${counted(calls(check.ops), "call")}: ${listed(parts)}.` : "";
  const tables = groups
    .filter(({ how }) => showsAll || (how !== "native" && how !== "decomposes"))
    .map(({ how, ops }) => tableOf(TITLES[how], ops));
  const verdict = { text: verdictOf(groups[0]?.how, check.device), style: "strong" } as const;
  return {
    title: `${name} on ${check.device}`,
    sections: [{ notes: [[verdict, summary], ...check.notes] }, ...tables],
  };
}

export function modelCheckAsJson({ device, ops, notes }: ModelCheck, positions: Positions): string {
  const entries = ops.map(({ op, attrs, how, count, nodes, reason, link }) => {
    const { file, line } = link ? positions.place(link.file, link.start) : {};
    return { op, attrs, how, count, nodes, reason, file, line };
  });
  return versionedJson({ device, ops: entries, notes });
}

function verdictOf(worst: How | undefined, device: string): string {
  if (worst === undefined) return "The model calls no op.";
  if (worst === "raises") return `${device} cannot run all of it.`;
  if (worst === "falls-back") return `Some of it runs on the CPU, not on ${device}.`;
  return worst === "unknown"
    ? `It is not known whether ${device} runs all of it.`
    : `${device} has a kernel for every op.`;
}

/** A list of ops has no types, and a trace no nodes. */
function tableOf(title: string, ops: readonly ModelOp[]): Section {
  const rows = ops.map(rowOf);
  const used = COLUMNS.map((_, column) => rows.some((row) => row[column] !== ""));
  const isUsed = (_: Line, column: number) => used[column];
  return { title, columns: COLUMNS.filter(isUsed), rows: rows.map((row) => row.filter(isUsed)) };
}

function rowOf({ op, attrs, count, nodes, reason, link }: ModelOp): Line[] {
  const types = Object.entries(attrs).map(([name, value]) => {
    const shown =
      typeof value === "string" ? shortType(value) : `[${shortList(value.map(shortType), MOST_TYPES_SHOWN)}]`;
    return name === "dtype" ? shown : `${name}=${shown}`;
  });
  return [
    [{ text: op, style: "code" }],
    types.join(" "),
    String(count),
    nodes.length > 0 ? [muted(shortList(nodes.map(shortNode), MOST_NODES_SHOWN))] : "",
    link ? [reason, " ", { text: "Source", link }] : reason,
  ];
}

/** A node's scopes come before its own name. */
function shortNode(name: string): string {
  return name.length > LONGEST_NODE ? `…${name.slice(1 - LONGEST_NODE)}` : name;
}

function shortType(type: string): string {
  return type.replace(/^DT_/, "").toLowerCase();
}

function shortList(items: readonly string[], most: number): string {
  return `${items.slice(0, most).join(", ")}${items.length > most ? ` +${items.length - most}` : ""}`;
}
