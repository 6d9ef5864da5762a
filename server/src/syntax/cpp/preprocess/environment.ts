import type { Binding } from "./bindings";
import { Macro } from "./macro";
import type { Environment } from "./macro-table";
import { preprocess } from "./preprocessor";
import type { CppReader } from "../reader";
import { SourceFile } from "./source-file";

/** A macro's replacement by its name or `NAME(parameters)`. Null decides that it is not defined. */
export type Defines = Readonly<Record<string, string | null>>;

export function createEnvironment(
  defines: Defines,
  readers: readonly CppReader[],
  prelude = preludeOf(readers),
): Environment {
  const predefined = new Map<string, Binding>();
  for (const [head, value] of Object.entries(defines)) {
    const name = head.replace(/\(.*/, "");
    const text = `${head} ${value}`;
    const macro = value === null ? undefined : new Macro(name, "", text, name.length, text.length);
    predefined.set(name, { macro, moment: 0, assumes: undefined, earlier: undefined });
  }
  const bare = { predefined, builtIn: new Map(), opaque: new Set(readers.flatMap((reader) => reader.opaque)) };
  const { macros } = preprocess(prelude, bare, () => undefined);
  const bindings = macros.defined();
  // Where two environments have the very same map, comparing them costs nothing.
  const known = prelude.derived(builtInsOf);
  const same = known.find(
    (each) => each.size === bindings.length && bindings.every(([name, macro]) => each.get(name)?.macro === macro),
  );
  const builtIn =
    same ??
    new Map(bindings.map(([name, macro]) => [name, { macro, moment: 0, assumes: undefined, earlier: undefined }]));
  if (!same) known.push(builtIn);
  return { ...bare, builtIn };
}

const builtInsOf = (): Environment["builtIn"][] => [];

/** The built-in macros, as a header with no path. */
export function preludeOf(readers: readonly CppReader[]): SourceFile {
  return new SourceFile("", readers.map((reader) => reader.prelude?.() ?? "").join("\n"));
}
