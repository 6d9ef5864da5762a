/** Text to put in the place of `start…end` of a spec. */
export interface Rewrite {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export interface SpecWord {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** TensorFlow gives up on a spec at its first fault, and so do we. */
export class SpecError extends Error {
  constructor(
    message: string,
    readonly place: Pick<SpecWord, "start" | "end">,
    /** Guesses, which are offered only if they turn out to mend the definition. */
    readonly rewrites: readonly Rewrite[] = [],
    /** The spec of an attr whose declaration may mend it. */
    readonly missingAttr?: string,
  ) {
    super(message);
  }
}

/** A refusal of one word, with what might stand in its place. */
export function refuseWord(message: string, word: SpecWord, ...guesses: (string | undefined | false)[]): SpecError {
  const texts = new Set(guesses.filter((guess) => typeof guess === "string"));
  return new SpecError(
    message,
    word,
    [...texts].map((text) => ({ start: word.start, end: word.end, text })),
  );
}

const SPACE = /[ \t\n\v\f\r]*/y;
const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/sy;
const ESCAPE = /\\(?:([0-7]{1,3})|[xX]([\da-fA-F]+)|u([\da-fA-F]{4})|U([\da-fA-F]{8})|(.))/gs;
const SIMPLE_ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** Reads a spec token by token. White space may follow any token, but may not lead the first. */
export class SpecScanner {
  offset = 0;
  /** What is skipped after each token. */
  space = SPACE;

  constructor(readonly text: string) {}

  get atEnd(): boolean {
    return this.offset >= this.text.length;
  }

  peek(): string {
    return this.text.charAt(this.offset);
  }

  /** `pattern` must be sticky. */
  match(pattern: RegExp): SpecWord | undefined {
    pattern.lastIndex = this.offset;
    const text = pattern.exec(this.text)?.[0];
    return text ? this.advance(text) : undefined;
  }

  take(literal: string): SpecWord | undefined {
    return this.text.startsWith(literal, this.offset) ? this.advance(literal) : undefined;
  }

  expect(literal: string, purpose: string): void {
    if (this.take(literal)) return;
    const insertion = {
      start: this.offset,
      end: this.offset,
      text: literal === "," || literal === ":" ? `${literal} ` : literal,
    };
    throw new SpecError(`Expected "${literal}" ${purpose}.`, this.rest(), [insertion]);
  }

  expectEnd(): void {
    if (this.atEnd) return;
    const rest = this.rest();
    const surplus = { ...rest, start: this.text.slice(0, rest.start).trimEnd().length, text: "" };
    throw new SpecError(`"${rest.text}" is left over at the end of the spec.`, rest, [surplus]);
  }

  /** The bytes of a string in either kind of quotes, in base64. */
  quoted(): string | undefined {
    const literal = this.match(QUOTED);
    if (!literal) return undefined;
    const bytes = Buffer.from(literal.text.slice(1, -1)).toString("latin1");
    const unescaped = bytes.replace(
      ESCAPE,
      (escape, octal?: string, hex?: string, short?: string, long?: string, other?: string) => {
        const byte = octal ? parseInt(octal, 8) : parseInt(hex ?? "", 16);
        const point = parseInt(short ?? long ?? "", 16);
        if (byte <= 0xff) return String.fromCharCode(byte);
        if (point <= 0x10ffff) return Buffer.from(String.fromCodePoint(point)).toString("latin1");
        if (other && /[abfnrtv\\?'"]/.test(other)) return SIMPLE_ESCAPES[other] ?? other;
        throw new SpecError(`${escape} is no valid escape.`, literal);
      },
    );
    return Buffer.from(unescaped, "latin1").toString("base64");
  }

  /** What is left, without the white space at its end. */
  rest(): SpecWord {
    const text = this.text.slice(this.offset).trimEnd();
    return { text, start: this.offset, end: this.offset + text.length };
  }

  skipSpace(): void {
    this.space.lastIndex = this.offset;
    this.offset += this.space.exec(this.text)?.[0].length ?? 0;
  }

  private advance(text: string): SpecWord {
    const start = this.offset;
    this.offset += text.length;
    this.skipSpace();
    return { text, start, end: start + text.length };
  }
}

/** Reads the `name:` that starts every spec. */
export function readName(
  scanner: SpecScanner,
  noun: string,
  valid: RegExp,
  rule: string,
  mend: (name: string) => string,
): SpecWord {
  const space = scanner.match(/\s+/y);
  if (space) throw refuseWord("A spec cannot start with white space.", space, "");
  const name = scanner.match(/[^\s:]+/y);
  if (!name) throw new SpecError(`Expected the ${noun}'s name.`, scanner.rest());
  if (!valid.test(name.text))
    throw refuseWord(`"${name.text}" cannot name an ${noun}: ${rule}.`, name, mend(name.text));
  scanner.expect(":", `after the ${noun}'s name`);
  return name;
}

/** Undefined beyond 64 bits. */
export function int64(digits: string): string | undefined {
  if (!/^[+-]?\d+$/.test(digits)) return undefined;
  const value = BigInt(digits);
  return BigInt.asIntN(64, value) === value ? String(value) : undefined;
}
