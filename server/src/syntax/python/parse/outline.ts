import { countLeading } from "../../../core/collections";
import { LimitError } from "../../../core/errors";

const MAX_BLOCK_DEPTH = 100;

export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A simple statement, or a header with its block. Nothing in it is parsed yet. */
export interface Statement {
  /** Empty for an assignment or an expression. */
  readonly keyword: string;
  /** At the first decorator, if there is one. */
  readonly start: number;
  /** From the keyword to the colon or the end of the line. */
  readonly head: Range;
  /** The last `=` outside brackets, or -1. */
  readonly equals: number;
  /** Each without its `@`. */
  readonly decorators: readonly Range[];
  readonly parent: Statement | undefined;
  readonly body: Statement[];
  /** The clauses of one `if`, `try` or `match`, this one among them. */
  arms?: Statement[];
  end: number;
}

export interface Outline {
  readonly body: readonly Statement[];
  /** Nested ones included, in the order of the text. */
  readonly all: readonly Statement[];
  /** The `import` and `from` statements among them. */
  readonly imports: readonly Statement[];
}

const HEADERS = new Set("def class if elif else for while try except finally with".split(" "));
const SIMPLE = new Set("return raise break continue import from global nonlocal del assert pass".split(" "));
const LATER_ARMS = new Set(["elif", "else", "except", "finally", "case"]);
const KEYWORDS = [...HEADERS, ...SIMPLE, "match", "case"];
const KEYWORD = new RegExp(String.raw`(async[ \t]+)?(${KEYWORDS.join("|")})(?![\w\u0080-\uffff])`, "y");
const NEVER_IN_BRACKETS = /[ \t]*(?:def|class|import|return|with|try|while)\b/y;
const NOT_CODE = /[#"']/g;
const SPACE = 0x20;
const MATTERS = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(`#\\\n;:="'()[]{}`.includes(String.fromCharCode(code))),
);
/** Only a header is ever opened, so this stays empty. */
const NO_BODY: Statement[] = [];
const NO_DECORATORS: readonly Range[] = [];

