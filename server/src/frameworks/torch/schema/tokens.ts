import type { SchemaProblem, TextChange } from "./types";

export interface SchemaToken {
  readonly kind: "name" | "keyword" | "number" | "string" | "mark" | "blank" | "end";
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** PyTorch reads schemas with TorchScript's lexer, so that language's keywords are no names. */
const KEYWORDS = new Set(
  `None True False NoneType Ellipsis and as assert break class continue def del elif else for global if import in is
  not or pass raise return while with`.split(/\s+/),
);

const NUMBER = String.raw`(?:0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)j?`;
const STRING = String.raw`"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*'`;
const WORD = /[A-Za-z_]\w*/y;
const SIMPLE_MARKS = "(),[]?=*!:";
const OTHER = new RegExp(String.raw`(${NUMBER})|(${STRING})|(\s|#.*|\\\n)|->|\.\.\.|[^]`, "y");

export function isKeyword(word: string): boolean {
  return KEYWORDS.has(word);
}

/** Carries the first problem out of the parser, which stops there as PyTorch's does. */
export class SchemaError extends Error {
  constructor(readonly problem: SchemaProblem) {
    super(problem.message);
  }
}

/** Nearly every token is a word or a simple mark, which need no match to be built. */
function tokenAt(text: string, start: number): SchemaToken {
  const first = text.charAt(start);
  if (SIMPLE_MARKS.includes(first)) return { kind: "mark", text: first, start, end: start + 1 };
  WORD.lastIndex = OTHER.lastIndex = start;
  if (WORD.test(text)) {
    const word = text.slice(start, WORD.lastIndex);
    return { kind: isKeyword(word) ? "keyword" : "name", text: word, start, end: WORD.lastIndex };
  }
  const [spelling = "", number, string, blank] = OTHER.exec(text) ?? [];
  const kind = number ? "number" : string ? "string" : blank ? "blank" : "mark";
  return { kind, text: spelling, start, end: OTHER.lastIndex };
}

export class SchemaTokens {
  private readonly tokens: SchemaToken[] = [];
  private readonly last: SchemaToken;
  private index = 0;

  constructor(readonly text: string) {
    const end = text.trimEnd().length;
    let depth = 0;
    for (let start = 0; start < end;) {
      if (text[start] === " ") {
        start++;
        continue;
      }
      const token = tokenAt(text, start);
      const { kind, text: spelling } = token;
      start = token.end;
      if (spelling === "(" || spelling === "[") depth++;
      if (spelling === ")" || spelling === "]") depth--;
      if (kind !== "blank") this.tokens.push(token);
      else if (spelling === "\n" && depth === 0 && this.tokens.length > 0) this.tokens.push({ ...token, kind: "mark" });
    }
    this.last = { kind: "end", text: "", start: end, end };
  }

  peek(ahead = 0): SchemaToken {
    return this.tokens[this.index + ahead] ?? this.last;
  }

  /** Where the token taken last ends. */
  get offset(): number {
    return this.index === 0 ? 0 : this.peek(-1).end;
  }

  next(): SchemaToken {
    return this.tokens[this.index++] ?? this.last;
  }

  at(text: string, ahead = 0): boolean {
    return this.peek(ahead).text === text;
  }

  take(text: string): boolean {
    const found = this.at(text);
    if (found) this.index++;
    return found;
  }

  expect(text: string): void {
    if (!this.take(text)) this.expected(`\`${text}\``);
  }

  name(what: string): SchemaToken {
    const token = this.peek();
    if (token.kind === "keyword") refuse(token, `\`${token.text}\` is a reserved word, and cannot be ${what}`);
    return token.kind === "name" ? this.next() : this.expected(what);
  }

  expected(what: string, repair?: TextChange): never {
    const token = this.peek();
    const found = token.kind === "end" ? "the end" : token.text === "\n" ? "a line break" : `\`${token.text}\``;
    const place = token.kind === "end" ? (this.tokens.at(-1) ?? token) : token;
    throw new SchemaError({ message: `expected ${what}, found ${found}`, start: place.start, end: place.end, repair });
  }
}

export function refuse({ start, end }: { start: number; end: number }, message: string, replacement?: string): never {
  const repair = replacement === undefined ? undefined : { start, end, text: replacement };
  throw new SchemaError({ message, start, end, repair });
}
