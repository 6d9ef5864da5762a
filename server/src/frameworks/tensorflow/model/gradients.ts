import type { Fact, OpFact, OpTopic, Topic } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import type { Span } from "../../../core/span";
import type { OpDef } from "./op-def";

/** A `RegisterGradient` or `no_gradient`. Its `op` is the name that it is given, which need not be an op's. */
export interface Gradient extends OpFact {
  /** The function's name. Absent for `no_gradient`. */
  readonly function?: string;
  /** Its key in `gradientFunctions`. */
  readonly functionKey?: string;
  /** Each `return`, with its number of values where that is known. */
  readonly results?: readonly { readonly span: Span; readonly count?: number }[];
  /** Its module spells the name in another string too, as in a call that defines the op or builds an override map. */
  readonly isNamedElsewhere?: boolean;
  /** A refusal is caught, or the registry is asked first. */
  readonly guarded?: boolean;
}

export const gradients: OpTopic<Gradient> = {
  name: "tf/gradient",
  family: "tensorflow",
  role: "reference",
  noun: "gradient",
  label: (gradient) => (gradient.function === undefined ? "not differentiable" : "gradient"),
};

/** The op of each gradient, keyed by the `spanKey` of its function's name. */
export const gradientFunctions: Topic<Fact & { readonly op: string }> = { name: "tf/gradient-function" };

/** Keyed by a value of a `gradient_override_map`: the name of a gradient that needs no op. `?` for one that is computed. */
export const gradientOverrides: Topic = { name: "tf/gradient-override" };

/** The key in `unread` for a gradient whose name is not known. */
export const UNREAD_GRADIENT = "tf/gradient:?";

/** The `return`s that do not give one value for each input. Nothing is claimed for an op with a list among its inputs. */
export function miscountedResults(
  { results = [], functionKey = "" }: Gradient,
  { inputArg }: OpDef,
  registry: Registry,
) {
  if (!inputArg || inputArg.some(({ numberAttr, typeListAttr }) => numberAttr ?? typeListAttr)) return [];
  const wrong = results.filter(({ count }) => count !== undefined && count !== inputArg.length);
  // A function that serves several ops may choose its `return` by the op.
  return wrong.length < results.length && registry.get(gradientFunctions, functionKey).length > 1 ? [] : wrong;
}