/** Splits a module into statements by its brackets, strings and indentation, at a small part of a parser's cost. */
export function outline(text: string): Outline {
  const top: Statement[] = [];
  const all: Statement[] = [];
  const imports: Statement[] = [];
  const open: { statement: Statement; indent: number }[] = [];
  let decorators: Range[] = [];
  let indent = 0;
  let previousEnd = 0;

  for (let start = skipBlank(text, 0); start < text.length; start = skipBlank(text, start)) {
    const lineStart = lineStartWithin(text, previousEnd, start);
    const inline = all.length > 0 && lineStart === previousEnd;
    if (!inline) indent = start - lineStart;
    while (!inline && (open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const parent = open.at(-1)?.statement;

    KEYWORD.lastIndex = start;
    const found = KEYWORD.exec(text);
    const word = found?.[2] ?? "";
    const soft = word === "match" || (word === "case" && parent?.keyword === "match");
    const line = scanLine(text, start, soft || HEADERS.has(word));
    previousEnd = line.next;
    if (text[start] === "@") {
      decorators.push({ start: start + 1, end: line.end });
    } else if (line.end > start) {
      const isHeader = HEADERS.has(word) || (soft && line.colon);
      const statement: Statement = {
        keyword: isHeader || SIMPLE.has(word) ? word : "",
        start: decorators[0] ? decorators[0].start - 1 : start,
        head: { start: start + (found?.[1]?.length ?? 0), end: line.end },
        equals: line.equals,
        decorators: decorators.length > 0 ? decorators : NO_DECORATORS,
        parent,
        body: isHeader ? [] : NO_BODY,
        arms: undefined,
        end: line.end,
      };
      if (decorators.length > 0) decorators = [];
      attach(statement, parent?.body ?? top);
      all.push(statement);
      if (word === "import" || word === "from") imports.push(statement);
      for (let outer = parent; outer; outer = outer.parent) outer.end = line.end;
      if (isHeader && open.push({ statement, indent }) > MAX_BLOCK_DEPTH) {
        throw new LimitError(`its blocks are nested more than ${MAX_BLOCK_DEPTH} deep`);
      }
    }
    start = line.next;
  }
  return { body: top, all, imports };
}

function attach(statement: Statement, block: Statement[]): void {
  const earlier = LATER_ARMS.has(statement.keyword) ? block.at(-1)?.arms : undefined;
  if (earlier || LATER_ARMS.has(statement.keyword) || statement.keyword === "if" || statement.keyword === "try") {
    statement.arms = earlier ?? [];
    statement.arms.push(statement);
  }
  block.push(statement);
}

function skipBlank(text: string, from: number): number {
  let at = from;
  for (; at < text.length; at++) {
    if (text.charCodeAt(at) <= SPACE) continue;
    const char = text.charAt(at);
    if (char === "#") at = endOfLine(text, at) - 1;
    else if (char.trim() !== "") break;
  }
  return at;
}

function lineStartWithin(text: string, from: number, offset: number): number {
  let at = offset;
  while (at > from && text[at - 1] !== "\n") at--;
  return at;
}

/** Finds where a statement ends: at a line break or `;` outside brackets, or at a header's colon. */
function scanLine(text: string, start: number, isHeader: boolean) {
  let depth = 0;
  let end = start;
  let equals = -1;
  for (let at = start; at < text.length; at++) {
    // Most characters need not be compared with each case below.
    const code = text.charCodeAt(at);
    if (code >= MATTERS.length || MATTERS[code] === 0) {
      if (code > SPACE) end = at + 1;
      continue;
    }
    switch (text[at]) {
      case "#":
        at = endOfLine(text, at) - 1;
        continue;
      case "\\":
        at += text[at + 1] === "\r" ? 2 : 1;
        continue;
      case "\n":
        // A bracket that is still being typed must not swallow the rest of the file.
        NEVER_IN_BRACKETS.lastIndex = at + 1;
        if (depth === 0 || NEVER_IN_BRACKETS.test(text)) return { end, next: at, equals, colon: false };
        continue;
      case ";":
        if (depth === 0) return { end, next: at + 1, equals, colon: false };
        break;
      case ":":
        if (isHeader && depth === 0 && text[at + 1] !== "=") return { end, next: at + 1, equals, colon: true };
        break;
      case "=":
        if (text[at + 1] === "=") at++;
        else if (depth === 0 && !"!<>".includes(text.charAt(at - 1))) equals = at;
        break;
      case '"':
      case "'":
        at = endOfString(text, at) - 1;
        break;
      case "(":
      case "[":
      case "{":
        depth++;
        break;
      case ")":
      case "]":
      case "}":
        if (depth > 0) depth--;
    }
    end = at + 1;
  }
  return { end, next: text.length, equals, colon: false };
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

function endOfString(text: string, start: number): number {
  const quote = text[start];
  const triple = text[start + 1] === quote && text[start + 2] === quote;
  for (let at = start + (triple ? 3 : 1); at < text.length; at++) {
    const char = text[at];
    if (char === "\\") at += text[at + 1] === "\r" ? 2 : 1;
    else if (!triple && char === "\n") return at;
    else if (char !== quote) continue;
    else if (!triple) return at + 1;
    else if (text[at + 1] === quote && text[at + 2] === quote) return at + 3;
  }
  return text.length;
}

/** A part of the text, with spaces in place of its strings and comments. */
export function codeIn(module: string, { start, end }: Range): string {
  const text = module.slice(start, end);
  let code = "";
  let copied = 0;
  for (NOT_CODE.lastIndex = 0; NOT_CODE.test(text); NOT_CODE.lastIndex = copied) {
    const at = NOT_CODE.lastIndex - 1;
    const after = text[at] === "#" ? endOfLine(text, at) : endOfString(text, at);
    code += text.slice(copied, at) + " ".repeat(after - at);
    copied = after;
  }
  return code + text.slice(copied);
}

/** How many of the sorted ranges start before the offset. */
export function countBefore(ranges: readonly { readonly start: number }[], offset: number): number {
  return countLeading(ranges, ({ start }) => start < offset);
}

export function isDefinition(statement: Statement): boolean {
  return statement.keyword === "def" || statement.keyword === "class";
}

export function isLoop(statement: Statement): boolean {
  return statement.keyword === "for" || statement.keyword === "while";
}

/** The `def` or `class` that a statement stands in. */
export function ownerOf(statement: Statement): Statement | undefined {
  let outer = statement.parent;
  while (outer && !isDefinition(outer)) outer = outer.parent;
  return outer;
}

/** The module-level statement that one stands in. Of an `if` or `try`, its first arm. */
export function outermostOf(statement: Statement): Statement {
  return statement.parent ? outermostOf(statement.parent) : (statement.arms?.[0] ?? statement);
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Which way through its `if`, `try` or `match` an arm is. A `try` body and its `else` are one path. */
export function pathOf(arm: Statement): number {
  return arm.keyword === "else" && arm.arms?.[0]?.keyword === "try" ? 0 : (arm.arms?.indexOf(arm) ?? 0);
}
