import { callForm, type CallForm } from "../../../core/call-form";
import type { Registry } from "../../../core/registry";
import { gatherOp } from "../model/op";
import { WRAPPER_PREFIX } from "../model/uses";
import { lookUpOp } from "./naming";

/** As python_op_gen orders them: the inputs, the attrs without a default, and then the others. Inputs imply some attrs. */
export function callForms(name: string, registry: Registry): CallForm[] {
  const keywordOnly = !name.startsWith(WRAPPER_PREFIX);
  return lookUpOp(name, registry).flatMap((op) => {
    const { inputArg = [], outputArg = [], attr = [] } = gatherOp(op, registry).definition?.opDef ?? {};
    if (inputArg.length + outputArg.length + attr.length === 0) return [];
    const implied = new Set(inputArg.flatMap((input) => [input.typeAttr, input.numberAttr, input.typeListAttr]));
    const attrs = attr
      .filter((each) => !implied.has(each.name))
      .sort((a, b) => Number(!!a.defaultValue) - Number(!!b.defaultValue));
    const written = [
      ...inputArg.map(({ name }) => ({ name, text: `${name}: Tensor` })),
      ...attrs.map(({ name, type, defaultValue }) => ({ name, text: `${name}: ${type}${defaultValue ? " = …" : ""}` })),
      { name: "name", text: "name=None" },
    ];
    const results = outputArg.map((output) => output.name).join(", ");
    return [
      callForm(
        op,
        written.map((each) => ({ ...each, keywordOnly })),
        ` -> (${results})`,
      ),
    ];
  });
}
