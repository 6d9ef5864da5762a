import type { Fix } from "../../../core/edit";
import { gapKey, type Fact, type Gap, type OpFact, type OpTopic, type Topic } from "../../../core/fact";
import type { SourceString } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import type { SchemaProblem, TextChange } from "../schema";
import type { KernelSignature } from "../signature/types";

/** How a registration was written. `custom_op` covers `triton_op` and the `register_…` calls on either. */
export type Origin = "catalog" | "cpp" | "python" | "custom_op" | "native_yaml" | "backend_yaml";

/** A `TORCH_LIBRARY` block or a Python `Library`. Keyed by namespace. */
export interface Library extends Fact {
  readonly namespace: string;
  readonly kind: "DEF" | "FRAGMENT" | "IMPL";
  readonly origin: Origin;
  readonly key?: string;
  /** The C++ block's or the Python object's variable. */
  readonly variable?: string;
  readonly block?: CppBlock;
  /** Its refusal is caught. */
  readonly guarded?: boolean;
  /** Turns a defining library into a fragment. */
  readonly asFragment?: Fix;
}

/** Keyed by `namespace::name` or `namespace::name.overload`, as are kernels. */
export interface TorchDefinition extends OpFact {
  readonly origin: Origin;
  /** As PyTorch prints it. Absent where it is invalid, or inferred from something that was not found. */
  readonly schema?: string;
  /** Where `schema` is absent only for a computed default: its arguments and results, as in `(Tensor x, int n) -> Tensor`. */
  readonly withoutDefaults?: string;
  /** The schema as written. Absent where it is inferred. */
  readonly written?: SourceString;
  /** It runs only if the op is not yet defined. */
  readonly guarded?: boolean;
  readonly tag?: AliasingTag;
  /** The names in a `custom_op`'s `mutates_args`, where they are a tuple, list or set that is written in the call. */
  readonly mutatesArgs?: Span;
}

/** With `inplace` or `out`, an op's results are the arguments that it writes to. `unknown` is for tags that are computed. */
export type AliasingTag = "inplace" | "out" | "unknown";

export interface TorchKernel extends OpFact {
  readonly origin: Origin;
  /** A runtime or alias key by today's name. A kernel given none has `CompositeImplicitAutograd`. */
  readonly key: string;
  /** The function's name, or a short text that stands for it. */
  readonly kernel: string;
  /** Where that function is declared, if found. */
  readonly kernelSpan?: Span;
  /** `kernelSpan` is a declaration without a body. */
  readonly isPrototype?: boolean;
  /** The op's name as written, with whatever namespace and overload it was given. */
  readonly written?: SourceString;
  readonly fallthrough?: boolean;
  /** Registered with `with_keyset=True`. For C++, `signature` says so. */
  readonly takesKeySet?: boolean;
  /** Made by `register_fake` or `impl_abstract`; its key is `Meta`. */
  readonly fake?: boolean;
  /** Supplied by `custom_op` or the build, not written by anyone. A `custom_op`'s `register_…` calls fill such a slot. */
  readonly implied?: boolean;
  /** Made by a `register_…` function, which on a `custom_op` does what the method of that name does. */
  readonly reusesSlot?: boolean;
  /** The function of `torch.library` that made it, where that looks the op up at once, as `register_fake` does. */
  readonly lookedUpBy?: string;
  /** `register_kernel` was given a dispatch key or `default`, which a `custom_op` does not take. */
  readonly isByKey?: boolean;
  /** Only an explicit `allow_override=`. Null where its value is not known. */
  readonly allowOverride?: boolean | null;
  /** It runs only if the op exists (`hasattr`), or only if the key is free. */
  readonly guard?: "op-exists" | "key-free";
  /** It runs only if the op exists, as well as being `key-free`. */
  readonly needsOp?: boolean;
  /** Edits that only the reader can spell, for the rules that offer them. */
  readonly rewrites?: {
    readonly allowOverride?: Fix;
    /** To `CompositeExplicitAutograd`. */
    readonly explicitKey?: Fix;
    /** Gives a kernel with no key the key `CPU`. */
    readonly cpuKey?: Fix;
  };
  /** Of an unboxed C++ kernel whose declaration was found. */
  readonly signature?: KernelSignature;
  /** Of the function in a `TORCH_BOX`, which PyTorch does not check. */
  readonly boxedSignature?: KernelSignature;
  /** Where the parts of a C++ call are written, from which its rewrites are made when asked for. */
  readonly call?: CppCall;
}

