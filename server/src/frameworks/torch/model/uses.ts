import type { Fact, OpUse, Topic } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import type { CallArguments, Use } from "../../../syntax/python/uses/use";

/**
 * Keyed by `namespace::name`. Its `name` is that too where it means the packet with all its overloads, and else ends in the
 * overload: `.out`, or `.default`.
 */
export interface TorchUse extends OpUse {
  /** A `probe` asks whether the op exists, and a `store` puts something else in its place. */
  readonly form: Use["form"];
  /** Of a Python call whose arguments reach the op as they are written. */
  readonly call?: CallArguments;
  /** An exception from it is caught or expected. */
  readonly isCaught?: boolean;
  /** It stands under a test of a version, or of what is installed. */
  readonly isOptional?: boolean;
  /** The Python function that it stands in, as `compiledFunctions` keys it. Left out for `aten`. */
  readonly within?: string;
  /** Every call of that function gets to it. */
  readonly isSure?: boolean;
  readonly isInAutogradFunction?: boolean;
}

export const uses: Topic<TorchUse> = { name: "torch/use" };

export interface Compiler extends Fact {
  /** Its backend may run the traced graph as it is, as `eager` does, without making it functional. */
  readonly keepsMutations?: boolean;
}

/** Each `torch.compile` that is sure to trace a function, keyed by the `spanKey` of that function's name. */
export const compiledFunctions: Topic<Compiler> = { name: "torch/compiled-function" };

/** The attributes of `torch.ops` that are no namespace. */
export const NOT_NAMESPACES = /^(load_library|loaded_libraries|import_module|higher_order|_dir|__\w+__)$/;

/** The op that a use calls, where that can be only one of these overloads. */
export function calledOverload({ name, form }: TorchUse, overloads: readonly string[]): string | undefined {
  if (form !== "call") return undefined;
  if (name.includes(".")) return overloads.find((op) => op === name.replace(/\.default$/, ""));
  return overloads.length === 1 ? overloads[0] : undefined;
}

/** A `torch.compile` that is sure to trace the use. */
export function compilerOf({ within, isSure }: TorchUse, registry: Registry): Compiler | undefined {
  const all = within !== undefined && isSure ? registry.get(compiledFunctions, within) : [];
  return all.find(({ scope }) => scope.role === "main") ?? all[0];
}
