import { textAt, type Edit, type Fix } from "../../../../core/edit";
import { isBuiltIn } from "../../../../core/fact";
import type { Registry } from "../../../../core/registry";
import type { TorchDefinition, TorchKernel } from "../../model/facts";
import type { TorchOp } from "../../model/op";
import { hasTensorArgument, isMutated, isNamed, named, parseSchema, type Schema } from "../../schema";
import { atenParameterType, atenResultType, differenceFromAten } from "../../signature/aten";
import {
  demandedOf,
  fits,
  holdsSymInt,
  isSymbolic,
  refusalOf,
  resultsFit,
  resultsOf,
  sameType,
  typeFits,
} from "../../signature/compare";
import { parameterName, parameterTypeFor, resultTypeFor } from "../../signature/for-schema";
import { schemaChangeFor } from "../../signature/to-schema";
import { areAlike, mayRetype, mentions } from "../../signature/retyping";
import type { CppKernelParameter, CppType, KernelSignature, WrittenSignature } from "../../signature/types";
import { isFromPython } from "../evidence";
import { stringEdits } from "./string-edits";

/** A parameter as it should be. Without a `type` it stays as written at `from`. */
interface WantedParameter {
  readonly name: string;
  readonly type?: string;
  readonly from?: number;
}

/** Rewrites the schema from the kernel, unless that would break the op's other kernels. */
export function followingKernel(op: TorchOp, kernel: TorchKernel, { written, origin }: TorchDefinition): Fix[] {
  const old = written && parseSchema(written.value).value;
  const rewritten = written && old && kernel.signature && schemaChangeFor(written.value, old, kernel.signature);
  if (!rewritten || origin === "native_yaml") return [];
  const { schema, change } = rewritten;
  const keepsArity = schema.arguments.length === old.arguments.length;
  const breaks = (other: TorchKernel) => !fits(schema, other.signature) || (isFromPython(other) && !keepsArity);
  if (op.kernels.some(breaks) || hasTensorArgument(schema) !== hasTensorArgument(old)) return [];
  const edits = stringEdits(written, [change]);
  return edits ? [{ title: `Rewrite the schema from ${kernel.kernel}`, edits }] : [];
}

/** Adds the `?` that a `Generator` argument lacks. Every call that passed before still passes. */
export function makingOptional({ written }: TorchDefinition, argument: string): Fix[] {
  const type = written && new RegExp(String.raw`\bGenerator(?=\s+${argument}\b)`).exec(written.value);
  const edits =
    type && stringEdits(written, [{ start: type.index, end: type.index + type[0].length, text: "Generator?" }]);
  return edits ? [{ title: `Change to Generator? ${argument}`, edits }] : [];
}

/** Rewrites the kernel from the schema, or with no schema mends only the types that PyTorch refuses. */
export function followingSchema(
  op: TorchOp,
  kernel: TorchKernel,
  schema: Schema | undefined,
  registry: Registry,
): Fix[] {
  const { signature } = kernel;
  if (!signature) return [];
  const builtIn = op.definitions.some(isBuiltIn) ? schema : undefined;
  const model = op.kernels.find(
    ({ signature: other }) =>
      other &&
      other !== signature &&
      isSymbolic(other) === isSymbolic(signature) &&
      !refusalOf(other) &&
      fits(schema, other) &&
      !(builtIn && differenceFromAten(builtIn, other)),
  );
  if (model && schema) return followingTypes(kernel, model, registry, schema);

  const results = resultsOf(signature) ?? [];
  const shape = schema ?? { arguments: signature.parameters.map(asArgument), returns: results.map(asArgument) };
  const positions = positionsOf(
    shape.arguments.map(({ name }) => name),
    signature,
  );
  const wanted = shape.arguments.map((argument, index): WantedParameter | undefined => {
    const from = positions[index];
    const own = signature.parameters[from ?? -1];
    const isSymIntReference = own !== undefined && holdsSymInt(own) && !isSymbolic(signature);
    const type = signature.parameters.some(holdsSymInt) ? argument.type : demandedOf(signature, argument.type);
    const atenType = builtIn && atenParameterType(builtIn, argument);
    const mustBorrow = atenType !== undefined || (builtIn && isNamed(type, "Tensor") && !isMutated(argument));
    if (own && !own.refused && typeFits(own, type) && !mustBorrow && !isSymIntReference)
      return { name: argument.name, from };
    const text = atenType ?? parameterTypeFor(type);
    return text === undefined ? undefined : { name: argument.name, type: text, from };
  });
  const atenResult = builtIn && signature.result && atenResultType(builtIn);
  const keepsResult = atenResult
    ? atenResult === signature.result?.text
    : resultsFit(shape, signature) && !results.some((each) => each.refused);
  const result = keepsResult ? undefined : (atenResult ?? resultTypeFor(shape.returns));
  if (wanted.includes(undefined) || (!keepsResult && result === undefined)) return [];
  return rewriting(
    kernel,
    signature,
    wanted.flatMap((each) => each ?? []),
    result,
    registry,
  );
}

