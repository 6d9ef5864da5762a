import { ensure } from "../../../core/collections";
import type { OpName } from "../model/op-name";
import { parseDefault } from "./parse-default";
import { TypeParser } from "./parse-type";
import { refuse, SchemaError, SchemaTokens } from "./tokens";
import type { SchemaArgument, Parsed, Schema } from "./types";

/** Several rules ask for the schemas of an op and its variants, one straight after another. */
const recent = new Map<string, Schema | undefined>();
const MOST_RECENT = 64;

/** Reads a schema as PyTorch does, and gives the first problem where PyTorch would refuse it. */
export function parseSchema(text: string): Parsed<Schema> {
  return attempt(() => new SchemaParser(text, false).schema());
}

/** Reads what `printSchema` or PyTorch printed, such as a `Definition`'s `schema`. */
export function parsePrinted(printed: string | undefined): Schema | undefined {
  if (printed === undefined) return undefined;
  if (recent.size >= MOST_RECENT) recent.clear();
  return ensure(recent, printed, () => attempt(() => new SchemaParser(printed, true).schema()).value);
}

/** Reads a name with no arguments, as `impl` takes it. */
export function parseOpName(text: string): Parsed<OpName> {
  return attempt(() => {
    const tokens = new SchemaTokens(text);
    const name = opName(tokens);
    const rest = { start: tokens.offset, end: text.length };
    if (tokens.at("(")) refuse(rest, "a kernel is registered by the op's name alone, without its arguments", "");
    if (tokens.peek().kind !== "end") tokens.expected("the end of the name");
    return name;
  });
}

function attempt<T>(parse: () => T): Parsed<T> {
  try {
    return { value: parse() };
  } catch (error) {
    if (error instanceof SchemaError) return { problem: error.problem };
    throw error;
  }
}

function opName(tokens: SchemaTokens): OpName {
  let namespace = "";
  let name = tokens.name("an op's name").text;
  if (tokens.take(":")) {
    tokens.expect(":");
    [namespace, name] = [name, tokens.name("an op's name").text];
  }
  const start = tokens.offset;
  if (!tokens.take(".")) return { namespace, name, overload: "" };
  const token = tokens.name("an overload's name");
  if (token.text === "default") {
    refuse({ start, end: token.end }, "`default` is Python's name for the overload that has none", "");
  }
  if (token.text.startsWith("__")) refuse(token, "an overload's name cannot start with `__`");
  return { namespace, name, overload: token.text };
}

class SchemaParser {
  private readonly tokens: SchemaTokens;
  private readonly types: TypeParser;

  constructor(
    text: string,
    private readonly printed: boolean,
  ) {
    this.tokens = new SchemaTokens(text);
    this.types = new TypeParser(this.tokens, { printed, typeVariables: /^(aten|prim)::/.test(text) });
  }

  schema(): Schema {
    const { tokens } = this;
    const { namespace, name, overload } = opName(tokens);
    const { items, variadic } = this.arguments();
    this.arrow();
    const returns = this.returns();
    const rest = tokens.peek();
    if (rest.text === ";") refuse(rest, "a schema does not end in `;`", "");
    if (rest.kind !== "end") tokens.expected("the end of the schema");
    return {
      namespace,
      name,
      overload,
      arguments: items,
      returns: returns.items,
      variadic,
      variadicReturns: returns.variadic,
    };
  }

  private arguments(): { items: SchemaArgument[]; variadic: boolean } {
    const { tokens } = this;
    let keywordOnly = false;
    let hasDefault = false;
    const list = this.list(() => {
      if (tokens.take("*")) return void (keywordOnly = true);
      const start = tokens.peek().start;
      const argument = this.argument(keywordOnly);
      // PyTorch excuses lists, whose defaults were once not saved.
      if (hasDefault && argument.default === undefined && !keywordOnly && argument.type.kind !== "list") {
        refuse({ start, end: tokens.offset }, `\`${argument.name}\` has no default, but follows an argument with one`);
      }
      hasDefault ||= argument.default !== undefined;
      return argument;
    });
    if (list.variadic && hasDefault) refuse(tokens.peek(-2), "a schema with `...` cannot have defaults");
    return list;
  }

  private argument(keywordOnly: boolean): SchemaArgument {
    const { tokens } = this;
    const type = this.types.sizedType();
    const name = tokens.name("an argument's name").text;
    if (!tokens.take("=")) return { name, type, keywordOnly };
    const start = tokens.peek().start;
    const value = this.printed ? this.skipDefault() : parseDefault(tokens, type);
    return { name, type, keywordOnly, default: value, writtenDefault: tokens.text.slice(start, tokens.offset) };
  }

  private skipDefault(): string {
    const { tokens } = this;
    const start = tokens.peek().start;
    const closers = tokens.at("[") ? ["]"] : [",", ")"];
    while (tokens.peek().kind !== "end" && !closers.includes(tokens.peek().text)) tokens.next();
    tokens.take("]");
    return tokens.text.slice(start, tokens.offset);
  }

  private arrow(): void {
    const { tokens } = this;
    if (tokens.take("->")) return;
    const start = tokens.offset;
    const stray = /^\s*(?:=>|-\s+>|:)?\s*/.exec(tokens.text.slice(start))?.[0] ?? "";
    const repair = { start, end: start + stray.length, text: " -> " };
    tokens.expected("`->` and the result", tokens.peek().kind === "end" ? undefined : repair);
  }

  private returns(): { items: SchemaArgument[]; variadic: boolean } {
    const { tokens } = this;
    const result = (): SchemaArgument => {
      const type = this.types.sizedType();
      return { type, name: tokens.peek().kind === "name" ? tokens.next().text : "" };
    };
    if (tokens.take("...")) return { items: [], variadic: true };
    return tokens.at("(") ? this.list(result) : { items: [result()], variadic: false };
  }

  private list(item: () => SchemaArgument | undefined): { items: SchemaArgument[]; variadic: boolean } {
    const { tokens } = this;
    const items: SchemaArgument[] = [];
    tokens.expect("(");
    if (tokens.take(")")) return { items, variadic: false };
    for (;;) {
      if (tokens.take("...")) {
        tokens.expect(")");
        return { items, variadic: true };
      }
      const found = item();
      if (found) items.push(found);
      if (tokens.take(")")) return { items, variadic: false };
      this.comma();
    }
  }

  private comma(): void {
    const { tokens } = this;
    const { offset } = tokens;
    const token = tokens.peek();
    if (!tokens.take(",")) {
      const end = token.text === ";" ? token.end : offset;
      tokens.expected("`,` or `)`", token.text === "->" ? undefined : { start: offset, end, text: "," });
    }
    if (tokens.at(")") || tokens.at(",")) refuse(token, "nothing follows this comma", "");
  }
}
