import type { CppReader } from "../../../../syntax/cpp/reader";
import { extensionDefines } from "../extension/name";
import { AUTOCAST_MACROS } from "./autocast";
import { BLOCK_MACROS, EXPANDING_MACROS, markUnknownBlocks, readBlocks } from "./blocks";
import { LAZY_CONVERSIONS, readLazyConversions } from "./lazy-conversions";
import { LibraryCalls } from "./library-calls";
import { LIBRARY_INIT, LIBRARY_MAKERS, readLibraryVariables } from "./library-variables";
import { readRegisterOperators } from "./register-operators";
import { readSchemaLookUps, SCHEMA_LOOK_UPS } from "./schema-look-ups";

const WRAPPERS = ["TORCH_FN", "TORCH_BOX", "TORCH_SELECTIVE_NAME", "TORCH_SELECTIVE_SCHEMA", "ATEN_FN", "ATEN_FN2"];

export const cppReader: CppReader = {
  triggers: [...BLOCK_MACROS, ...LIBRARY_MAKERS],
  localTriggers: [LIBRARY_INIT, "Library", "RegisterOperators", ...LAZY_CONVERSIONS, ...SCHEMA_LOOK_UPS],
  opaque: [...BLOCK_MACROS, ...LIBRARY_MAKERS, ...WRAPPERS],
  lookAlikes: /TORCH_LIBRARY/,
  buildDefines: extensionDefines,
  prelude: () => AUTOCAST_MACROS + EXPANDING_MACROS,
  read(code, sink) {
    const calls = new LibraryCalls(sink);
    readBlocks(code, calls);
    markUnknownBlocks(code, sink);
    readLibraryVariables(code, calls);
    readRegisterOperators(code, sink);
    readLazyConversions(code, sink);
    readSchemaLookUps(code, sink);
  },
};
