import { goingTo, type Fix } from "../../../core/edit";
import type { Fault } from "../../../core/finding";
import type { TorchOp } from "../model/op";
import { aliasOf, isMutated, type SchemaArgument } from "../schema";
import { alignedKernels, type KernelWithSchema } from "./cpp-kernels";
import { stringEdits } from "./string-edits";

/** The writes of C++ kernels to arguments that the schema does not mark. */
export function* cppMutations(op: TorchOp): Iterable<Fault> {
  for (const aligned of alignedKernels(op, ({ writes }) => writes !== undefined)) {
    const { kernel, signature, definition, schema } = aligned;
    // PyTorch's own schemas leave some writes unmarked on purpose, as in `native_batch_norm` and `_copy_from`.
    if (definition.origin === "catalog" || definition.origin === "native_yaml") continue;
    for (const { position, span, isSure } of signature.writes ?? []) {
      const argument = schema?.arguments[position];
      if (argument && isMutated(argument)) continue;
      const isBeside = span.file === kernel.span.file;
      const lack = definition.written
        ? `the schema does not mark ${argument?.name} as mutated`
        : "a schema that is inferred marks nothing as mutated";
      yield {
        op: op.name,
        at: kernel,
        severity: isSure ? undefined : "hint",
        span: isBeside ? span : undefined,
        message:
          `The ${kernel.key} kernel of ${op.name}, ${kernel.kernel}, ${isSure ? "writes" : "takes a mutable pointer"} to ${signature.parameters[position]?.name}, ` +
          `but ${lack}. Compiled code may silently lose ${isSure ? "the" : "a"} write.`,
        related: [
          ...(isBeside ? [] : [{ span, message: "The write." }]),
          { span: definition.span, message: "The schema." },
        ],
        fixes: () => [
          ...(argument && isSure ? marking(argument, aligned) : []),
          ...goingTo("Show the schema", definition),
        ],
      };
    }
  }
}

/** Only for an op with no results. One may be the argument itself, or have a backward formula, which a mutating op cannot. */
function marking({ name, type }: SchemaArgument, { definition: { written }, schema }: KernelWithSchema): Fix[] {
  if (!written || schema?.returns.length !== 0 || aliasOf(type)) return [];
  const tensor = new RegExp(String.raw`\bTensor(?=(?:\?|\[\])?\s+${name}\b)`).exec(written.value);
  const sets = schema.arguments.flatMap((each) => aliasOf(each.type)?.sets ?? []);
  const free = [..."abcdefghijklmnopqrstuvwxyz"].find((letter) => !sets.includes(letter));
  if (!tensor || !free) return [];
  const text = `Tensor(${free}!)`;
  const edits = stringEdits(written, [{ start: tensor.index, end: tensor.index + tensor[0].length, text }]);
  return edits ? [{ title: `Mark ${name} as ${text}`, edits }] : [];
}
