import { UserError } from "../../core/errors";
import type { Defines } from "../../syntax/cpp/preprocess/environment";
import type { SettingsFile } from "./settings-schema";

const BUILT_IN: Readonly<Record<string, Defines>> = {
  default: {},
  cuda: { GOOGLE_CUDA: "1", USE_CUDA: "1", WITH_CUDA: "1" },
  rocm: { TENSORFLOW_USE_ROCM: "1", USE_ROCM: "1", WITH_HIP: "1" },
};
const COMPILER: Defines = { __cplusplus: "201703L", __linux__: "1" };

/** The macros of each configuration. One that another configuration sets is decided here too: it is not defined. */
export function configurationsOf(own: SettingsFile["configurations"] = {}): Map<string, Defines> {
  const chosen = Object.entries({ ...BUILT_IN, ...own }).flatMap(([name, macros]) =>
    macros ? [[name, definesOf(macros)] as const] : [],
  );
  if (chosen.length === 0) throw new UserError('"configurations" must leave at least one configuration');
  const unset = Object.fromEntries(chosen.flatMap(([, macros]) => Object.keys(macros).map((name) => [name, null])));
  return new Map(chosen.map(([name, macros]) => [name, { ...COMPILER, ...unset, ...macros }]));
}

export function definesOf(values: SettingsFile["defines"] = {}): Defines {
  const replacement = (value: (typeof values)[string]) =>
    value === null || value === false ? null : value === true ? "1" : String(value);
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, replacement(value)]));
}

/** `NAME` or `NAME=VALUE`, as after `-D`. Undefined where it names no macro. */
export function parseDefine(flag: string): [head: string, value: string] | undefined {
  const match = /^([A-Za-z_]\w*(?:\([\w\s,.]*\))?)(?:=([^]*))?$/.exec(flag);
  return match?.[1] ? [match[1], match[2] ?? "1"] : undefined;
}
