import { LimitError } from "../../core/errors";
import { Scanner } from "./scanner";
import type { Field, Message, Offsets, Scalar } from "./tree";

interface TextProto {
  readonly root: Message;
  /** In the order of their discovery, so the first is the one to show. */
  readonly problems: readonly TextprotoProblem[];
}

export interface TextprotoProblem extends Offsets {
  readonly message: string;
}

type Take = (name: string, message: Message) => boolean;

const NO_FIELDS: readonly Field[] = [];
const MAX_DEPTH = 200;

/**
 * Reads protobuf's text format with no schema, and goes on after a fault.
 * The messages of `opaque` fields are checked but come back empty, so that their content costs no memory.
 * So do those that `take` takes, by returning true, as soon as they are read.
 */
export function parseTextProto(text: string, opaque: ReadonlySet<string> = new Set(), take?: Take): TextProto {
  const parser = new TextprotoParser(new Scanner(text), opaque, take);
  const fields: Field[] = [];
  parser.readFields(fields, undefined);
  const { problems } = parser;
  return { root: { kind: "message", start: 0, end: text.length, fields, isBroken: problems.length > 0 }, problems };
}

/** Reads the content of a message that came back empty. */
export function expand(text: string, message: Message, opaque: ReadonlySet<string>): Message {
  return new TextprotoParser(new Scanner(text, message.start), opaque).readMessage("", true);
}

class TextprotoParser {
  readonly problems: TextprotoProblem[] = [];
  private depth = 0;
  /** One problem stands for a whole run of tokens that make no sense. */
  private lost = false;

  constructor(
    private readonly token: Scanner,
    private readonly opaque: ReadonlySet<string>,
    private readonly take?: Take,
  ) {}

  /** Reads up to `closer` or the end of the text. Without `into`, the fields are dropped. */
  readFields(into: Field[] | undefined, closer: string | undefined): void {
    const { token } = this;
    while (token.kind !== "end" && !(closer && token.at(closer))) {
      if (token.kind === "word" || token.at("[")) {
        this.readField(into);
        if (!token.accept(",")) token.accept(";");
      } else {
        this.complain("a field name is expected");
        token.advance();
      }
    }
  }

  private readField(into: Field[] | undefined): void {
    const { token } = this;
    const start = token.start;
    const name = this.readName();
    const hasColon = token.accept(":");
    const keepsContent = into !== undefined && !this.opaque.has(name);
    const isList = token.accept("[");
    if (isList && token.accept("]")) return;
    do {
      const value = this.readValue(name, hasColon, keepsContent);
      if (!value) return;
      into?.push({ name, value, start: isList ? value.start : start, end: value.end });
    } while (isList && token.accept(","));
    if (isList && !token.accept("]")) this.complain("a comma or ] is expected");
  }

  /** An extension or an `Any` is named in brackets: `[type.googleapis.com/pkg.Type]`. */
  private readName(): string {
    const { token } = this;
    const start = token.start;
    if (token.accept("[")) {
      while (token.kind === "word" || token.at("/")) token.advance();
      if (!token.accept("]")) this.complain("] is expected");
    } else {
      token.advance();
    }
    return token.text.slice(start, token.previousEnd);
  }

  private readValue(name: string, hasColon: boolean, keepsContent: boolean): Message | Scalar | undefined {
    const { token } = this;
    if (token.at("{") || token.at("<")) return this.readMessage(name, keepsContent);
    if (!hasColon || token.kind === "mark" || token.kind === "end") {
      this.complain(hasColon ? `${name} has no value` : `a colon or { is expected after ${name}`);
      return undefined;
    }
    this.lost = false;
    return token.kind === "word" ? this.readWord() : this.readString();
  }

  readMessage(name: string, keepsContent: boolean): Message {
    const { token } = this;
    if (++this.depth > MAX_DEPTH) throw new LimitError(`its messages are nested more than ${MAX_DEPTH} deep`);
    const start = token.start;
    const closer = token.at("{") ? "}" : ">";
    const fields: Field[] | undefined = keepsContent ? [] : undefined;
    const problemsBefore = this.problems.length;
    this.lost = false;
    token.advance();
    this.readFields(fields, closer);
    if (!token.accept(closer)) this.problems.push({ start, end: start + 1, message: `${name} is never closed` });
    this.lost = false;
    this.depth--;
    const isBroken = this.problems.length > problemsBefore;
    const message: Message = { kind: "message", start, end: token.previousEnd, fields: fields ?? NO_FIELDS, isBroken };
    return fields && this.take?.(name, message) ? { ...message, fields: NO_FIELDS } : message;
  }

  private readWord(): Scalar {
    const { start, end, spelling } = this.token;
    this.token.advance();
    return { kind: "word", start, end, parts: [spelling] };
  }

  private readString(): Scalar {
    const { token } = this;
    const start = token.start;
    const parts: string[] = [];
    while (token.kind === "string" || token.kind === "unclosed string") {
      const closed = token.kind === "string";
      if (!closed) this.complain("the string is never closed");
      parts.push(token.text.slice(token.start + 1, closed ? token.end - 1 : token.end));
      token.advance();
    }
    return { kind: "string", start, end: token.previousEnd, parts };
  }

  private complain(message: string): void {
    if (!this.lost) this.problems.push({ start: this.token.start, end: this.token.end, message });
    this.lost = true;
  }
}
