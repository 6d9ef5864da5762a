import type { Edit } from "../../../../core/edit";
import type { Fact, Topic } from "../../../../core/fact";
import type { Span } from "../../../../core/span";
import type { Parameter } from "../../../../syntax/python/values/values";

/** The parameters of a Python kernel or fake. Keyed by op; its span is that of the `Kernel` that it belongs to. */
export interface KernelFunction extends Fact {
  readonly name: string;
  readonly nameSpan: Span;
  readonly fake: boolean;
  /** It is given the key set before the op's arguments. */
  readonly takesKeySet: boolean;
  readonly parameters: readonly KernelParameter[];
  /** The text of the parameters, where it may be rewritten. */
  readonly list?: Span;
}

export interface KernelParameter extends Pick<Parameter, "name" | "kind"> {
  readonly annotation?: string;
  readonly default?: string;
}

/** Something in a function that keeps `custom_op` from making an op of it. Keyed by its place. */
interface CustomOpProblem extends Fact {
  readonly op?: string;
  readonly message: string;
  readonly repairs: readonly Repair[];
}

export interface Repair {
  readonly title: string;
  readonly edit: Edit;
}

/** A `Library` that nothing holds once its function returns. Keyed by its place. */
export interface LocalLibrary extends Fact {
  /** Absent for a temporary, which goes with its statement. */
  readonly variable?: string;
  /** The start of the module-level statement that holds the function. */
  readonly topLevel: number;
  /** The assignment, or the temporary, can stand there just as it is. */
  readonly movable: boolean;
}

export const kernelFunctions: Topic<KernelFunction> = { name: "torch/kernel-function" };
export const customOpProblems: Topic<CustomOpProblem> = { name: "torch/custom-op-problem" };
export const localLibraries: Topic<LocalLibrary> = { name: "torch/local-library" };
