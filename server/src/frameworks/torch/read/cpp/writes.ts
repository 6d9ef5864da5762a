// Finds where a kernel's body writes to its tensor parameters. It sees only the body itself, with no macro expanded.
import { hasWord } from "../../../../syntax/cpp/lex/characters";
import { spanOf, type Code, type TokenRange } from "../../../../syntax/cpp/parse/code";
import { afterGroup, findOutsideGroups } from "../../../../syntax/cpp/parse/lists";
import type { Signature } from "../../../../syntax/cpp/parse/signature";
import { bodyReader, placeOfBody, type Body } from "../../../../syntax/cpp/parse/written-code";
import type { CppKernelParameter, ParameterWrite } from "../../signature/types";
import { isWrite, usesOfPointer, type PointerUse } from "./pointer-uses";

const IN_PLACE = /^_?[a-z]\w*[a-z\d]_$/;
/** These change no element. A kernel may well undo such a change of shape before it returns. */
const KEEPS_ELEMENTS =
  /^(requires_grad|detach|share_memory|_coalesced|rename|(un)?squeeze|transpose|swapaxes|swapdims|as_strided)_$/;
/** On a view, these change only the view. */
const REPLACES_ELEMENTS = /^(resize|resize_as|set)_$/;
/** Methods whose result always shares its elements with the tensor. */
const VIEW =
  /^(view|view_as|narrow|select|slice|(un)?squeeze|transpose|t|permute|diagonal|as_strided|detach|data)(_symint)?$/;
const OF_PYTORCH = /^(at|torch|torch::stable)$/;

const MAY_WRITE = /_(?:outf?)?\s*\(|mutable_data_ptr|[\])]\s*=[^=]|[-+*/]=/g;

interface Write {
  readonly range: TokenRange;
  /** It is `x[i] = …`. */
  readonly mayBeItem?: boolean;
  /** Where it only takes a pointer: what becomes of that. */
  readonly pointerUses?: readonly PointerUse[];
}

/** For each parameter that has any, its first sure write, or else its first possible one. Undefined where there is none. */
export function writesIn({ body }: Signature, parameters: readonly CppKernelParameter[]): ParameterWrite[] | undefined {
  const place = body && placeOfBody(body);
  const names = parameters.map(({ name = "", text }) => (text.includes("Tensor") ? name : ""));
  if (!place || !names.some(Boolean)) return undefined;
  const firsts = readWrites(place, names, body.code.unit)?.flatMap((candidates, position) => {
    // Assigning to an item of a list changes the list alone.
    const isPlain = /^(const )?[\w:]*Tensor&?$/.test(parameters[position]?.text ?? "");
    const writes = candidates.flatMap(({ span, mayBeItem, pointerUses }) => {
      const verdicts = pointerUses?.map((use) => isWrite(use, body)) ?? [isPlain || !mayBeItem];
      return verdicts.every((each) => each === false) ? [] : [{ position, span, isSure: verdicts.includes(true) }];
    });
    return writes.find(({ isSure }) => isSure) ?? writes[0] ?? [];
  });
  return firsts?.length ? firsts : undefined;
}

const readWrites = bodyReader(lastPossibleWrite, (body, names) =>
  names.map((name) => Array.from(writesTo(name, body), ({ range, ...rest }) => ({ ...rest, span: spanOf(range) }))),
);

/** Most bodies have none, and so are not tokenized. */
function lastPossibleWrite(text: string, names: readonly string[]): number | undefined {
  let last: number | undefined;
  for (const { index, 0: match } of text.matchAll(MAY_WRITE)) {
    const statement = text.slice(
      text.lastIndexOf(";", index) + 1,
      match.endsWith("(") ? text.indexOf(";", index) : index + 1,
    );
    if (!names.some((name) => name !== "" && hasWord(statement, name))) continue;
    // The pointer may be used anywhere further on.
    if (match === "mutable_data_ptr") return text.length;
    last = index;
  }
  return last;
}

/** Up to the first place after which the name may mean something else. */
function* writesTo(name: string, body: Body): Iterable<Write> {
  const { code } = body;
  for (const at of code.uses(name)) {
    if (at < body.from || at >= body.to || /^(\.|->|::)$/.test(code.text(at - 1))) continue;
    if (isRebound(code, at)) return;
    const write = body.isUnderIf(at) ? undefined : writeThrough(withoutWrapper(code, at), body.to);
    if (write) yield write;
  }
}

