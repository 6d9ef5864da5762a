import type { OpName } from "../model/op-name";

export interface Schema extends OpName {
  readonly arguments: readonly SchemaArgument[];
  readonly returns: readonly SchemaArgument[];
  /** The arguments end in `...`. */
  readonly variadic?: boolean;
  readonly variadicReturns?: boolean;
}

/** An argument or a result. */
export interface SchemaArgument {
  /** Empty for a result without one. */
  readonly name: string;
  readonly type: SchemaType;
  /** As PyTorch prints it: `None`, `1.`, `[1, 1]`, `"mean"`. */
  readonly default?: string;
  /** The default as it stands in the text: `Mean`, `1e-5`. */
  readonly writtenDefault?: string;
  readonly keywordOnly?: boolean;
}

export type SchemaType = { readonly alias?: Alias } & (
  | { readonly kind: "named"; readonly name: string }
  | { readonly kind: "optional"; readonly element: SchemaType }
  | { readonly kind: "list"; readonly element: SchemaType; readonly size?: number }
  /** `Dict(K, V)` and its kin. A tuple's name is empty. */
  | { readonly kind: "generic"; readonly name: string; readonly parts: readonly SchemaType[] }
);

/** `(a! -> a|b)`. */
export interface Alias {
  readonly sets: readonly string[];
  readonly writes: boolean;
  /** Absent where they are the same as `sets`. */
  readonly setsAfter?: readonly string[];
}

/** Offsets are in the schema's text. */
export interface TextChange {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export interface SchemaProblem {
  readonly message: string;
  readonly start: number;
  readonly end: number;
  readonly repair?: TextChange;
}

export type Parsed<T> =
  { readonly value: T; readonly problem?: undefined } | { readonly value?: undefined; readonly problem: SchemaProblem };

export function named(name: string): SchemaType {
  return { kind: "named", name };
}

/** The type inside all of its `?` and `[]`. */
export function innermost(type: SchemaType): SchemaType {
  return type.kind === "optional" || type.kind === "list" ? innermost(type.element) : type;
}

/** The type without its outermost `?`. */
export function required(type: SchemaType): SchemaType {
  return type.kind === "optional" ? type.element : type;
}

export function isNamed(type: SchemaType, name: string): boolean {
  return type.kind === "named" && type.name === name;
}

/** The alias mark on the type or on its elements. */
export function aliasOf(type: SchemaType): Alias | undefined {
  return type.alias ?? (type.kind === "optional" || type.kind === "list" ? aliasOf(type.element) : undefined);
}

export function isMutated(argument: SchemaArgument): boolean {
  return aliasOf(argument.type)?.writes === true;
}

/** The dispatcher takes its keys from `Tensor`, `Tensor?`, `Tensor[]` and `Tensor?[]` alone. */
export function isDispatchedOn(type: SchemaType): boolean {
  return isNamed(required(type.kind === "list" ? type.element : type), "Tensor");
}

export function hasTensorArgument(schema: Schema): boolean {
  return schema.arguments.some((argument) => isDispatchedOn(argument.type));
}
