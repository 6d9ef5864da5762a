import type { Macro, Part } from "../preprocess/macro";
import type { MacroTable } from "../preprocess/macro-table";
import type { Token } from "../lex/token";
import type { Vocabulary } from "./vocabulary";

/** The identifiers that some code may hold. */
export class Names {
  readonly whole = new Set<string>();
  /** Those of `whole` that are no macro. */
  readonly unexpanded = new Set<string>();
  /** Each is part of a name that `##` makes. */
  readonly parts = new Set<string>();

  mayInclude(name: string): boolean {
    if (this.whole.has(name)) return true;
    for (const part of this.parts) if (name.includes(part)) return true;
    return false;
  }
}

/** What a macro's body adds to its arguments. */
interface Summary {
  readonly names: readonly string[];
  /** The longest fixed part of each name that it pastes. Empty for one that is made of arguments alone. */
  readonly parts: readonly string[];
  readonly isBalanced: boolean;
}

/**
 * Whether expanding these tokens can neither give a word nor leave a bracket open. If so, adds the names that it could
 * give to `leftOut`. Visiting each macro once costs a small part of expanding them all.
 */
export function isInert(use: readonly Token[], macros: MacroTable, words: Vocabulary, leftOut: Names): boolean {
  const moment = use[0]?.moment ?? 0;
  const names = new Set<string>();
  const parts: string[] = [];
  const unexpanded: string[] = [];
  for (const { kind, text } of use) if (kind === "identifier") names.add(text);
  // A set's iteration takes in what is added on the way.
  for (const name of names) {
    if (words.has(name)) return false;
    const summary = macros.at(name, moment)?.macro?.derived(summarize);
    if (!summary) {
      unexpanded.push(name);
      continue;
    }
    if (!summary.isBalanced || summary.parts.some((part) => words.hasOneWith(part))) return false;
    for (const inner of summary.names) names.add(inner);
    for (const part of summary.parts) for (const pasted of macros.namesWith(part)) names.add(pasted);
    parts.push(...summary.parts);
  }
  for (const name of names) leftOut.whole.add(name);
  for (const name of unexpanded) leftOut.unexpanded.add(name);
  for (const part of parts) leftOut.parts.add(part);
  return true;
}

function summarize({ shape }: Macro): Summary {
  const body = shape.body.flatMap((part): readonly Part[] => part.optional ?? [part]);
  const names = new Set<string>();
  const parts: string[] = [];
  let pasted: string | undefined;
  let depth = 0;
  for (const { token, parameter, pastes } of body) {
    const fixed = parameter < 0 ? token.text : "";
    if (pastes || pasted !== undefined) pasted = fixed.length > (pasted?.length ?? -1) ? fixed : pasted;
    else if (parameter < 0 && token.kind === "identifier") names.add(fixed);
    if (!pastes && pasted !== undefined) {
      parts.push(pasted);
      pasted = undefined;
    }
    if (fixed === "{" || fixed === "(") depth++;
    else if ((fixed === "}" || fixed === ")") && --depth < 0) break;
  }
  return { names: [...names], parts, isBalanced: depth === 0 };
}
