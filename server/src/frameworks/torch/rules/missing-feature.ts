import { uniqueBy } from "../../../core/collections";
import type { Fault } from "../../../core/finding";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { spanKey } from "../../../core/span";
import { torchCatalog } from "../model/catalog";
import type { FeatureKind } from "../model/traits";
import type { FeatureUse } from "../read/features";
import { invalidCustomOp } from "./invalid-custom-op";
import { invalidSchema } from "./invalid-schema";
import { refusedCall } from "./refused-call";
import { unknownDispatchKey } from "./unknown-dispatch-key";

const CLAIMS: Readonly<Record<FeatureKind, (name: string) => string>> = {
  pythonKeys: (name) => `does not take "${name}" as a dispatch key`,
  dtypes: (name) => `does not take ${name} as a default in a schema`,
  schemaTypes: (name) => `has no schema type ${name}`,
  library: (name) => (name === "allow_override" ? "has no allow_override" : `has no torch.library.${name}`),
  annotations: (name) =>
    name.includes(".")
      ? `infers no schema from ${name.replace("builtins.", "")}[…], only from the type in typing`
      : `infers no schema from a function with a ${name}`,
};

/** A registration uses what only other releases have. Each is reported under the code of the like fault in any release. */
export const missingFeatureRules = [
  rule({ ...unknownDispatchKey, check: missing("pythonKeys") }),
  rule({ ...invalidSchema, check: missing("dtypes", "schemaTypes") }),
  rule({ ...refusedCall, check: missing("library") }),
  rule({ ...invalidCustomOp, check: missing("annotations") }),
];

function missing(...kinds: readonly FeatureKind[]) {
  return function* (uses: readonly FeatureUse[], registry: Registry): Iterable<Fault> {
    const catalog = uses[0] && kinds.includes(uses[0].kind) ? registry.catalog(torchCatalog) : undefined;
    for (const use of uniqueBy(uses, ({ span, written = span }) => spanKey(written))) {
      const { kind, name, scope } = use;
      if (!catalog?.traits.lacks(kind, name)) return;
      // A test that could not be evaluated, or the function's caller, may be there to keep this from such releases.
      const isSure = scope.body === undefined && !scope.branches?.length && scope.assumes === undefined;
      const outcome = isSure ? "so loading fails" : "so this fails if it runs there";
      yield {
        severity: isSure ? "error" : "hint",
        message: `PyTorch ${catalog.release.userVersion} ${CLAIMS[kind](name)}, ${outcome}.`,
        at: use,
        span: use.written,
      };
    }
  };
}
