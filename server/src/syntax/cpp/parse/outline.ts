import { ensure } from "../../../core/collections";
import { Expander } from "../preprocess/expander";
import { checkNesting, checkTokens } from "../limits";
import type { MacroLookup } from "../preprocess/macro-table";
import type { Segment } from "../preprocess/segment";
import type { TriggerSet } from "../triggers";
import { SegmentSource, type CodeChoice } from "./segment-source";
import { makeToken, type Token } from "../lex/token";

/** What a pair of braces is. All braces within a function body are `statements`, be they lambdas or lists. */
export interface Block {
  kind: "namespace" | "class" | "function" | "statements" | "initializer";
  /** Of a namespace or class. */
  readonly names: readonly string[];
}

/** Expanded tokens with their brackets matched. */
export interface Outline {
  readonly tokens: readonly Token[];
  /** For a bracket, the index of its partner; else, or where it has none, -1. */
  readonly partners: readonly number[];
  /** For each token, the index of the bracket that is open around it, or -1. */
  readonly parents: readonly number[];
  /** By the index of the opening brace. */
  readonly blocks: ReadonlyMap<number, Block>;
  /** The indices of each trigger that was looked for. */
  readonly triggers: ReadonlyMap<string, readonly number[]>;
  /** The indices of the identifiers that a parenthesis follows. */
  readonly calls: readonly number[];
  /** Those that gave tokens. */
  readonly segments: readonly Segment[];
  readonly sought: TriggerSet;
}

const FUNCTION_QUALIFIERS = new Set(["const", "noexcept", "override", "final", "mutable", "try", "&", "&&"]);
const CLASS_KEYWORDS = new Set(["class", "struct", "union", "enum"]);
const TYPE_PUNCTUATORS = new Set(["::", "<", ">", ",", "*", "&", ":"]);

/** A function's body comes out empty unless `choice` keeps it, or a trigger stands in its head, as in `TORCH_LIBRARY(…) {`. */
export function outline(
  segments: readonly Segment[],
  macros: MacroLookup,
  sought: TriggerSet,
  choice: CodeChoice,
): Outline {
  const source = new SegmentSource(segments, choice);
  const expander = new Expander(source, macros);
  const builder = new Builder();
  const triggers = new Map<string, number[]>();
  let triggerInStatement = false;
  for (let token; (token = expander.next());) {
    if (token.kind !== "punctuator") {
      builder.append(token);
      if (token.kind !== "identifier" || !sought.has(token.text)) continue;
      ensure(triggers, token.text, () => []).push(builder.tokens.length - 1);
      triggerInStatement = true;
      continue;
    }
    if (token.text === ">>") {
      // Nearly always the end of two template argument lists.
      builder.append(angleOf(token, token.spaced));
      token = angleOf(token, false);
    }
    const headHasTrigger = triggerInStatement && builder.atDeclarationLevel;
    const block = builder.addPunctuator(token);
    if (token.text === ";" || token.text === "}" || block?.kind === "namespace") triggerInStatement = false;
    else if (block?.kind === "function" && !headHasTrigger && expander.idle) source.skipBodyUnlessKept();
    source.insideBlock = !builder.atDeclarationLevel;
  }
  const { tokens, partners, parents, blocks, calls } = builder;
  return { tokens, partners, parents, blocks, calls, triggers, sought, segments: source.opened };
}

function angleOf(token: Token, spaced: boolean): Token {
  return makeToken("punctuator", ">", token, spaced, token.expansion, token.synthetic);
}

/** Matches brackets as the tokens come, and says what each pair of braces is. */
class Builder {
  readonly tokens: Token[] = [];
  readonly partners: number[] = [];
  readonly parents: number[] = [];
  readonly blocks = new Map<number, Block>();
  readonly calls: number[] = [];
  /** Directly inside a namespace or class, or outside all. */
  atDeclarationLevel = true;
  /** The innermost bracket that is open. */
  private open = -1;
  private depth = 0;
  private functionDepth = Infinity;

  append(token: Token): void {
    checkTokens(this.tokens.push(token));
    this.partners.push(-1);
    this.parents.push(this.open);
  }

