// What the rules about Python kernels, fakes and autograd functions share.
import { uniqueBy } from "../../../core/collections";
import { isBuiltIn, type Fact } from "../../../core/fact";
import type { Fault } from "../../../core/finding";
import type { Registry } from "../../../core/registry";
import { loadsWith } from "../../../core/scope";
import { sameSpan, spanKey, type Span } from "../../../core/span";
import type { TorchDefinition } from "../model/facts";
import { IMPLICIT } from "../model/keys";
import { shapeOf, type TorchOp } from "../model/op";
import { kernelFunctions, registeredFunctions } from "../read/python/facts";
import type { FunctionResult, KernelFunction, KernelParameter, WrittenFunction } from "../read/python/facts";
import type { Schema, SchemaArgument } from "../schema";
import { serves } from "./evidence";

/** Where branches define the op in several ways, a function may be meant for any one of them. */
export interface Definitions {
  readonly definitions: readonly [TorchDefinition, ...TorchDefinition[]];
  readonly schemas: readonly [Schema, ...Schema[]];
}

/** The definitions that a registration meets. Undefined unless there is one, and all their schemas are known. */
export function definitionsFor(op: TorchOp, fact: Fact): Definitions | undefined {
  const together = op.definitions.filter(({ scope }) => loadsWith(scope, fact.scope));
  const [definition, ...others] =
    together.length > 0 ? together : op.definitions.filter((each) => !each.scope.body && serves(each, fact));
  const [schema, otherSchemas] = [shapeOf(definition), others.map(shapeOf)];
  if (!definition || !schema || !otherSchemas.every((each) => each !== undefined)) return undefined;
  return { definitions: [definition, ...others], schemas: [schema, ...otherSchemas] };
}

/** The op's Python kernels and fakes that take effect, each function once. */
export function kernelFunctionsOf(op: TorchOp, registry: Registry): ({ kernel: KernelFunction } & Definitions)[] {
  // A guard that looks for a Meta kernel looks for a composite one too, or the fake would raise at import.
  const decomposes = op.kernels.some(({ key }) => key === IMPLICIT);
  const skipped = [
    ...op.skipped,
    ...op.kernels.filter(({ fake, guard }) => decomposes && fake && guard === "key-free"),
  ];
  const functions = registry
    .get(kernelFunctions, op.name)
    .filter(({ span }) => !skipped.some((kernel) => sameSpan(kernel.span, span)));
  return uniqueBy(functions, ({ nameSpan }) => spanKey(nameSpan)).flatMap((kernel) => {
    const met = definitionsFor(op, kernel);
    return met ? [{ kernel, ...met }] : [];
  });
}

/** The argument that PyTorch passes for a parameter. */
export function argumentFor(parameter: string, kernel: KernelFunction, schema: Schema): SchemaArgument | undefined {
  const positional = kernel.parameters.filter(isPositional).slice(kernel.takesKeySet ? 1 : 0);
  const byPosition = schema.arguments[positional.findIndex(({ name }) => name === parameter)];
  if (byPosition && !byPosition.keywordOnly) return byPosition;
  return schema.arguments.find(({ name, keywordOnly }) => keywordOnly && name === parameter);
}

/**
 * The `return`s that are wrong for an op. A function that serves several ops may choose its branch by the op, so there
 * they count only if all are wrong.
 */
export function wrongResults(
  written: WrittenFunction & { readonly results: readonly FunctionResult[] },
  isWrong: (result: FunctionResult) => boolean,
  registry: Registry,
): FunctionResult[] {
  const wrong = written.results.filter(isWrong);
  if (wrong.length === 0 || wrong.length === written.results.length) return wrong;
  return written.isNested || isShared(written, registry) ? [] : wrong;
}

export function isShared({ nameSpan }: WrittenFunction, registry: Registry): boolean {
  return new Set(registry.get(registeredFunctions, spanKey(nameSpan)).map(({ op }) => op)).size > 1;
}

export function isPositional({ kind }: KernelParameter): boolean {
  return kind === "ordinary" || kind === "positional-only";
}

export function titleOf({ fake, name }: KernelFunction): string {
  return titled(fake ? "fake" : "kernel", name);
}

/** `kernel scale_cpu`, or just the noun for a function without a name. */
export function titled(noun: string, name: string): string {
  return name === "_" || name === "<lambda>" ? noun : `${noun} ${name}`;
}

/** A narrower place for a fault, unless that lies in another file than its registration. */
export function beside(fact: Fact, span: Span): Span | undefined {
  return span.file === fact.span.file ? span : undefined;
}

export function schemaNote(definition: TorchDefinition): NonNullable<Fault["related"]> {
  const message = definition.schema ? `The schema: ${definition.schema}` : "The definition.";
  return isBuiltIn(definition) ? [] : [{ span: definition.span, message }];
}
