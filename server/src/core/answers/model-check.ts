// `oplens model` holds a model's ops against one device. A framework reads the model into a `CheckableModel`, which
// judges it once the sources have been read too.
import { groupBy } from "../collections";
import type { How } from "./coverage";
import { UserError } from "../errors";
import type { Registry } from "../registry";
import { compareText, type Span } from "../span";

/** The part of the workspace's file system that it takes to read a model. A method that fails throws `UserError`. */
export interface ModelFiles {
  /** Undefined for a missing path. */
  stat(path: string): { readonly kind: "file" | "folder" | "other"; readonly size: number } | undefined;
  list(folder: string): readonly { readonly name: string }[];
  read(file: string): Buffer;
  /** Shorter where the file ends before. */
  readPart(file: string, start: number, length: number): Buffer;
}

export interface CheckableModel {
  /** The devices worth offering, the files' own first. */
  devices(registry: Registry): readonly string[];
  /** Throws `UserError` for a device that the framework does not have. */
  check(target: ModelTarget, registry: Registry): ModelCheck;
}

export interface ModelTarget {
  /** As a person types it. */
  readonly device: string;
  /** TensorFlow may move a node to the CPU where the device has no kernel for it. */
  readonly softPlacement?: boolean;
}

export interface ModelCheck {
  /** The device type or dispatch key that was judged. */
  readonly device: string;
  /** The worst first. */
  readonly ops: readonly ModelOp[];
  readonly notes: readonly string[];
}

export interface Verdict {
  readonly how: How;
  /** One or two sentences. */
  readonly reason: string;
  /** The registration that decides it, if that is in the files. */
  readonly link?: Span;
}

/** One node of a graph, event of a trace, or line of a list. */
export interface ModelCall extends Verdict {
  readonly op: string;
  /** The types that it is called with, as the framework names them. */
  readonly attrs: Readonly<Record<string, string | readonly string[]>>;
  readonly node?: string;
}

/** The calls of one op that have the same types and verdict. */
export interface ModelOp extends Omit<ModelCall, "node"> {
  readonly count: number;
  readonly nodes: readonly string[];
}

export const HOWS_WORST_FIRST: readonly How[] = ["raises", "falls-back", "unknown", "decomposes", "native"];

export function groupCalls(calls: readonly ModelCall[]): ModelOp[] {
  const groups = groupBy(calls, ({ op, attrs, reason }) => `${op} ${JSON.stringify(attrs)} ${reason}`);
  const ops = [...groups.values()].flatMap((same) =>
    same.slice(0, 1).map(({ op, attrs, how, reason, link }) => {
      const nodes = [...new Set(same.flatMap(({ node }) => node ?? []))];
      return { op, attrs, how, reason, link, count: same.length, nodes };
    }),
  );
  const rank = ({ how }: ModelOp) => HOWS_WORST_FIRST.indexOf(how);
  return ops.sort((a, b) => rank(a) - rank(b) || b.count - a.count || compareText(a.op, b.op));
}

/** `what` is the file, or a part of it. */
export function refuseOversized(what: string, bytes: number, mostMegabytes: number): void {
  if (bytes <= mostMegabytes * 1e6) return;
  throw new UserError(
    `${what} is too large to read: it has ${Math.ceil(bytes / 1e6)} MB, and the limit is ${mostMegabytes} MB.`,
  );
}
