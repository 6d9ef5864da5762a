// What differs between releases of PyTorch, apart from their ops and kernels. The probe measures each trait. Rules and
// tables take them from the catalog with `traitsIn`, and never compare versions themselves.
import * as z from "zod/mini";
import recordedHistory from "../../../../catalogs/traits/torch.json";
import { traitsAt, traitsFrom, type TraitHistory } from "../../../core/version";
import { KEY_SPACE, PYTHON_KEYS, type KeySpace } from "./keys";
import { isNamedTensorOp } from "./named-tensor-ops";

export interface MeasuredTraits {
  /** A second Python kernel or fake replaces the first, where earlier releases raise unless it has `allow_override`. */
  readonly replacesKernels: boolean;
  /** AutogradPrivateUse1 takes a second fallback. */
  readonly replacesPluginAutograd: boolean;
  /** A backward formula may end in more `None`s than the op has arguments. */
  readonly ignoresExtraGradients: boolean;
  /** `torch.onnx.export` uses the exporter that is built on `torch.export`, unless it is told otherwise. */
  readonly exportsWithDynamo: boolean;
  /** The names that a `ScalarType` takes as its default, each with its number. */
  readonly dtypes: Readonly<Record<string, number>>;
  /** Its share of the types that not every release has in schemas. */
  readonly schemaTypes: readonly string[];
  /** What `torch.library` offers: `register_vmap`, `Library.fallback`, `allow_override`. */
  readonly library: readonly string[];
  /** Its share of what not every release takes in the signature of a `custom_op`. */
  readonly annotations: readonly string[];
  /** The strings that Python takes as a key. */
  readonly pythonKeys: readonly string[];
  /** The ops of each `AT_FORALL_…` list in `ATen/autocast_mode.h`. */
  readonly autocastOps: Readonly<Record<string, readonly string[]>>;
}

/** The traits that list what a registration may use. */
export type FeatureKind = "dtypes" | "schemaTypes" | "library" | "annotations" | "pythonKeys";

export interface TorchTraits extends Omit<MeasuredTraits, FeatureKind> {
  readonly keySpace: KeySpace;
  readonly pythonKeys: ReadonlySet<string>;
  /** Whether the user's release is known to have it. */
  has(kind: FeatureKind, name: string): boolean;
  /** Whether the user's release is known not to have it. */
  lacks(kind: FeatureKind, name: string): boolean;
  /** Whether the user's PyTorch may have this op, although the catalog does not. */
  mayAlsoDefine(op: string): boolean;
}

const HISTORY: TraitHistory<MeasuredTraits> = recordedHistory;

export const NEWEST_TRAITS = traitsAt(HISTORY);

/** With no release known, a registration that one of 2.7 to 2.14 accepts is no fault. Gradients and exports go by 2.14. */
export const ANY_RELEASE: TorchTraits = {
  ...NEWEST_TRAITS,
  keySpace: KEY_SPACE,
  pythonKeys: PYTHON_KEYS,
  has: () => false,
  lacks: () => false,
  mayAlsoDefine: isNamedTensorOp,
};

/** `recorded` are those of the very installation. The rest come from the measured releases around its version. */
export function traitsOf(version: string, recorded: Partial<MeasuredTraits> = {}, keySpace = KEY_SPACE): TorchTraits {
  const before = { ...traitsAt(HISTORY, version), ...recorded };
  const after = { ...traitsFrom(HISTORY, version), ...recorded };
  return {
    ...before,
    keySpace,
    pythonKeys: new Set(before.pythonKeys),
    has: (kind, name) => offers(before, kind, name) || offers(after, kind, name),
    lacks: (kind, name) => !offers(before, kind, name) && !offers(after, kind, name),
    mayAlsoDefine: () => false,
  };
}

export function isInEveryRelease(kind: FeatureKind, name: string): boolean {
  return Object.values(HISTORY).every((changes) => changes[kind] === undefined || offers(changes, kind, name));
}

function offers(traits: Partial<MeasuredTraits>, kind: FeatureKind, name: string): boolean {
  return kind === "dtypes" ? Object.hasOwn(traits.dtypes ?? {}, name) : (traits[kind]?.includes(name) ?? false);
}

/** The field `traits` of a snapshot. The names of ops go into macros, so they must be names. */
export function traitsShape() {
  const names = z.array(z.string());
  const opName = z.string().check(z.regex(/^\w+(\.\w+)?$/));
  return z.partial(
    z.object({
      replacesKernels: z.boolean(),
      replacesPluginAutograd: z.boolean(),
      ignoresExtraGradients: z.boolean(),
      exportsWithDynamo: z.boolean(),
      dtypes: z.record(z.string(), z.number()),
      schemaTypes: names,
      library: names,
      annotations: names,
      autocastOps: z.record(z.string().check(z.regex(/^\w+$/)), z.array(opName)),
    }),
  );
}
