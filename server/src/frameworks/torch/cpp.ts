import { judge } from "../../core/judge";
import type { FrameworkPlugin } from "../plugin";
import { kernels } from "./facts";
import { addCppKernel, newCppOperator } from "./generate/cpp";
import { lazyConversions } from "./lazy-conversions";
import { gatherOp } from "./op";
import type { Part } from "./part";
import { cppReader } from "./read/cpp";
import { lazyDevice } from "./rules/lazy-device";
import { signatureMismatch } from "./rules/signature-mismatch";

export const cppPart: Part & Pick<FrameworkPlugin, "cpp"> = {
  codes: {
    "torch/signature-mismatch": "A C++ kernel's type differs from its schema, or from the op's other kernels.",
    "torch/lazy-device": "A device that is not lazy is converted to a lazy backend's device.",
  },
  topics: [],
  judges: [
    judge([kernels], gatherOp, [signatureMismatch]),
    judge([lazyConversions], (unit, registry) => registry.get(lazyConversions, unit), [lazyDevice]),
  ],
  generators: [newCppOperator, addCppKernel],
  cpp: cppReader,
};