  addPunctuator(token: Token): Block | undefined {
    const index = this.tokens.length;
    const { text } = token;
    this.append(token);
    if (text === ")") this.close(index, "(");
    else if (text === "]") this.close(index, "[");
    else if (text === "}") this.close(index, "{");
    else if (text === ";") this.endStatement();
    this.parents[index] = this.open;
    if (text !== "(" && text !== "[" && text !== "{") return undefined;

    if (text === "(" && index > 0 && this.tokens[index - 1]?.kind === "identifier") this.calls.push(index - 1);
    const block = text === "{" ? this.classify(index) : undefined;
    if (block) this.blocks.set(index, block);
    if (block?.kind === "function") this.functionDepth = this.depth;
    checkNesting(++this.depth);
    this.moveInto(index);
    return block;
  }

  private close(index: number, opener: string): void {
    if (opener === "{") while (this.open >= 0 && this.textAt(this.open) !== "{") this.pop();
    if (this.textAt(this.open) !== opener) return;
    this.partners[index] = this.open;
    this.partners[this.open] = index;
    this.pop();
  }

  /** A semicolon ends the parentheses that a half-typed statement left open, so that the next one is read. */
  private endStatement(): void {
    if (this.atDeclarationLevel) return;
    const holdsStatements = () =>
      this.textAt(this.open) === "{" || /^(for|if|constexpr|switch)$/.test(this.textAt(this.open - 1));
    while (this.open >= 0 && !this.atDeclarationLevel && !holdsStatements()) this.pop();
    const block = this.blocks.get(this.open);
    if (block?.kind !== "initializer") return;
    block.kind = "function";
    this.functionDepth = this.depth - 1;
  }

  private pop(): void {
    if (--this.depth <= this.functionDepth) this.functionDepth = Infinity;
    this.moveInto(this.parents[this.open] ?? -1);
  }

  private moveInto(open: number): void {
    this.open = open;
    const kind = this.textAt(open) === "{" ? this.blocks.get(open)?.kind : undefined;
    this.atDeclarationLevel = open < 0 || kind === "namespace" || kind === "class";
  }

  private classify(brace: number): Block {
    if (this.depth > this.functionDepth) return { kind: "statements", names: [] };
    let start = brace - 1;
    for (let token; (token = this.tokens[start]) && brace - start < 200; start--) {
      const { text } = token;
      if (text === "namespace" || CLASS_KEYWORDS.has(text)) break;
      if (token.kind === "punctuator" && !TYPE_PUNCTUATORS.has(text)) break;
    }
    const stop = this.textAt(start);
    const head = this.tokens.slice(start + 1, brace);
    if (stop === "namespace") return { kind: "namespace", names: this.namespaceNames(start, head) };
    if (this.textAt(brace - 2) === "extern") return { kind: "namespace", names: [] };
    if (CLASS_KEYWORDS.has(stop)) {
      const end = head.findIndex(({ text }) => text === ":" || text === "<" || text === "final");
      return { kind: "class", names: identifiers(end < 0 ? head : head.slice(0, end)).slice(-1) };
    }
    const bare = head.every(({ text }) => FUNCTION_QUALIFIERS.has(text));
    const capturesOnly = stop === "]" && this.tokens[(this.partners[start] ?? 0) - 1]?.kind !== "identifier";
    const isFunction = stop === "->" || (bare && (stop === ")" || stop === "}" || capturesOnly));
    return { kind: isFunction ? "function" : "initializer", names: [] };
  }

  /** What an inline namespace holds is found in the one around it, so it adds no name. */
  private namespaceNames(keyword: number, head: readonly Token[]): string[] {
    const names = identifiers(head);
    if (this.textAt(keyword - 1) === "inline") return [];
    return names.filter((name, at) => name !== "inline" && names[at - 1] !== "inline");
  }

  private textAt(index: number): string {
    return (index >= 0 && this.tokens[index]?.text) || "";
  }
}

function identifiers(tokens: readonly Token[]): string[] {
  return tokens.filter((token) => token.kind === "identifier").map((token) => token.text);
}
