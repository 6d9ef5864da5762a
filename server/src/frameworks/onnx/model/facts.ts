import type { Fact, OpFact, OpTopic, Topic } from "../../../core/fact";
import type { SourceString } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import type { ExporterChoice } from "./exporters";
import type { Arity } from "./exports";
import { opsetsLabel } from "./opsets";

/** At one opset a custom function hides the base one, whichever came first. */
export type Layer = "base" | "custom";

/** A function of the TorchScript exporter. Keyed by `domain::op`, which has no overload. */
export interface Symbolic extends OpFact {
  readonly layer: Layer;
  /** The opsets that it is registered at, which are not the ones that it serves. */
  readonly opsets: readonly number[];
  /** The function's name, or that of the factory that made it. */
  readonly function: string;
  /** The opset argument, where it belongs to this registration alone. */
  readonly opsetSpan?: Span;
  /** How it is written: a decorator takes a list of opsets, a call takes one. */
  readonly form?: "decorator" | "call";
  /** The name of the `def` that a decorator stands on, where that very function is what it registers. */
  readonly decorated?: Span;
  readonly descriptors?: Descriptors;
  /** Of a function that is written out, and under no decorator that could change its arguments. */
  readonly arity?: Arity;
  /** It stands in one of the exporter's own modules, as in an installed package. */
  readonly isOwnSource?: boolean;
  /** PyTorch's own, from a module that it loads only at the first export. */
  readonly late?: boolean;
}

/** The arguments of `parse_args`. */
export interface Descriptors {
  readonly count: number;
  readonly span: Span;
  /** The last of them, where they are written out. */
  readonly last?: Span;
}

/** Takes the custom function at one opset away again. */
export interface Unregistration extends OpFact {
  readonly opset: number;
}

/** A name that the registry refuses. Keyed by that name. */
export interface RefusedName extends Fact {
  readonly written: SourceString;
  readonly reason: string;
}

/** A function of the torch.export exporter. Keyed by overload, or by the dotted name of a Python callable. */
export interface Translation extends OpFact {
  readonly function: string;
  /** From `onnx_impl`. An entry of a `custom_translation_table` has none: it comes first at any opset. */
  readonly introduced?: number;
  readonly complex?: boolean;
  /** For one of the catalog: `PyTorch`, or `onnxscript` with its version. */
  readonly supplier?: string;
  /** For an entry of a table: what its export asks for. */
  readonly exporter?: ExporterChoice;
  /** Why it is never used. PyTorch raises for a `packet` as the target, and for a `list` of functions. */
  readonly refusal?: "packet" | "list" | "unmatched" | "ignored";
}

export const symbolics: OpTopic<Symbolic> = {
  name: "onnx/symbolic",
  family: "torch",
  role: "implementation",
  noun: "symbolic",
  label: (symbolic) => `ONNX ${opsetsLabel(symbolic.opsets)}`,
};

export const unregistrations: OpTopic<Unregistration> = {
  name: "onnx/unregistration",
  family: "torch",
  role: "reference",
  noun: "unregistration",
  label: ({ opset }) => `ONNX opset ${opset} unregistered`,
};

export const translations: OpTopic<Translation> = {
  name: "onnx/translation",
  family: "torch",
  role: "implementation",
  noun: "translation",
  label: ({ introduced }) => (introduced === undefined ? "ONNX translation" : `ONNX translation from ${introduced}`),
};

export const refusedNames: Topic<RefusedName> = { name: "onnx/refused-name" };

/** The key in `unread` for a translation of any op. */
export const UNREAD_TRANSLATION = "onnx/translation";

/** The key in `unread` for a registration that may concern this name: `?` where even that is unknown. */
export function unreadKey(name = "?"): string {
  return `onnx/symbolic:${name}`;
}
