// PyTorch generates a C++ type for each `aten` op, and any other kernel of the op must have just that type. For a tensor the
// schema alone allows several.
import { joinOpName } from "../model/op-name";
import { isMutated, isNamed, type Schema, type SchemaArgument } from "../schema";
import { resultsOf } from "./compare";
import type { KernelSignature } from "./types";

/** Those with `use_const_ref_for_mutable_tensors` in `native_functions.yaml`, and the `out` variants generated from them. */
const WRITES_THROUGH_CONST =
  /^aten::(as_strided_|(_resize_output|resize|resize_as|resize_as_sparse|sparse_resize|sparse_resize_and_clear)(_|\.out))$/;

/** Undefined for an argument that is no plain tensor. */
export function atenParameterType(schema: Schema, argument: SchemaArgument): string | undefined {
  if (schema.namespace !== "aten" || !isNamed(argument.type, "Tensor")) return undefined;
  return isMutated(argument) && !WRITES_THROUGH_CONST.test(joinOpName(schema)) ? "at::Tensor&" : "const at::Tensor&";
}

/** Undefined unless the op returns only tensors that it writes to. */
export function atenResultType(schema: Schema): string | undefined {
  const types = schema.returns.map((result) => (isMutated(result) ? atenParameterType(schema, result) : undefined));
  if (types.includes(undefined)) return undefined;
  return types.length > 1 ? `std::tuple<${types.join(", ")}>` : types[0];
}

/** The first tensor that the kernel passes otherwise than PyTorch's own. It reads on from the kernel's name. */
export function differenceFromAten(schema: Schema, signature: KernelSignature): string | undefined {
  for (const [index, { text, schema: isKnown }] of signature.parameters.entries()) {
    const argument = schema.arguments[index];
    const own = isKnown && argument && atenParameterType(schema, argument);
    if (own && own !== text) return `takes \`${text}\` where PyTorch's own kernels take \`${own}\``;
  }
  const result = resultsOf(signature)?.every((each) => each.schema) ? atenResultType(schema) : undefined;
  const text = signature.result?.text;
  return result && result !== text ? `returns \`${text}\` where PyTorch's own kernels return \`${result}\`` : undefined;
}
