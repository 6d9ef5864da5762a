// With several releases, a C++ file is read again only for those that may read it differently: where it, a header that it
// includes or one of its flags has the name of a macro that differs, such as `TORCH_VERSION_MINOR` or `TF_CALL_int64`.
import type { SourceFile } from "../../../../syntax/cpp/preprocess/source-file";
import type { Compilation, ReleaseEnvironments } from "../compilations";

export class DifferingMacros {
  private readonly names: readonly string[];
  private readonly pattern: RegExp;

  constructor(one: ReleaseEnvironments, other: ReleaseEnvironments) {
    const [ours, theirs] = [definitionsOf(one), definitionsOf(other)];
    const names = new Set([...ours.keys(), ...theirs.keys()].filter((name) => ours.get(name) !== theirs.get(name)));
    // A set's iteration takes in what is added on the way: here, each macro that uses one that differs.
    for (const name of names) for (const [user, text] of ours) if (text.split(/\W+/).includes(name)) names.add(user);
    this.names = [...names];
    this.pattern = new RegExp(String.raw`\b(?:${this.names.join("|")})\b`);
  }

  areUsedBy(files: ReadonlySet<SourceFile>, { configurations }: Compilation): boolean {
    const flags = configurations.flatMap(({ defines }) => Object.values(defines));
    return this.areIn(flags.join(" ")) || [...files].some((file) => file.derived(this.search));
  }

  /** Also where `##` may make such a name from its start, as in `TF_CALL_##type`. */
  private areIn(text: string): boolean {
    if (this.names.length === 0) return false;
    if (this.pattern.test(text)) return true;
    const starts = text.includes("##") ? Array.from(text.matchAll(/\b(\w{3,})\s*##/g), ([, start = ""]) => start) : [];
    return starts.some((start) => this.names.some((name) => name.startsWith(start)));
  }

  private readonly search = ({ text }: SourceFile): boolean => this.areIn(text);
}

/** All that is written for each name, under any `#if`. */
function definitionsOf({ environments: { prelude }, defines }: ReleaseEnvironments): Map<string, string> {
  const definitions = new Map(Object.entries(defines).map(([name, value]) => [name, `${value}`]));
  for (const [, name = "", rest = ""] of prelude.text.matchAll(/^#define (\w+)(.*)/gm))
    definitions.set(name, `${definitions.get(name) ?? ""}${rest}\n`);
  return definitions;
}
