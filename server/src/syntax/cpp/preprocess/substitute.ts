import { Lexer } from "../lex/lexer";
import type { ExpansionBudget } from "../limits";
import type { MacroShape, Part } from "./macro";
import { makeToken, spell, type Expansion, type Token } from "../lex/token";

interface Invocation {
  readonly shape: MacroShape;
  readonly expansion: Expansion;
  /** As written. The variable arguments are one entry, which is missing where the use leaves them out. */
  readonly args: readonly (readonly Token[])[];
  expandedArgument(position: number): readonly Token[];
  readonly budget: ExpansionBudget;
}

/** A macro's body with the arguments put in and `#` and `##` applied, ready to be rescanned. */
export function substitute(invocation: Invocation): readonly Token[] {
  return withoutPlacemarkers(substituteParts(invocation.shape.body, invocation));
}

function substituteParts(parts: readonly Part[], invocation: Invocation): Token[] {
  const { expansion, shape, args } = invocation;
  const output: Token[] = [];
  let pasting = false;
  for (let index = 0, part; (part = parts[index]); index++) {
    const first = output.length;
    if (part.parameter < 0 && !part.optional) {
      output.push(place(part.token, expansion));
    } else {
      const tokens = operand(part, part.pastes || pasting, invocation);
      invocation.budget.spend(tokens.length);
      for (let at = 0, token; (token = tokens[at]); at++) output.push(place(token, expansion));
      if (tokens.length === 0) output.push(makeToken("punctuator", "", expansion.use, false, expansion, true));
      const head = output[first];
      if (head) head.spaced = part.token.spaced;
    }
    const isRest = shape.variadic && part.parameter + 1 === shape.parameters?.length && !part.stringified;
    if (pasting && isRest && output[first - 1]?.text === ",") {
      // GNU's `, ## __VA_ARGS__` pastes nothing: it drops the comma where the arguments are left out.
      if (!args[part.parameter]) output.splice(first - 1, 1);
    } else if (pasting) {
      paste(output, first, invocation);
    }
    pasting = part.pastes;
  }
  invocation.budget.spend(parts.length);
  return output;
}

function operand(part: Part, besidePaste: boolean, invocation: Invocation): readonly Token[] {
  let tokens: readonly Token[];
  if (part.optional) {
    const rest = invocation.expandedArgument((invocation.shape.parameters?.length ?? 0) - 1);
    tokens = rest.length > 0 ? substituteParts(part.optional, invocation) : [];
  } else if (besidePaste || part.stringified) {
    tokens = invocation.args[part.parameter] ?? [];
  } else {
    tokens = invocation.expandedArgument(part.parameter);
  }
  return part.stringified ? [stringify(withoutPlacemarkers(tokens), invocation)] : tokens;
}

function place(token: Token, expansion: Expansion): Token {
  const { kind, text, spaced, synthetic, painted } = token;
  const { file, start, end } = synthetic ? expansion.use : token;
  return { file, start, end, kind, text, spaced, expansion, synthetic, painted, moment: 0 };
}

function stringify(tokens: readonly Token[], invocation: Invocation): Token {
  const escaped = tokens.map((token) =>
    token.kind === "string" || token.kind === "character"
      ? { ...token, text: token.text.replace(/["\\]/g, "\\$&").replace(/\r?\n/g, "\\n") }
      : token,
  );
  const text = `"${spell(escaped)}"`;
  invocation.budget.spend(text.length);
  return makeToken("string", text, invocation.expansion.use, false, invocation.expansion, true);
}

/** Joins `output[at]` to the token before it. Two that make no single token stay apart, as compilers leave them. */
function paste(output: Token[], at: number, invocation: Invocation): void {
  const left = output[at - 1];
  const right = output[at];
  if (!left || !right) return;
  let joined = left.text === "" ? right : left;
  if (left.text !== "" && right.text !== "") {
    const text = left.text + right.text;
    invocation.budget.spend(text.length >> 3);
    const token = new Lexer("", text).next();
    if (token?.end !== text.length) return;
    joined = makeToken(token.kind, token.text, invocation.expansion.use, false, invocation.expansion, true);
  }
  joined.spaced = left.spaced;
  output.splice(at - 1, 2, joined);
}

/** An empty argument stands as an empty token while pasting goes on, and leaves only its white space behind. */
function withoutPlacemarkers(tokens: readonly Token[]): readonly Token[] {
  if (!tokens.some((token) => token.text === "")) return tokens;
  let spaced = false;
  return tokens.filter((token) => {
    token.spaced ||= spaced;
    spaced = token.text === "" && token.spaced;
    return token.text !== "";
  });
}
