import type { Call, PythonReader } from "../../../../syntax/python/reader";
import { callable, UNKNOWN, type Value } from "../../../../syntax/python/values/values";
import { parseVersion } from "../../../../syntax/python/values/versions";
import { unreadKey } from "../../model/facts";
import { TYPE_NAMES } from "./custom-op/annotations";
import { defineCustomOp, inferSchemaCall } from "./custom-op/custom-op";
import { readRemovals, registerDecomposition } from "./decompositions";
import { openDispatcher } from "./dispatcher";
import { lacksFunction, notingUses } from "./features";
import { define, impl, legacyCustomOp, register } from "./functions";
import { PROBES } from "./guards";
import { outsideWrapperCall, WRAPPER_NAMES } from "./outside-wrappers";
import { nameOp, useReader } from "./uses";
import { openLibrary, strayLibraryCall } from "./library";

const REGISTERING = ["fake", "kernel", "autograd", "vmap", "autocast", "torch_dispatch"].map(
  (what) => `register_${what}`,
);
const BY_OP = [...REGISTERING, "impl_abstract"];
const NAMING_OPS = [
  "torch.library.get_kernel",
  "torch.library._register_effectful_op",
  "torch._library.utils.lookup_op",
];
const GRAD_MODES = ["no_grad", "enable_grad", "inference_mode"];

/** A decorator, with or without parentheses, that hands on its arguments as they come. */
function keepSignature(call: Call): Value {
  const given = call.argument(0)?.value;
  return given?.kind === "function" ? given : callable((apply) => apply.argument(0)?.value ?? UNKNOWN);
}

function openScopedLibrary(call: Call): Value {
  call.openScope();
  return openLibrary(call);
}

function strayMethod(method: string, call: Call, object: Value): void {
  if (method !== "register_fake" && method !== "register_autograd") return strayLibraryCall(method, call, object);
  call.unread(unreadKey("kernel"), "the custom_op object was not found", object);
}

export const pythonReader: PythonReader = {
  package: "torch",
  words: [
    "_scoped_library",
    "register_decomposition",
    "library.get_kernel",
    "_register_effectful_op",
    "utils.lookup_op",
  ],
  attributes: [
    ..."Library define impl fallback _register_fake _destroy".split(" "),
    ..."custom_op triton_op infer_schema PythonDispatcher".split(" "),
    ...BY_OP,
  ],
  markers: {
    methods: [
      ".impl(",
      { text: ".define(", where: /(?<=lib\w*)/iy },
      ...REGISTERING.map((text) => ({ text, where: new RegExp(String.raw`(?<=\._?)${text}\b`, "y") })),
    ],
    withPackage: [
      ...[".impl(", ".define(", "decomposition_table", "PythonDispatcher(", "_python_dispatcher import"],
      ...["Library(", "custom_op(", "triton_op("].map((text) => ({ text, where: /\b/y })),
      ...[...REGISTERING, "register_decomposition"].map((text) => ({
        text,
        where: new RegExp(String.raw`${text}\b`, "y"),
      })),
      { text: ".library", where: /\.library\b/y },
      { text: "from torch import ", where: /from torch import (\([^)]*|.*)\blibrary\b/y },
    ],
  },
  functions: notingUses({
    "torch.library.Library": openLibrary,
    "torch.library._scoped_library": openScopedLibrary,
    "torch.library.define": define,
    "torch.library.impl": impl,
    ...Object.fromEntries(BY_OP.map((name) => [`torch.library.${name}`, (call: Call) => register(name, call)])),
    "torch.library.custom_op": (call) => defineCustomOp(call, false),
    "torch._library.custom_ops.custom_op": (call) => defineCustomOp(call, false),
    "torch.library.triton_op": (call) => defineCustomOp(call, true),
    "torch._library.triton_op": (call) => defineCustomOp(call, true),
    "torch._library.triton.triton_op": (call) => defineCustomOp(call, true),
    "torch.library.infer_schema": inferSchemaCall,
    "torch._library.infer_schema.infer_schema": inferSchemaCall,
    "torch._custom_op.impl.infer_schema": inferSchemaCall,
    "torch._custom_op.impl.custom_op": legacyCustomOp,
    "torch._custom_ops.custom_op": legacyCustomOp,
    "torch._python_dispatcher.PythonDispatcher": openDispatcher,
    ...Object.fromEntries(GRAD_MODES.map((name) => [`torch.${name}`, keepSignature])),
    "torch._decomp.register_decomposition": registerDecomposition,
    ...Object.fromEntries(NAMING_OPS.map((name) => [name, nameOp])),
    "torch.torch_version.TorchVersion": parseVersion,
    ...PROBES,
  }),
  versions: { "torch.__version__": "version", "torch.version.__version__": "text" },
  lacks: lacksFunction,
  constants: [
    ...TYPE_NAMES,
    ..."fallthrough_kernel _defs _impls".split(" ").map((name) => `torch.library.${name}`),
    "torch._ops.ops",
  ],
  uses: useReader,
  readText: readRemovals,
  strayMethod,
  wrapperNames: WRAPPER_NAMES,
  strayCall: outsideWrapperCall,
  unparsedKey: unreadKey("definition"),
};