/** Gives a kernel the C++ types of another. */
export function followingTypes(kernel: TorchKernel, model: TorchKernel, registry: Registry, schema?: Schema): Fix[] {
  const [ours, theirs] = [kernel.signature, model.signature];
  if (!ours || !theirs) return [];
  const differs = (own: CppType | undefined, other: CppType) =>
    !own || (!!own.schema && !!other.schema && !sameType(own, other));
  const names = theirs.parameters.map(({ name }, index) => schema?.arguments[index]?.name ?? name ?? `arg${index}`);
  const positions = positionsOf(names, ours);
  const wanted = theirs.parameters.map((parameter, index): WantedParameter => {
    const [name = "", from] = [names[index], positions[index]];
    return { name, from, type: differs(ours.parameters[from ?? -1], parameter) ? parameter.text : undefined };
  });
  const result = ours.result && theirs.result && !sameType(ours.result, theirs.result) ? theirs.result.text : undefined;
  return rewriting(kernel, ours, wanted, result, registry);
}

/** An unknown type fits any schema type, so it stays as it is written. */
function asArgument({ schema }: CppType) {
  return { name: "", type: schema ?? named("Any") };
}

/** The kernel's parameter for each argument: the one of its name, else the next that no argument names. */
function positionsOf(names: readonly string[], { parameters }: KernelSignature): (number | undefined)[] {
  const byName = names.map((name) => parameters.findIndex((parameter) => parameter.name === name));
  // In `(input, self)` for `(self, other)` a name has only shifted, and means something else to the kernel.
  const isShifted = byName.some((from, index) => from >= 0 && from !== index && byName[from] === -1);
  if (parameters.length === names.length && isShifted) return [...names.keys()];
  const others = [...parameters.keys()].filter((position) => !byName.includes(position));
  return byName.map((from) => (from >= 0 ? from : others.shift()));
}

function keepsPositions(wanted: readonly WantedParameter[], { parameters }: KernelSignature): boolean {
  return wanted.length === parameters.length && wanted.every(({ from }, index) => from === index);
}

/** No fix without the body: a changed declaration alone leaves an undefined symbol. */
function rewriting(
  kernel: TorchKernel,
  signature: KernelSignature,
  wanted: readonly WantedParameter[],
  result: string | undefined,
  registry: Registry,
): Fix[] {
  const { body, declarations } = signature;
  if (!body || !keepsBody(textAt(registry.text(body.file) ?? "", body), signature, wanted, result)) return [];
  const edits: Edit[] = [];
  for (const declaration of declarations) {
    if (result !== undefined && !declaration.result) return [];
    if (result !== undefined && declaration.result) edits.push({ span: declaration.result, text: result });
    edits.push(...parameterEdits(declaration, signature, wanted, registry.text(declaration.list.file) ?? ""));
  }
  const isReordering = wanted.length === signature.parameters.length && !keepsPositions(wanted, signature);
  const title = `Give ${kernel.kernel} the ${isReordering ? "order and types" : "types"} that PyTorch demands`;
  return edits.length > 0 ? [{ title, edits, changesFunction: /^[\w:]*?(\w+)$/.exec(kernel.kernel)?.[1] }] : [];
}

function keepsBody(
  body: string,
  { parameters, result: oldResult }: KernelSignature,
  wanted: readonly WantedParameter[],
  result: string | undefined,
): boolean {
  const keepsParameter = ({ name, text }: CppKernelParameter, position: number) => {
    const now = wanted.find(({ from }) => from === position);
    return now ? now.type === undefined || mayRetype(body, name, text, now.type) : !mentions(body, name);
  };
  const hidesName = ({ name, from }: WantedParameter) => from === undefined && mentions(body, parameterName(name));
  const keepsResult =
    result === undefined ||
    (!!oldResult && areAlike(oldResult.text, result) && (!result.endsWith("&") || oldResult.text.endsWith("&")));
  return keepsResult && parameters.every(keepsParameter) && !wanted.some(hidesName);
}

function parameterEdits(
  { list, types }: WrittenSignature,
  signature: KernelSignature,
  wanted: readonly WantedParameter[],
  text: string,
): Edit[] {
  if (keepsPositions(wanted, signature)) {
    return types.flatMap((span, index) => {
      const type = wanted[index]?.type;
      return type === undefined || type === signature.parameters[index]?.text
        ? []
        : [{ span, text: /\w/.test(text.charAt(span.end)) ? `${type} ` : type }];
    });
  }
  const parameters = wanted.map(({ name, type, from = -1 }) => {
    const span = types[from];
    return `${type ?? (span ? textAt(text, span) : "")} ${signature.parameters[from]?.name ?? parameterName(name)}`;
  });
  return [{ span: list, text: parameters.join(", ") }];
}
