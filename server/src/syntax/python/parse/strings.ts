import type { SourceString } from "../../../core/text/source-string";
import type { Expression } from "./ast";
import { stringRuns } from "./literals";
import { UNKNOWN } from "../values/values";
import { InvalidSyntax, type Tokens } from "./tokens";

type ParseField = (tokens: Tokens) => Expression;

/** Adjacent literals, which are one value. */
export function parseStrings(tokens: Tokens, parseField: ParseField): Expression {
  const { start } = tokens;
  const parts: Expression[] = [];
  while (tokens.kind === "quote") parts.push(parseLiteral(tokens, parseField));
  return (parts.length === 1 && parts[0]) || { kind: "string", parts, start, end: tokens.previousEnd };
}

function parseLiteral(tokens: Tokens, parseField: ParseField): Expression {
  const { source, file, offset, start, text } = tokens;
  const quotes = text.slice(text.search(/['"]/));
  const prefix = text.slice(0, -quotes.length).toLowerCase();
  const hasFields = prefix.includes("f");
  const parts: (SourceString | Expression)[] = [];
  let copied = tokens.end - offset;
  let at = copied;
  const copy = () => {
    const span = { file, start: offset + copied, end: offset + at };
    for (const run of stringRuns(source.slice(copied, at), span, prefix)) parts.push(run);
  };

  for (let character; (character = source[at]) !== quotes[0] || !source.startsWith(quotes, at);) {
    if (character === undefined || (character === "\n" && quotes.length === 1)) throw new InvalidSyntax();
    if (character === "\\") {
      at = afterEscape(source, at, prefix);
    } else if (character !== "{" || !hasFields) {
      at++;
    } else if (source[at + 1] === "{") {
      at += 2;
    } else {
      copy();
      tokens.resumeAt(offset + at + 1);
      const value = parseField(tokens);
      // A conversion or a format makes text that is not worked out here.
      parts.push(tokens.at("}") ? value : { kind: "other", parts: [], start: value.start, end: value.end });
      copied = at = afterField(source, tokens.start - offset);
    }
  }
  copy();
  const end = offset + at + quotes.length;
  tokens.resumeAt(end);
  const isText = !/[bt]/.test(prefix);
  return { kind: "string", parts: isText ? parts : [{ kind: "constant", value: UNKNOWN, start, end }], start, end };
}

function afterEscape(source: string, at: number, prefix: string): number {
  if (source.startsWith("N{", at + 1) && !prefix.includes("r")) return at + 3;
  if (source.startsWith("\r\n", at + 1)) return at + 3;
  return source[at + 1] === "{" ? at + 1 : at + 2;
}

/** A format may have fields of its own. */
function afterField(source: string, from: number): number {
  if (!/[}!:=]/.test(source.charAt(from))) throw new InvalidSyntax();
  for (let at = from, depth = 1; at < source.length; at++) {
    if (source[at] === "{") depth++;
    else if (source[at] === "}" && --depth === 0) return at + 1;
  }
  throw new InvalidSyntax();
}
