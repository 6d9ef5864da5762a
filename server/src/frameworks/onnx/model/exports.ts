import type { Fact, Topic } from "../../../core/fact";
import type { Span } from "../../../core/span";
import type { ExporterChoice } from "./exporters";

/** A call of `torch.onnx.export`. */
export interface OnnxExport extends Fact {
  readonly exporter: ExporterChoice;
  /** Where `dynamo=False` can go, if the call has no option that only the other exporter takes. */
  readonly lastArgumentEnd?: number;
}

/** All have the empty key. */
export const onnxExports: Topic<OnnxExport> = { name: "onnx/export" };

/** Each export that is sure to trace a function, keyed by the `spanKey` of that function's name. */
export const exportedFunctions: Topic<OnnxExport> = { name: "onnx/exported-function" };

/** How many positional arguments a function takes after `g`. `most` is absent for one with `*args`. */
export interface Arity {
  readonly least: number;
  readonly most?: number;
  readonly nameSpan: Span;
}

/** An `autograd.Function` whose `symbolic` cannot take what `apply` is given. Keyed by its place. */
export interface MisfitSymbolic extends Fact {
  readonly className: string;
  readonly arity: Arity;
  readonly given: number;
  readonly givenAt: Span;
}

export const misfitSymbolics: Topic<MisfitSymbolic> = { name: "onnx/misfit-symbolic" };

export function takes({ least, most = Infinity }: Pick<Arity, "least" | "most">, count: number): boolean {
  return least <= count && count <= most;
}
