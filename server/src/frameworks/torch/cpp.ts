import type { Fault } from "../../core/finding";
import { itself, judge } from "../../core/judge";
import type { Registry } from "../../core/registry";
import type { FrameworkPlugin } from "../plugin";
import { kernels } from "./model/facts";
import { addCppKernel, newCppOperator } from "./generate/cpp";
import { lazyConversions } from "./model/lazy-conversions";
import { gatherOp } from "./model/op";
import type { Part } from "./part";
import { cppReader } from "./read/cpp";
import { lazyDevice } from "./rules/lazy-device";
import { signatureMismatch } from "./rules/signature-mismatch";

/** Most ops of a large tree have no typed kernel, and need not be gathered again. */
function checkSignatures(op: string, registry: Registry): Iterable<Fault> {
  const isTyped = registry.get(kernels, op).some(({ signature }) => signature);
  return isTyped ? signatureMismatch(gatherOp(op, registry), registry) : [];
}

export const cppPart: Part & Pick<FrameworkPlugin, "cpp"> = {
  codes: {
    "torch/signature-mismatch": "A C++ kernel's type differs from its schema, or from the op's other kernels.",
    "torch/lazy-device": "A device that is not lazy is converted to a lazy backend's device.",
  },
  topics: [],
  judges: [
    judge([kernels], itself, [checkSignatures]),
    judge([lazyConversions], (unit, registry) => registry.get(lazyConversions, unit), [lazyDevice]),
  ],
  generators: [newCppOperator, addCppKernel],
  cpp: cppReader,
};
