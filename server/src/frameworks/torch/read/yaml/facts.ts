import type { OpFact, OpTopic, Topic } from "../../../../core/fact";
import type { Span } from "../../../../core/span";

/** An op in a backend's list. Keyed by `variantRoot`, so that the variants of an op meet. */
export interface Listing extends OpFact {
  readonly list: "supported" | "full_codegen" | "autograd";
  readonly key: string;
  readonly kernel: string;
  /** The generator also registers the op's out and in-place variants, through this kernel. */
  readonly wrapsVariants: boolean;
  /** What to delete to take the op out of the list, repeats included. */
  readonly removals: readonly Span[];
}

/** A place that names an op and registers nothing: `symint`, `ir_gen`, `structured_delegate`, a repeat. */
interface Mention extends OpFact {
  readonly field: string;
}

export const listings: Topic<Listing> = { name: "torch/backend-listing" };

export const mentions: OpTopic<Mention> = {
  name: "torch/yaml-mention",
  family: "torch",
  role: "reference",
  noun: "mention",
  label: (mention) => mention.field,
};
