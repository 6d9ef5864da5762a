import type { Verdict } from "../../../core/answers/readiness";
import type { Registry } from "../../../core/registry";
import type { TorchKernel } from "../model/facts";
import type { TorchOp } from "../model/op";
import type { Schema } from "../schema";

/** The op whose readiness is asked for. */
export interface Subject {
  readonly op: TorchOp;
  readonly schema: Schema;
  readonly registry: Registry;
  /** A kernel that someone wrote, at a key that matches. */
  readonly kernelAt: (key: RegExp) => TorchKernel | undefined;
  /** Turns a verdict that rests on a lack into `unknown`, if something unread may supply what is missing. */
  readonly lacking: (verdict: Verdict) => Verdict;
}
