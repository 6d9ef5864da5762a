// Reads what the body of a kernel's constructor or `Compute` asks of its op. No macro is expanded, so `OP_REQUIRES_OK` looks
// the same with and without TensorFlow's headers.
import { nameAt } from "../../../syntax/cpp/lex/intern";
import { spanOf, type TokenRange } from "../../../syntax/cpp/parse/code";
import { itemsIn } from "../../../syntax/cpp/parse/lists";
import { sureStatements, sureTokens } from "../../../syntax/cpp/parse/sure-path";
import { bodyReader, type Body } from "../../../syntax/cpp/parse/written-code";
import type { Demand } from "../model/facts";

/** Macros that go on to the next statement, unless they fail the call. */
const ONLY_FAILS = /^OP_REQUIRES|^(TF_)?[DQ]?CHECK|^\w*LOG(_\w+)?$/;
/** A statement that fails the call on one of these tells the class's ops apart. */
const ASKS_WHICH_OP = /^(num_inputs|num_outputs|type_string|type_string_view|HasAttr|HasNodeAttr)$/;

/** The methods of `OpKernelContext` that take an index, with its kind and position. */
const INDEXED = new Map<string, readonly [kind: "input" | "output", position: number]>([
  ["input", ["input", 0]],
  ["mutable_input", ["input", 0]],
  ["set_output", ["output", 0]],
  ["set_output_ref", ["output", 0]],
  ["allocate_output", ["output", 0]],
  ["forward_input_or_allocate_output", ["output", 1]],
]);

const lastAttr = (text: string) => [...text.matchAll(/Get(?:Node)?Attr\b/g)].at(-1)?.index;
const lastIndex = (text: string) => [...text.matchAll(/put(?:_ref)?\s*\(\s*[\d{]/g)].at(-1)?.index;

/** The attrs without which a constructor fails. */
export const requiredAttrs = bodyReader(lastAttr, (body, [context = ""]) => {
  const demands: Demand[] = [];
  for (const statement of statementsForAnyOp(body)) {
    const status = requiredStatus(statement);
    const literal = status && attrNameIn(status, context);
    const text = literal && onlyToken(literal);
    if (!literal || !text || !/^"\w+"$/.test(text)) continue;
    demands.push({ kind: "attr", name: nameAt(text, 1, text.length - 1), span: spanOf(literal) });
  }
  return demands;
});

/** The constant indices that `Compute` uses. One that is no higher than an earlier one cannot be the first to fail. */
export const usedIndices = bodyReader(lastIndex, (body, [context = ""]) => {
  const { code } = body;
  const demands: Demand[] = [];
  const highest = { input: -1, output: -1 };
  for (const statement of statementsForAnyOp(body)) {
    for (const at of sureTokens(evaluatedPart(statement))) {
      const indexed = INDEXED.get(code.text(at));
      if (!indexed || !isMemberOf(context, code.range(at - 2, at)) || body.isUnderIf(at)) continue;
      const [kind, position] = indexed;
      const literal = code.text(at + 1) === "(" ? itemsIn(code, at + 1)?.[position] : undefined;
      const index = literal && /^(0|[1-9]\d*)$/.test(onlyToken(literal) ?? "") ? Number(onlyToken(literal)) : -1;
      if (index <= highest[kind]) continue;
      highest[kind] = index;
      demands.push({ kind, index, method: code.text(at), span: spanOf(code.range(at, code.after(at + 1))) });
    }
  }
  return demands;
});

function* statementsForAnyOp(body: Body): Iterable<TokenRange> {
  for (const statement of sureStatements(body, (macro) => ONLY_FAILS.test(macro))) {
    const { code, from, to } = statement;
    const isCheck = /^OP_REQUIRES|^(TF_)?CHECK/.test(code.text(from));
    if (isCheck && code.tokens.slice(from, to).some(({ text }) => ASKS_WHICH_OP.test(text))) return;
    yield statement;
  }
}

/** Of `OP_REQUIRES` only the condition, since its error is made only on failure. Of other macros nothing is known. */
function evaluatedPart(statement: TokenRange): TokenRange {
  const { code, from } = statement;
  const head = code.text(from);
  if (!/^[A-Z][A-Z\d_]+$/.test(head) || code.text(from + 1) !== "(") return statement;
  const position = /^OP_REQUIRES(_OK)?(_ASYNC)?$/.test(head) ? 1 : /^(TF_)?CHECK(_OK)?$/.test(head) ? 0 : -1;
  return itemsIn(code, from + 1)?.[position] ?? code.range(from, from);
}

/** The status that a statement demands to be OK: `S` in `OP_REQUIRES_OK(ctx, S)` or `OP_REQUIRES(ctx, S.ok(), …)`. */
function requiredStatus(statement: TokenRange): TokenRange | undefined {
  const { code, from, to } = evaluatedPart(statement);
  if (from === statement.from) return undefined;
  if (code.text(statement.from).includes("_OK")) return code.range(from, to);
  return code.text(to - 4) === "." && code.text(to - 3) === "ok" ? code.range(from, to - 4) : undefined;
}

/** The name in `ctx->GetAttr(name, …)` or `GetNodeAttr(ctx->def(), name, …)`, where that call is the whole range. */
function attrNameIn({ code, from, to }: TokenRange, context: string): TokenRange | undefined {
  const open = code.partner(to - 1);
  if (open <= from) return undefined;
  const spelled = (range: TokenRange | undefined) =>
    code.tokens.slice(range?.from ?? 0, range?.to ?? 0).reduce((all, { text }) => all + text, "");
  const callee = spelled(code.range(from, open));
  const [first, second] = itemsIn(code, open) ?? [];
  if (callee === `${context}->GetAttr`) return first;
  const isOwnNode = [`${context}->def()`, "def()", "this->def()"].includes(spelled(first));
  return isOwnNode && /^(::)?(tensorflow::)?GetNodeAttr$/.test(callee) ? second : undefined;
}

function isMemberOf(object: string, { code, from }: TokenRange): boolean {
  return code.text(from) === object && code.text(from + 1) === "->" && !/^(\.|->)$/.test(code.text(from - 1));
}

function onlyToken({ code, from, to }: TokenRange): string | undefined {
  return to === from + 1 ? code.text(from) : undefined;
}
