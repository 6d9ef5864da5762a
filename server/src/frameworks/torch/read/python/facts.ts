import type { Edit, Fix } from "../../../../core/edit";
import type { Fact, Topic } from "../../../../core/fact";
import type { Span } from "../../../../core/span";
import type { LoadState } from "../../../../syntax/python/modules/load-state";
import type { Parameter } from "../../../../syntax/python/values/values";

/** A `def` or lambda that stands under no decorator that could change its arguments. */
export interface WrittenFunction {
  readonly name: string;
  readonly nameSpan: Span;
  readonly parameters: readonly KernelParameter[];
  /** The text of the parameters, where it may be rewritten. */
  readonly list?: Span;
  /** It is made by another function, whose variables may choose among its branches. */
  readonly isNested?: boolean;
}

/** A Python kernel or fake. Keyed by op; its span is that of the `Kernel` that it belongs to. */
export interface KernelFunction extends Fact, WrittenFunction {
  readonly fake: boolean;
  /** Absent where neither the call nor its library gives one. */
  readonly key?: string;
  /** It is given the key set before the op's arguments. */
  readonly takesKeySet: boolean;
  /** The schema was inferred from its parameters, so they cannot differ. */
  readonly isPrototype?: boolean;
  readonly body?: Span;
  readonly results: readonly FunctionResult[];
  readonly writes: readonly ArgumentWrite[];
}

/** One `return`. */
export interface FunctionResult {
  readonly span: Span;
  /** Absent where the text does not show it. */
  readonly shape?: ResultShape;
  /** The parameters whose arguments it returns, or views of them. */
  readonly aliases: readonly string[];
}

export type ResultShape =
  | { readonly kind: "none" | "tensor" }
  /** A tensor if that parameter is one. */
  | { readonly kind: "like"; readonly parameter: string }
  | { readonly kind: "tuple" | "list"; readonly length: number; readonly trailingNones: number };

export interface ArgumentWrite {
  readonly parameter: string;
  readonly span: Span;
}

/** A `register_autograd`, with each of its functions that is written out. Keyed by op. */
export interface Formula extends Fact {
  readonly backward?: WrittenFunction & { readonly results: readonly FunctionResult[] };
  readonly setup?: WrittenFunction & {
    /** Each `a, b = inputs`. */
    readonly unpackings: readonly { readonly span: Span; readonly names: number; readonly takesRest: boolean }[];
  };
}

export interface RegisteredFunction extends Fact {
  readonly op: string;
  /** Autograd records the ops that it calls. */
  readonly isComposite?: boolean;
}

/** A `register_…` call that looks its op up at once, and that runs before any library is loaded. Keyed by op. */
export interface EarlyCall extends Fact, LoadState {}

/** A `register_decomposition` for one of PyTorch's own tables. Keyed by `namespace::name`. */
export interface Decomposition extends Fact {
  /** As a `TorchUse` names it. */
  readonly name: string;
  readonly table: string;
}

/** A call of `torch.library` that raises for its arguments alone. Keyed by its place. */
export interface RefusedCall extends Fact {
  readonly message: string;
  readonly fixes: readonly Fix[];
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
export const formulas: Topic<Formula> = { name: "torch/formula" };
/** The op of each kernel, fake and autograd function, keyed by the `spanKey` of the function's name. */
export const registeredFunctions: Topic<RegisteredFunction> = { name: "torch/registered-function" };
export const earlyCalls: Topic<EarlyCall> = { name: "torch/early-call" };
export const decompositions: Topic<Decomposition> = { name: "torch/decomposition" };
/** The places that take entries out of those tables. All have the empty key. */
export const decompositionRemovals: Topic = { name: "torch/decomposition-removal" };
export const refusedCalls: Topic<RefusedCall> = { name: "torch/refused-call" };
export const customOpProblems: Topic<CustomOpProblem> = { name: "torch/custom-op-problem" };
export const localLibraries: Topic<LocalLibrary> = { name: "torch/local-library" };
