// What differs between releases of TensorFlow, apart from their ops and kernels. The probe measures each trait.
import * as z from "zod/mini";
import recordedHistory from "../../../../catalogs/traits/tensorflow.json";
import { traitsAt, type TraitHistory } from "../../../core/version";
import type { DType } from "./dtypes";

export interface TensorFlowTraits {
  /** What it writes as a graph's `versions.producer`. */
  readonly graphVersion: number;
  readonly dtypes: readonly DType[];
  /** What XLA's CPU and GPU backends take. */
  readonly xlaTypes: readonly DType[];
  /** The types that each `TF_CALL_…_TYPES` macro stands for, by the macro's name less `TF_CALL_`. */
  readonly typeFamilies: Readonly<Record<string, readonly string[]>>;
  /** What each macro such as `TF_CALL_int64` passes on. A kernel's class name holds that text as it is. */
  readonly typeSpellings: Readonly<Record<string, string>>;
}

const HISTORY = recordedHistory as TraitHistory<TensorFlowTraits>;

/** `recorded` are those of the very installation. The rest are measured in its minor release, or else in the newest. */
export function traitsOf(version?: string, recorded: Partial<TensorFlowTraits> = {}): TensorFlowTraits {
  return { ...traitsAt(HISTORY, version), ...recorded };
}

export const NEWEST_TRAITS = traitsOf();

/** The field `traits` of a snapshot. Most of it goes into macros, so it must be names. */
export function traitsShape() {
  const name = z.string().check(z.regex(/^\w+$/));
  return z.partial(
    z.object({
      graphVersion: z.number(),
      dtypes: z.array(name),
      xlaTypes: z.array(name),
      typeFamilies: z.record(name, z.array(name)),
      typeSpellings: z.record(name, z.string().check(z.regex(/^[\w:<> ]+$/))),
    }),
  );
}