/** By an assignment, or by a declaration that hides the parameter. */
function isRebound(code: Code, at: number): boolean {
  const [before, after] = [code.text(at - 1), code.text(at + 1)];
  const parent = code.parent(at);
  const opener = code.text(parent - 1);
  if (after === "=" || /^(tie|swap|exchange)$/.test(opener)) return true;
  if (after === "." && /^(emplace|reset|swap|value)$/.test(code.text(at + 2)))
    return code.text(at + 2) !== "value" || code.text(at + 5) === "=";
  if (code.text(parent) === "[" && /^(auto|&|&&)$/.test(opener)) return true;
  if (code.isIdentifier(at - 1)) return !/^(return|else|do|co_return)$/.test(before);
  if (!/^(>|\*|&|&&)$/.test(before)) return false;
  const isLambdaParameter = opener === "]" && code.text(parent) === "(";
  return isLambdaParameter || /^[:({]$/.test(after) || (after === ";" && before === ">");
}

/** `x`, `(*x)` or `const_cast<Tensor&>(x)`. */
function withoutWrapper(code: Code, at: number): TokenRange {
  if (code.text(at + 1) !== ")") return code.range(at, at + 1);
  const open = code.partner(at + 1);
  if (open === at - 2 && code.text(at - 1) === "*" && !code.isIdentifier(open - 1) && code.text(open - 1) !== ">")
    return code.range(open, at + 2);
  let cast = open;
  while (cast > open - 8 && cast > 0 && code.text(cast) !== "const_cast") cast--;
  const isCast = open === at - 1 && code.text(cast) === "const_cast" && afterGroup(code, cast + 1) === open;
  return isCast ? code.range(cast, at + 2) : code.range(at, at + 1);
}

/** Follows views and indices from the parameter to whatever is done with them. */
function writeThrough({ code, from, to }: TokenRange, end: number): Write | undefined {
  let [at, steps] = [to, 0];
  for (;;) {
    const method = /^(\.|->)$/.test(code.text(at)) ? code.text(at + 1 + Number(code.text(at + 1) === "template")) : "";
    if (method === "mutable_data_ptr") {
      const range = code.range(from, code.after(findOutsideGroups(code.range(at, end), "(")));
      return { range, pointerUses: [...usesOfPointer(range, end)] };
    }
    if (method && code.text(at + 2) !== "(") return undefined;
    if (changesElements(method, steps > 0)) return { range: code.range(from, at + 2) };
    if (method && method !== "value" && !VIEW.test(method)) return undefined;
    if (!method && code.text(at) !== "[") break;
    if (method !== "value") steps++;
    at = code.after(method ? at + 2 : at);
  }
  const operator = code.text(at);
  if (/^[-+*/]=$/.test(operator)) return { range: code.range(from, at + 1) };
  if (operator === "=" && steps > 0)
    return { range: code.range(from, at + 1), mayBeItem: steps === 1 && code.text(at - 1) === "]" };
  return asTarget(code.range(from, at), steps > 0);
}

/** The first argument of `at::add_out` or `at::relu_`, or the last of `at::add_outf`. */
function asTarget({ code, from, to }: TokenRange, isView: boolean): Write | undefined {
  const open = code.parent(from);
  if (code.text(open) !== "(" || !/^[(,]$/.test(code.text(from - 1)) || !/^[,)]$/.test(code.text(to))) return undefined;
  const name = code.text(open - 1);
  const qualifiers: string[] = [];
  let start = open - 1;
  for (; code.text(start - 1) === "::" && code.isIdentifier(start - 2); start -= 2)
    qualifiers.unshift(code.text(start - 2));
  if (!OF_PYTORCH.test(qualifiers.join("::"))) return undefined;
  const isFirst = from === open + 1 && (name.endsWith("_out") || changesElements(name, isView));
  return isFirst || (name.endsWith("_outf") && code.text(to) === ")") ? { range: code.range(start, to) } : undefined;
}

function changesElements(method: string, isView: boolean): boolean {
  return IN_PLACE.test(method) && !KEEPS_ELEMENTS.test(method) && !(isView && REPLACES_ELEMENTS.test(method));
}
