import type { Span } from "../../../core/span";
import type { SchemaType } from "../schema";

/** An unboxed C++ kernel's type, without a leading `DispatchKeySet`. */
export interface KernelSignature {
  readonly parameters: readonly CppKernelParameter[];
  readonly takesKeySet?: boolean;
  /** Absent where it is deduced. */
  readonly result?: CppType;
  /** Each place that declares or defines the function and can be edited. */
  readonly declarations: readonly WrittenSignature[];
  /** Whether its definition is among them. */
  readonly defined: boolean;
  readonly body?: Span;
  /** Absent where its body was not found, or writes to no parameter. */
  readonly writes?: readonly ParameterWrite[];
}

/** The first place where a kernel's body writes to a tensor that it was given. */
export interface ParameterWrite {
  readonly position: number;
  readonly span: Span;
  /** False for a `mutable_data_ptr` that goes where it is not followed. */
  readonly isSure: boolean;
}

export interface CppType {
  /** One spelling for each type: `const at::Tensor&`. */
  readonly text: string;
  /** What PyTorch infers from it, or what it must be meant as. Absent for a type that is not known. */
  readonly schema?: SchemaType;
  /** PyTorch takes no kernel with this type. */
  readonly refused?: boolean;
  /** The members of a tuple. `void` has none. */
  readonly members?: readonly CppType[];
}

export interface CppKernelParameter extends CppType {
  readonly name?: string;
}

export interface WrittenSignature {
  /** From the first parameter to the last. Empty, before the closing parenthesis, where there is none. */
  readonly list: Span;
  /** Each parameter's type. */
  readonly types: readonly Span[];
  readonly result?: Span;
}
