// What differs between releases of PyTorch, apart from their ops and kernels. Rules and tables take it from the
// catalog with `traitsIn`, and never compare versions themselves.
import { isBefore, type Release } from "../../../core/catalog";
import { KEY_SPACE, PYTHON_KEYS, type KeySpace } from "./keys";
import { isNamedTensorOp } from "./named-tensor-ops";

export interface TorchTraits {
  readonly keySpace: KeySpace;
  /** The strings that Python takes as a key. */
  readonly pythonKeys: ReadonlySet<string>;
  /** A second Python kernel, fake or fallback raises, where later releases let it replace the first. */
  readonly forbidsReplacing: boolean;
  /** A backward formula may end in more `None`s than the op has arguments, as in 2.7. */
  readonly mayIgnoreExtraGradients: boolean;
  /** `torch.onnx.export` uses the exporter that is built on `torch.export`, unless it is told otherwise. */
  readonly exportsWithDynamo: boolean;
  /** Whether the user's PyTorch may have this op, although the catalog does not. */
  mayAlsoDefine(op: string): boolean;
}

/** With no release pinned, a registration that one of 2.7 to 2.14 accepts is no fault. Gradients and exports go by 2.14. */
export const ANY_RELEASE: TorchTraits = {
  keySpace: KEY_SPACE,
  pythonKeys: PYTHON_KEYS,
  forbidsReplacing: false,
  mayIgnoreExtraGradients: false,
  exportsWithDynamo: true,
  mayAlsoDefine: isNamedTensorOp,
};

export function traitsOf(release: Release, keySpace: KeySpace, pythonKeys: readonly string[]): TorchTraits {
  return {
    keySpace,
    pythonKeys: new Set(pythonKeys),
    forbidsReplacing: isBefore(release, 2, 8),
    mayIgnoreExtraGradients: isBefore(release, 2, 14),
    exportsWithDynamo: !isBefore(release, 2, 9),
    mayAlsoDefine: () => false,
  };
}
