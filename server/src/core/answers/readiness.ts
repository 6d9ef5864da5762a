import type { Span } from "../span";

/** What an op may be needed for, in the order in which they are shown. `compile` is `torch.compile`, or XLA for TensorFlow. */
export const NEEDS = ["compile", "backward", "autocast", "vmap", "onnx", "onnx-torchscript", "shapes"] as const;
export type Need = (typeof NEEDS)[number];

/** `unsafe` means that it runs, and may be wrong. */
export const READINESS_STATES = ["ok", "fails", "unsafe", "unknown", "not-needed"] as const;
export type ReadinessState = (typeof READINESS_STATES)[number];

export interface Verdict {
  readonly state: ReadinessState;
  /** Whole sentences. For a lack, they also say what is missing. */
  readonly reason: string;
  /** The code that decides it. */
  readonly link?: Span;
}

export type Verdicts = Partial<Record<Need, Verdict>>;

/** The ops that the files define for one family, against what they may be needed for. */
export interface Readiness {
  readonly family: string;
  readonly title: string;
  readonly needs: readonly Need[];
  readonly rows: readonly { readonly op: string; readonly definition: Span; readonly verdicts: Verdicts }[];
}

export function verdict(state: ReadinessState, reason: string, link?: Span): Verdict {
  return { state, reason, link };
}

export function countStates({ rows }: Readiness, need: Need): Record<ReadinessState, number> {
  const counts = { ok: 0, fails: 0, unsafe: 0, unknown: 0, "not-needed": 0 };
  for (const { verdicts } of rows) counts[verdicts[need]?.state ?? "unknown"]++;
  return counts;
}
