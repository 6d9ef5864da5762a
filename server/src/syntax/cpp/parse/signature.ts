import type { Code, TokenRange } from "./code";
import { findOutsideGroups, itemsIn } from "./lists";

export interface Parameter {
  /** Without the name and the default. */
  readonly type: TokenRange;
  readonly name: string | undefined;
}

export interface Signature {
  readonly parameters: readonly Parameter[];
  /** The parentheses and what is between them. Undefined for a lambda that has none. */
  readonly parameterList: TokenRange | undefined;
  /** Without `static`, attributes and export macros. Undefined where it is deduced. */
  readonly result: TokenRange | undefined;
  /** The braces and what is between them, which may have been left out. */
  readonly body: TokenRange | undefined;
}

const TYPE_KEYWORDS = /^(int|long|short|char|float|double|bool|signed|unsigned|const|auto|void)$/;
const QUALIFIERS = /^(const|volatile|struct|class|typename|::)$/;
const SPECIFIERS = /^(static|inline|extern|constexpr|virtual|friend|typedef|"C"|__\w+__|__inline|__forceinline)$/;
const EXPORT_MACRO = /^[A-Z][A-Z\d]*_[A-Z\d_]+$/;

/** Reads what follows a function's name or a lambda's captures at `at`. `leading` is the type before the name. */
export function readSignature(code: Code, at: number, leading: TokenRange | undefined): Signature {
  const items = code.text(at) === "(" ? itemsIn(code, at) : undefined;
  const parameterList = items && code.range(at, code.after(at));
  const tail = code.range(parameterList?.to ?? at, code.tokens.length);
  const end = findOutsideGroups(tail, "{", ";", "=", ")", ",", "}");
  const arrow = findOutsideGroups(code.range(tail.from, end), "->");
  const deduced = !leading || leading.from === leading.to || code.text(leading.from) === "auto";
  const isVoid = items?.length === 1 && parameterList?.to === at + 3 && code.text(at + 1) === "void";
  return {
    parameters: isVoid ? [] : (items ?? []).map(readParameter),
    parameterList,
    result: arrow < end ? code.range(arrow + 1, end) : deduced ? undefined : leading,
    body: code.text(end) === "{" && code.partner(end) > end ? code.range(end, code.after(end)) : undefined,
  };
}

function readParameter(item: TokenRange): Parameter {
  const { code } = item;
  const { from } = withoutSpecifiers(item);
  let to = findOutsideGroups(code.range(from, item.to), "=", "__attribute__");
  if (code.text(to - 1) === "]" && code.text(to - 2) === "]") to = code.partner(to - 1);
  let first = from;
  while (first < to && QUALIFIERS.test(code.text(first))) first++;
  const last = to - 1;
  const named =
    last > first && code.isIdentifier(last) && code.text(last - 1) !== "::" && !TYPE_KEYWORDS.test(code.text(last));
  return { type: code.range(from, named ? last : to), name: named ? code.text(last) : undefined };
}

/** A declaration's type without what precedes it: specifiers, attributes, and macros whose headers are missing. */
export function withoutSpecifiers({ code, from, to }: TokenRange): TokenRange {
  let at = from;
  while (at < to) {
    const text = code.text(at);
    if (text === "[") at = code.after(at);
    else if (code.text(at + 1) === "(" && at + 1 < to && text !== "decltype") at = code.after(at + 1);
    else if (SPECIFIERS.test(text) || (EXPORT_MACRO.test(text) && at + 1 < to && code.isIdentifier(at + 1))) at++;
    else break;
  }
  return code.range(Math.min(at, to), to);
}
