import type { PythonReader } from "../../../syntax/python/reader";
import { exportReader } from "./exports";
import { readFunctionClasses } from "./function-classes";
import { parseArgs, quantizedArgs } from "./functions";
import {
  onnxSymbolic,
  registerCustomOpSymbolic,
  registryRegister,
  registryUnregister,
  unregisterCustomOpSymbolic,
} from "./symbolics";
import { exportModel, onnxImpl } from "./translations";
import { unreadKey } from "../model/facts";

/** Where the TorchScript exporter moved to; in 2.7 its modules are directly in `torch.onnx`. */
const MOVED = "torch.onnx._internal.torchscript_exporter";

const WORDS = [
  ...["onnx_symbolic", "custom_onnx_symbolic", "register_custom_op_symbolic", "unregister_custom_op_symbolic"],
  ...["onnx_impl", "custom_translation_table"],
];

export const pythonReader: PythonReader = {
  package: "torch",
  words: [...WORDS, "registry.register", "registry.unregister"],
  // What it is imported or stored as counts too.
  attributes: ["registry"],
  // Many projects have a registry of their own.
  markers: {
    withPackage: [
      ...WORDS,
      "def symbolic(",
      { text: "onnx._internal", where: /onnx\._internal[^]{0,200}?registration/y },
    ],
  },
  functions: {
    ...within(["torch.onnx", "torch.onnx.utils", `${MOVED}.utils`], {
      register_custom_op_symbolic: registerCustomOpSymbolic,
      unregister_custom_op_symbolic: unregisterCustomOpSymbolic,
    }),
    ...within(["torch.onnx._internal.registration", `${MOVED}.registration`], {
      onnx_symbolic: (call) => onnxSymbolic(call),
      custom_onnx_symbolic: (call) => onnxSymbolic(call, "custom"),
      "registry.register": registryRegister,
      "registry.unregister": registryUnregister,
    }),
    ...within(["torch.onnx.symbolic_helper", `${MOVED}.symbolic_helper`], {
      parse_args: parseArgs,
      quantized_args: quantizedArgs,
    }),
    "torch.onnx._internal.exporter._torchlib._torchlib_registry.onnx_impl": onnxImpl,
    "torch.onnx.export": exportModel,
  },
  uses: exportReader,
  readText: readFunctionClasses,
  unparsedKey: unreadKey(),
};

function within(modules: readonly string[], functions: PythonReader["functions"]): PythonReader["functions"] {
  return Object.fromEntries(
    modules.flatMap((module) => Object.entries(functions).map(([name, read]) => [`${module}.${name}`, read])),
  );
}
