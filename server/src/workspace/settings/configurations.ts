import type { Defines } from "../../syntax/cpp/preprocess/environment";
import type { SettingsFile } from "./settings-schema";

const BUILT_IN: Readonly<Record<string, Defines>> = {
  default: {},
  cuda: { GOOGLE_CUDA: "1", USE_CUDA: "1", WITH_CUDA: "1" },
  rocm: { TENSORFLOW_USE_ROCM: "1", USE_ROCM: "1", WITH_HIP: "1" },
};
const COMPILER: Defines = { __cplusplus: "201703L", __linux__: "1" };

/**
 * The macros of each configuration. A macro that only other configurations set is surely undefined in this one, and not
 * merely undecided: `USE_ROCM` in `cuda`, for example.
 */
export function configurationsOf(own: SettingsFile["configurations"], problems: string[]): Map<string, Defines> {
  const chosen = Object.entries({ ...BUILT_IN, ...own }).flatMap(([name, macros]) =>
    macros ? [[name, definesOf(macros)] as const] : [],
  );
  if (chosen.length === 0) {
    problems.push('"configurations" must leave at least one configuration');
    return configurationsOf({}, problems);
  }
  const unset = Object.fromEntries(chosen.flatMap(([, macros]) => Object.keys(macros).map((name) => [name, null])));
  return new Map(chosen.map(([name, macros]) => [name, { ...COMPILER, ...unset, ...macros }]));
}

export function definesOf(values: SettingsFile["defines"] = {}): Defines {
  const replacement = (value: (typeof values)[string]) =>
    value === null || value === false ? null : value === true ? "1" : String(value);
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, replacement(value)]));
}
