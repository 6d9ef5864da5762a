import type { CppReader } from "../../../syntax/cpp/reader";
import { C_API_FUNCTIONS, readCApi } from "./c-api";
import { DEFINITION_MACROS, readDefinitions } from "./definitions";
import { KERNEL_MACROS, readKernels } from "./kernels";
import { listUnexpanded, LOOK_ALIKES } from "./look-alikes";
import { helperMacros } from "./prelude";
import { KERNEL_BUILDER, listBuildersOf } from "./registrars";

const MACROS = [...DEFINITION_MACROS, ...KERNEL_MACROS];

export const cppReader: CppReader = {
  triggers: MACROS,
  localTriggers: [...C_API_FUNCTIONS, KERNEL_BUILDER],
  lookAlikes: LOOK_ALIKES,
  opaque: MACROS,
  prelude: helperMacros,
  read(code, sink) {
    readDefinitions(code, sink);
    readKernels(code, sink);
    readCApi(code, sink);
    listUnexpanded(code, sink);
    listBuildersOf(KERNEL_BUILDER, "kernel", code, sink);
  },
};
