import type { PythonReader } from "../../../../syntax/python/reader";
import { UNREAD_GRADIENT } from "../../model/gradients";
import { noGradient, overrideGradients, registerGradient } from "./gradients";
import { LIBRARY, useReader } from "./uses";

const PUBLIC = ["tensorflow", "tensorflow.compat.v1", "tensorflow.compat.v2"];
const WITH_GRADIENTS = [...PUBLIC, "tensorflow.python.framework.ops"];
const NO_GRADIENT = ["no_gradient", "NoGradient", "NotDifferentiable"];
const WORDS = ["RegisterGradient", ...NO_GRADIENT];

export const pythonReader: PythonReader = {
  package: "tensorflow",
  versions: { "tensorflow.__version__": "text", "tensorflow.version.VERSION": "text" },
  words: WORDS,
  attributes: ["gradient_override_map"],
  markers: { withPackage: WORDS, methods: [".gradient_override_map("] },
  functions: Object.fromEntries([
    ...WITH_GRADIENTS.map((module) => [`${module}.RegisterGradient`, registerGradient] as const),
    ...WITH_GRADIENTS.flatMap((module) => NO_GRADIENT.map((name) => [`${module}.${name}`, noGradient] as const)),
    ...[...PUBLIC, "tensorflow.python.framework.load_library"].map(
      (module) => [`${module}.load_op_library`, () => LIBRARY] as const,
    ),
  ]),
  strayMethod: (name, call) => void (name === "gradient_override_map" && overrideGradients(call)),
  uses: useReader,
  loadedLibrary: (file) => (/^[^\n]*\.so$/.test(file) ? LIBRARY : undefined),
  unparsedKey: UNREAD_GRADIENT,
};
