import { versionNumbers } from "../../../../core/version";
import type { CppReader, ReleaseMacros } from "../../../../syntax/cpp/reader";
import type { TorchCatalog } from "../../model/catalog";
import { NEWEST_TRAITS, traitsOf, type MeasuredTraits } from "../../model/traits";
import { extensionDefines } from "../extension/name";
import { autocastMacros } from "./autocast";
import { BLOCK_MACROS, EXPANDING_MACROS, markUnknownBlocks, readBlocks } from "./blocks";
import { LAZY_CONVERSIONS, readLazyConversions } from "./lazy-conversions";
import { LibraryCalls } from "./library-calls";
import { LIBRARY_INIT, LIBRARY_MAKERS, readLibraryVariables } from "./library-variables";
import { readRegisterOperators } from "./register-operators";
import { readSchemaLookUps, SCHEMA_LOOK_UPS } from "./schema-look-ups";

const WRAPPERS = ["TORCH_FN", "TORCH_BOX", "TORCH_SELECTIVE_NAME", "TORCH_SELECTIVE_SCHEMA", "ATEN_FN", "ATEN_FN2"];
/** Backends put keys and the names of their own blocks' functions together with these. */
const C10_MACROS = `
#define C10_CONCATENATE_IMPL(a, b) a##b
#define C10_CONCATENATE(a, b) C10_CONCATENATE_IMPL(a, b)
#define C10_STRINGIZE_IMPL(x) #x
#define C10_STRINGIZE(x) C10_STRINGIZE_IMPL(x)
`;

export const cppReader: CppReader = {
  triggers: [...BLOCK_MACROS, ...LIBRARY_MAKERS],
  localTriggers: [LIBRARY_INIT, "Library", "RegisterOperators", ...LAZY_CONVERSIONS, ...SCHEMA_LOOK_UPS],
  opaque: [...BLOCK_MACROS, ...LIBRARY_MAKERS, ...WRAPPERS],
  lookAlikes: /TORCH_LIBRARY/,
  buildDefines: extensionDefines,
  prelude: () => preludeOf(NEWEST_TRAITS),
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

export function releaseMacros(version: string, snapshot?: TorchCatalog): ReleaseMacros {
  const numbers = versionNumbers(version);
  const [major, minor, patch] = numbers;
  return {
    defines: {
      TORCH_VERSION_MAJOR: `${major}`,
      TORCH_VERSION_MINOR: `${minor}`,
      TORCH_VERSION_PATCH: `${patch}`,
      TORCH_VERSION: `"${numbers.join(".")}"`,
    },
    prelude: preludeOf(snapshot?.traits ?? traitsOf(version)),
  };
}

function preludeOf({ autocastOps }: Pick<MeasuredTraits, "autocastOps">): string {
  return autocastMacros(autocastOps) + EXPANDING_MACROS + C10_MACROS;
}
