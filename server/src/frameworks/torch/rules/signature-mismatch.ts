import { ensure } from "../../../core/collections";
import { areRivals, isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { torchCatalog } from "../model/catalog";
import { definitions, type TorchDefinition, type TorchKernel } from "../model/facts";
import type { TorchOp } from "../model/op";
import { isNamed, parsePrinted, type Schema } from "../schema";
import { differenceFromAten } from "../signature/aten";
import { boxedDifference } from "../signature/boxed";
import { clashBetween, differenceFrom, fits, isSymbolic, refusalOf } from "../signature/compare";
import type { KernelSignature } from "../signature/types";
import { definitionFor } from "./cpp-kernels";
import { followingKernel, followingSchema, followingTypes, makingOptional } from "./fixes/signature-fixes";

/** PyTorch infers a schema from each unboxed kernel, and calls all of an op's kernels through one C++ type. */
export const signatureMismatch = rule({
  code: "torch/signature-mismatch",
  severity: "error",
  summary: "A C++ kernel's type differs from its schema, or from the op's other kernels.",
  *check(op: TorchOp, registry: Registry) {
    const sound: TorchKernel[] = [];
    const schemas = new Map<TorchDefinition, Schema | undefined>();
    for (const kernel of op.kernels) {
      const signature = kernel.signature ?? kernel.boxedSignature;
      if (!signature) continue;
      const definition = definitionFor(kernel, op);
      const schema = definition && ensure(schemas, definition, () => parsePrinted(definition.schema));
      const fault = (problem: string, outcome: string) => ({
        op: op.name,
        message: `${kernel.kernel} ${problem}. It is the ${kernel.key} kernel of ${op.name}. ${outcome}`,
        at: kernel,
        related: kernel.kernelSpan && [{ span: kernel.kernelSpan, message: "The kernel's declaration." }],
      });

      const rival = definition && { fact: definition, message: "The schema." };
      if (kernel.boxedSignature) {
        const problem = schema && boxedDifference(schema, signature);
        if (problem)
          yield {
            ...fault(problem, "PyTorch does not check a TORCH_BOX kernel, so calls raise or get wrong values."),
            rival,
          };
        continue;
      }
      const generator = schema && plainGenerator(schema, signature);
      if (generator) {
        yield {
          ...fault(`is taken to have \`Generator? ${generator}\`, but the schema has no \`?\``, "Loading aborts."),
          rival,
          fixes: () => makingOptional(definition, generator),
        };
        continue;
      }

      const refusal = refusalOf(signature);
      const difference =
        schema && (differenceFrom(schema, signature) ?? differenceFromBuiltIn(definition, schema, signature));
      if (refusal) {
        yield { ...fault(refusal, "It does not compile."), fixes: () => followingSchema(op, kernel, schema, registry) };
      } else if (difference) {
        if (fitsOtherBranch(definition, signature, registry)) continue;
        const release = otherRelease(definition, schema, signature, registry);
        yield {
          ...fault(
            difference,
            release ? `Loading aborts on PyTorch ${release}; your release may differ.` : "Loading aborts.",
          ),
          severity: release ? "hint" : undefined,
          rival,
          fixes: () => [...followingKernel(op, kernel, definition), ...followingSchema(op, kernel, schema, registry)],
        };
      } else {
        const other = sound.find(
          (each) => each.signature && isSymbolic(each.signature) === isSymbolic(signature) && areRivals(each, kernel),
        );
        const clash = other?.signature && clashBetween(signature, other.signature);
        if (!clash) sound.push(kernel);
        else {
          yield {
            ...fault(
              `has \`${clash.ours.text}\` where ${other.kernel} has \`${clash.theirs.text}\``,
              "An op's kernels must have one C++ type, so loading aborts.",
            ),
            rival: { fact: other, message: `The ${other.key} kernel, ${other.kernel}.` },
            fixes: () => followingTypes(kernel, other, registry),
          };
        }
      }
    }
  },
});

/** PyTorch infers `Generator?` from `at::Generator`, so no unboxed kernel fits a plain `Generator`. Gives that argument. */
function plainGenerator(schema: Schema, { parameters }: KernelSignature): string | undefined {
  const takesOne = (index: number) => parameters[index]?.text.includes("at::Generator");
  return schema.arguments.find(({ type }, index) => isNamed(type, "Generator") && takesOne(index))?.name;
}

/** The schema was chosen by taking a macro such as the release's number as 0, and the build may well choose another. */
function fitsOtherBranch({ op, scope }: TorchDefinition, signature: KernelSignature, registry: Registry): boolean {
  return (
    scope.assumes !== undefined &&
    registry
      .getAnywhere(definitions, op)
      .some((other) => other.scope.off !== undefined && fits(parsePrinted(other.schema), signature))
  );
}

/**
 * The bundled catalog's version, where another release could have the schema that the kernel fits.
 * Public `aten` ops keep their arguments, private ones change those with defaults, and other namespaces change any.
 */
function otherRelease(
  definition: TorchDefinition,
  schema: Schema,
  signature: KernelSignature,
  registry: Registry,
): string | undefined {
  const release = isBuiltIn(definition) ? registry.catalog(torchCatalog)?.release : undefined;
  if (!release || release.isPinned) return undefined;
  if (schema.namespace !== "aten") return release.version;
  const required = schema.arguments.findLastIndex((argument) => argument.default === undefined) + 1;
  const fitsRequired = fits(
    { ...schema, arguments: schema.arguments.slice(0, required) },
    { ...signature, parameters: signature.parameters.slice(0, required) },
  );
  return schema.name.startsWith("_") && fitsRequired && !fits(schema, signature) ? release.version : undefined;
}

/** PyTorch keeps the kernels that take a `SymInt` as `int64_t` apart from its own, and does not compare them. */
function differenceFromBuiltIn(
  definition: TorchDefinition,
  schema: Schema,
  signature: KernelSignature,
): string | undefined {
  if (!isBuiltIn(definition) || schema.namespace !== "aten") return undefined;
  if (!isSymbolic(signature) && definition.schema?.includes("SymInt")) return undefined;
  return differenceFromAten(schema, signature);
}
