// `#include MACRO` may lead anywhere, so the file filter cannot rule out a file that reaches one. But CUTLASS has
// `#include CUDA_STD_HEADER(utility)` below nearly every header, and that macro's one definition says where it leads.
import { spell, type Token } from "../../../../syntax/cpp/lex/token";
import { ExpansionBudget } from "../../../../syntax/cpp/limits";
import type { KnownMacros } from "../../../../syntax/cpp/prefilter/known-macros";
import type { Directive } from "../../../../syntax/cpp/preprocess/directives";
import { Expander } from "../../../../syntax/cpp/preprocess/expander";
import type { IncludeSearch } from "../../../../syntax/cpp/preprocess/includes";
import type { Macro } from "../../../../syntax/cpp/preprocess/macro";
import type { SourceFile } from "../../../../syntax/cpp/preprocess/source-file";

/** Past this, a macro is no mere path. */
const LONGEST_PATH = 300;

export class ComputedIncludes {
  /** The names that an answer rests on, each with how many definitions it had then. */
  private readonly assumed = new Map<string, number>();

  constructor(private readonly known: KnownMacros) {}

  /** The files that the file's computed includes may lead to. Undefined where that may be any. */
  targetsOf(file: SourceFile, includes: IncludeSearch): SourceFile[] | undefined {
    const targets: SourceFile[] = [];
    for (const directive of file.directives.filter(isComputed)) {
      const paths = this.pathsOf(file.tokensOf(directive));
      if (!paths) return undefined;
      targets.push(...paths.flatMap((path) => includes.find(path, file.path)?.load() ?? []));
    }
    return targets;
  }

  /** Whether macros have been learned that outdate an answer. Says so once. */
  areOutdated(): boolean {
    const isOutdated = [...this.assumed].some(([name, count]) => this.known.definitionsOf(name).length !== count);
    if (isOutdated) this.assumed.clear();
    return isOutdated;
  }

  /** Whether the answers hold in a unit, whose own file may give one of those names a meaning of its own. */
  holdIn({ directives }: SourceFile): boolean {
    const isKnown = ({ name, written }: Macro) =>
      this.known.definitionsOf(name).some((each) => each.written === written);
    return !directives.some(({ macro }) => macro && this.assumed.has(macro.name) && !isKnown(macro));
  }

  private pathsOf(tokens: readonly Token[]): string[] | undefined {
    const head = tokens[0]?.text ?? "";
    const macros = this.known.definitionsOf(head);
    const others = [...tokens.slice(1).map(({ text }) => text), ...macros.flatMap(({ mentions }) => mentions)];
    const isPlain = ({ written }: Macro) => written.length < LONGEST_PATH && !written.includes("##");
    if (macros.length === 0 || !macros.every(isPlain) || spell(tokens).length > LONGEST_PATH) return undefined;
    if (others.some((name) => this.known.definitionsOf(name).length > 0)) return undefined;
    for (const name of others) this.assumed.set(name, 0);
    this.assumed.set(head, macros.length);
    return macros.map((macro) => {
      const binding = { macro, moment: 0, assumes: undefined, earlier: undefined };
      const at = (name: string) => (name === head ? binding : undefined);
      return spell(Expander.expandAll(tokens, { at }, 0, new ExpansionBudget()));
    });
  }
}

export function hasComputedInclude({ directives }: SourceFile): boolean {
  return directives.some(isComputed);
}

function isComputed({ keyword, name }: Directive): boolean {
  return keyword === "include" && name === "";
}
