import { uniqueBy } from "../../../core/collections";
import { isBuiltIn } from "../../../core/fact";
import { rule } from "../../../core/rule";
import type { TorchKernel } from "../model/facts";
import type { TorchOp } from "../model/op";
import type { RefusedCall } from "../read/python/facts";
import { aliasOf, isDispatchedOn, isMutated, isNamed, type Schema } from "../schema";
import { definitionsFor, schemaNote } from "./python-functions";

const description = {
  code: "torch/refused-call",
  severity: "error",
  summary: "A function of torch.library raises for these arguments, or for this op.",
} as const;

export const refusedCall = rule({
  ...description,
  *check(calls: readonly RefusedCall[]) {
    for (const call of uniqueBy(calls, ({ message }) => message))
      yield { at: call, message: `${call.message}. This call raises.`, fixes: () => call.fixes };
  },
});

/** The refusals that depend on how the op is defined. */
export const refusedForOp = rule({
  ...description,
  *check(op: TorchOp) {
    for (const kernel of op.kernels) {
      const isRegisterCall =
        !isBuiltIn(kernel) && !kernel.implied && (kernel.reusesSlot || kernel.origin === "custom_op");
      const met = isRegisterCall && kernel.guard === undefined ? definitionsFor(op, kernel) : undefined;
      const reasons = met?.schemas.map((schema) => refusalOf(kernel, schema)) ?? [];
      if (!met || reasons.includes(undefined)) continue;
      yield {
        op: op.name,
        at: kernel,
        message: `${reasons[0]}. This call raises for ${op.name}.`,
        related: schemaNote(met.definitions[0]),
      };
    }
  },
});

export function refusalOf(
  { key, origin, isByKey }: Pick<TorchKernel, "key" | "origin" | "isByKey">,
  schema: Schema,
): string | undefined {
  const isCustomOp = origin === "custom_op";
  if (isByKey && isCustomOp) return "For a custom_op, register_kernel takes device types, or None for all of them";
  const api = key === "Autograd" ? "register_autograd" : key === "FuncTorchBatched" ? "register_vmap" : undefined;
  if (api === undefined) return undefined;
  if (!isCustomOp && schema.arguments.some(({ type, keywordOnly }) => keywordOnly && isDispatchedOn(type)))
    return `${api} takes no op with a keyword-only tensor`;
  if (key !== "Autograd") return undefined;
  if (schema.arguments.some(isMutated)) return `${api} takes no op that writes to an argument`;
  if (schema.returns.length === 0) return `${api} takes no op without a result`;
  const hasOneTensor = (list: Schema["arguments"]) => list.filter(({ type }) => isNamed(type, "Tensor")).length === 1;
  const isSimpleView = isCustomOp && hasOneTensor(schema.arguments) && hasOneTensor(schema.returns);
  return schema.returns.some(({ type }) => aliasOf(type)) && !isSimpleView
    ? `${api} takes no op that returns a view`
    : undefined;
}