/** A `TORCH_LIBRARY…` block whose head and braces are written in one file. */
export interface CppBlock {
  readonly head: Span;
  readonly body: Span;
  readonly variable: string;
  /** One of the `STABLE_` forms, which take only boxed kernels and no key in a call. */
  readonly stable: boolean;
  /** The namespace as the head spells it, which may be a macro. */
  readonly namespace: string;
  readonly key?: string;
  readonly keySpan?: Span;
}

export interface CppCall {
  readonly block: CppBlock;
  /** The whole statement, where it means the same in another block. */
  readonly statement?: Span;
  /** Present where the call gives a key of its own. */
  readonly key?: { readonly span?: Span };
  readonly function?: Span;
  /** In a `def(schema, fn)` that is a statement of its own, the text between the two. */
  readonly gap?: Span;
}

/** Keyed by dispatch key. */
export interface Fallback extends Fact {
  readonly origin: Origin;
  readonly key: string;
  readonly kernel: string;
  readonly fallthrough?: boolean;
  /** Every path through its function ends in an exception. */
  readonly onlyThrows?: boolean;
}

/** A call that PyTorch refuses whatever else is registered. Keyed by its kind. */
export type Refusal = Fact & { readonly op?: string; readonly fixes?: readonly Fix[] } & (
    | {
        readonly kind: "invalid-schema";
        readonly written: SourceString;
        readonly problem: SchemaProblem;
        /** The changes that make all of it valid, where there are such. */
        readonly repairs?: readonly TextChange[];
      }
    | {
        readonly kind: "unknown-dispatch-key";
        readonly written: SourceString;
        readonly takesDevices?: boolean;
        readonly devicesOnly?: boolean;
      }
    | { readonly kind: "key-mismatch"; readonly key: string; readonly libraryKey: string }
    | {
        readonly kind: "namespace-mismatch";
        readonly written: SourceString;
        readonly libraryNamespace: string;
        readonly what: "definition" | "kernel";
      }
    | { readonly kind: "def-in-impl-block" }
  );

export const libraries: Topic<Library> = { name: "torch/library" };
/** Kernels whose dispatch key is computed, by op. No table has them, but their op's name is checked. Their `key` is `?`. */
export const unkeyedKernels: Topic<TorchKernel> = { name: "torch/unkeyed-kernel" };
export const fallbacks: Topic<Fallback> = { name: "torch/fallback" };
export const refusals: Topic<Refusal> = { name: "torch/refusal" };

export const definitions: OpTopic<TorchDefinition> = {
  name: "torch/definition",
  family: "torch",
  role: "definition",
  noun: "op",
  label: (definition) => definition.op,
};

export const kernels: OpTopic<TorchKernel> = {
  name: "torch/kernel",
  family: "torch",
  role: "implementation",
  noun: "kernel",
  label: (kernel) => (kernel.fake ? "fake" : kernel.key),
};

/** What is known of a registration that could not be read: the op's `name` is without namespace, as in `scale.out`. */
export interface TorchGapSubject extends Omit<Gap, "kind" | "op"> {
  readonly name?: string;
}

export function torchGap(what: "definition" | "kernel", { name, ...known }: TorchGapSubject = {}): Gap {
  return { ...known, kind: `torch/${what}`, op: name && `${known.namespace ?? ""}::${name}` };
}

/** The key in `unread` for what may define ops, or register kernels, in a namespace and under a name. */
export function unreadKey(what: "definition" | "kernel", namespace?: string, name?: string): string {
  return gapKey(torchGap(what, { namespace, name }));
}

/** A namespace that is still a macro's name, such as `TORCH_EXTENSION_NAME`. It may mean another in each file. */
export const UNRESOLVED_NAMESPACE = /^[A-Z][A-Z\d]*(_[A-Z\d]+)+(_|$)/;
