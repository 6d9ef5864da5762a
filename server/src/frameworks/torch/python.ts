import { itself, judge } from "../../core/judge";
import type { FrameworkPlugin } from "../plugin";
import { addFake, addPythonKernel, newPythonOperator } from "./generate/python";
import type { Part } from "./part";
import { pythonReader } from "./read/python";
import { dispatcherCalls } from "./read/python/dispatcher";
import { customOpProblems, kernelFunctions, localLibraries } from "./read/python/facts";
import { arityMismatch } from "./rules/arity-mismatch";
import { discardedLibrary } from "./rules/discarded-library";
import { dispatcherRefusal } from "./rules/dispatcher-refusal";
import { invalidCustomOp } from "./rules/invalid-custom-op";

export const pythonPart: Part & Pick<FrameworkPlugin, "python"> = {
  codes: {
    "torch/arity-mismatch": "A Python kernel or fake cannot take some call that the schema allows.",
    "torch/invalid-custom-op": "PyTorch cannot infer a schema from a custom_op's function.",
    "torch/discarded-library": "A Library is garbage-collected, with its registrations, because nothing keeps it.",
  },
  topics: [],
  judges: [
    judge([kernelFunctions], itself, [arityMismatch]),
    judge([customOpProblems], itself, [invalidCustomOp]),
    judge([localLibraries], itself, [discardedLibrary]),
    judge([dispatcherCalls], itself, [dispatcherRefusal]),
  ],
  generators: [newPythonOperator, addPythonKernel, addFake],
  python: pythonReader,
};
