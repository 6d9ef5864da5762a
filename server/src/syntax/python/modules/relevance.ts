import { ensure, groupBy } from "../../../core/collections";
import { WordSearch } from "../../../core/text/word-search";
import { boundName, parseImports } from "../parse/imports";
import { isOnlyInspected } from "../parse/inspection";
import { definedName, nameChanged, namesBound, parameterNames } from "../parse/names";
import { codeIn } from "../parse/lines";
import { isDefinition, ownerOf, statementAt, type Outline, type Range, type Statement } from "../parse/outline";
import { Forwarding } from "./forwarding";

/**
 * A function that passes its caller's values on to a registration is a wrapper, and is followed through any number of others.
 * One that only runs registrations, as `setup()` does, is read in its own file anyway. Much of a program reaches one of those
 * in the end, so they are followed for only this many calls: within a module, and into other modules.
 */
const [MAX_DISTANCE, MAX_EXPORTED_DISTANCE] = [5, 2];
const FIELD = /(?<=\b(?:self|cls)\.)\w+\b(?!\s*\()|[a-z_]+\s*[.=]/y;
const STATIC = /^\s*staticmethod$/;
const NAME_PART = /[\w\u0080-\uffff]/;

/** An identifier, and where it counts. One that counts as an attribute does so in an import too. */
export interface Word {
  readonly text: string;
  readonly as: "name" | "attribute" | "anything";
  /** An API's name that programs also give their own fields. It does not count in `self.impl` or `x.impl.run()`. */
  readonly isCommon?: boolean;
  /** How many functions that are no wrappers stand between it and the API. None where absent. */
  readonly distance?: number;
}

/**
 * The statements that may lead to a registration, found by text: those that hold one of the words. What such a
 * statement binds, and the function or class that it stands in, become words too within their own scope.
 */
export class Relevance {
  /** The module's own names among the words, such as `setup` or `Ops.setup`, each with its distance. They make a file that imports them worth reading. */
  readonly exports = new Map<string, number>();
  private readonly mentions = new Map<Statement, number[]>();
  private readonly inHeaders = new Set<number>();
  private readonly toRun = new Set<Statement>();
  private readonly leading = new Map<Statement, number>();
  /** Classes that lead to a registration through a static method with no parameters. Their own name is no word. */
  private readonly withStaticSetUp = new Set<Statement>();
  private readonly forwarding: Forwarding;
  private readonly code = new Map<Statement, string>();
  private readonly words = new Map<Statement | undefined, Set<string>>();
  /** The words still to search for, by distance and then by scope. */
  private readonly pending = Array.from({ length: MAX_DISTANCE + 1 }, () => new Map<Statement | undefined, Word[]>());
  /** That of the words that are being searched for. */
  private distance = 0;

  constructor(
    private readonly text: string,
    private readonly outline: Outline,
    words: Iterable<Word>,
  ) {
    this.forwarding = new Forwarding(text);
    for (const word of words) this.addWord(word, undefined);
    for (const pending of this.pending) {
      // A map's iteration takes in what is added on the way.
      for (const [owner, found] of pending) {
        pending.delete(owner);
        this.search(found, owner);
      }
      this.distance++;
    }
    this.code.clear();
  }

  /** Whether the statement, or one in its block, must be run for its effects. */
  mustRun(statement: Statement): boolean {
    return this.toRun.has(statement);
  }

  /** Whether the body of a function or class may register something. */
  leadsOn(definition: Statement): boolean {
    return this.leading.has(definition) || this.withStaticSetUp.has(definition);
  }

  /** Whether a part of a `def` line has a word. */
  hasWordInHeader({ start, end }: Range): boolean {
    return [...this.inHeaders].some((offset) => start <= offset && offset < end);
  }

  hasWord(statement: Statement | undefined, { start, end }: Range): boolean {
    return !!statement && !!this.mentions.get(statement)?.some((offset) => start <= offset && offset < end);
  }

  private addWord(word: Word, owner: Statement | undefined): void {
    const { text, as, distance = this.distance } = word;
    const words = ensure(this.words, owner, () => new Set());
    const key = `${as} ${text} ${distance}`;
    const pending = this.pending[distance];
    if (!pending || words.has(key) || /^([_*]?$|__)/.test(text)) return;
    words.add(key);
    ensure(pending, owner, () => []).push(word);
  }

  private bind(name: string, owner: Statement | undefined, distance = this.distance): void {
    const isExported = !owner && name !== "_" && distance <= MAX_EXPORTED_DISTANCE;
    if (isExported) this.exports.set(name, Math.min(distance, this.exports.get(name) ?? distance));
    this.addWord({ text: name, as: owner?.keyword === "class" ? "anything" : "name", distance }, owner);
  }

  private search(words: readonly Word[], owner: Statement | undefined): void {
    const base = owner?.head.end ?? 0;
    const text = this.text.slice(base, owner?.end);
    const wanted = groupBy(words, (word) => word.text);
    const found: { word: string; at: number }[] = [];
    new WordSearch(wanted.keys()).search(text, (word, at) => {
      if (!NAME_PART.test(text.charAt(at - 1) + text.charAt(at + word.length))) found.push({ word, at });
    });
    for (const { word, at } of found.sort((a, b) => a.at - b.at)) {
      const statement = statementAt(this.outline, base + at);
      const isAttribute = text[at - 1] === ".";
      const isField = () => ((FIELD.lastIndex = at), FIELD.test(text));
      const fits = ({ as, isCommon }: Word) =>
        as === "anything" ||
        (as === "name" ? !isAttribute : isAttribute ? !(isCommon && isField()) : statement?.keyword === "from");
      if (statement && wanted.get(word)?.some(fits) && this.isCode(statement, base + at)) {
        this.mention(statement, word, base + at);
      }
    }
  }

  private isCode(statement: Statement, offset: number): boolean {
    const range = { start: statement.start, end: statement.head.end };
    const code = ensure(this.code, statement, () => codeIn(this.text, range));
    return offset < range.end && code[offset - range.start] !== " ";
  }

  private mention(statement: Statement, word: string, offset: number): void {
    const owner = ownerOf(statement);
    const { keyword, head } = statement;
    if (keyword === "import" || keyword === "from") {
      for (const each of parseImports(this.text.slice(head.start, head.end))) {
        if (each.name === word || boundName(each) === word) this.bind(boundName(each), owner);
      }
      return;
    }
    if (isOnlyInspected(statement, this.code.get(statement) ?? "", offset)) return;
    if (isDefinition(statement) && offset >= head.start) {
      if (offset === definedName(this.text, statement).start) return;
      this.inHeaders.add(offset);
      this.lead(statement, this.distance + 1);
      // A parameter whose default leads to a registration does so too.
      const parameter = /(\w+)\s*(?::[^=,()]*)?=\s*[\w.]*$/.exec(this.text.slice(head.start, offset))?.[1];
      if (keyword === "def" && parameter !== undefined) this.bind(parameter, statement);
      return;
    }
    if (ensure(this.mentions, statement, () => []).push(offset) > 1) return;
    for (let each: Statement | undefined = statement; each && each !== owner; each = each.parent) this.toRun.add(each);
    if (owner) this.lead(owner, this.distance === 0 && this.forwarding.passesOn(statement) ? 0 : this.distance + 1);
    if (isDefinition(statement)) return;
    // In `op = custom_op(…)(f)`, the name holds a result. Calling an op is no registration, so those who do wrap nothing.
    const code = this.code.get(statement) ?? "";
    const isResult = !owner && code.trimEnd().endsWith(")") && !/\b(partial|lambda)\b/.test(code);
    for (const name of namesBound(this.text, statement)) this.bind(name, owner, this.distance + Number(isResult));
    if (owner && nameChanged(this.text, statement) === "self") {
      const attribute = /^self\.(\w+)/.exec(this.text.slice(head.start, head.end))?.[1];
      if (attribute !== undefined) this.addWord({ text: attribute, as: "attribute" }, ownerOf(owner) ?? owner);
    }
  }

  private lead(definition: Statement, distance: number): void {
    if ((this.leading.get(definition) ?? Infinity) <= distance) return;
    this.leading.set(definition, distance);
    const owner = ownerOf(definition);
    const { name } = definedName(this.text, definition);
    this.bind(name, owner, distance);
    if (!owner) return;
    const isStatic = definition.decorators.some(({ start, end }) => STATIC.test(this.text.slice(start, end)));
    const isSetUp = distance > 0 && isStatic && parameterNames(this.text, definition).length === 0;
    if (!isSetUp || owner.keyword !== "class" || ownerOf(owner)) return this.lead(owner, distance);
    // Only `Ops.register_all` becomes a word, so that a caller of another method, such as `Ops.is_enabled`, is not read.
    this.withStaticSetUp.add(owner);
    this.bind(`${definedName(this.text, owner).name}.${name}`, undefined, distance);
  }
}
