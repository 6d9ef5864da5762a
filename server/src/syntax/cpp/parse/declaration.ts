import type { Code, TokenRange } from "./code";
import { afterGroup, closingAngle, findOutsideGroups } from "./lists";
import { readSignature, withoutSpecifiers, type Signature } from "./signature";

/** Its range is the declared name. */
export type Declaration = TokenRange & {
  /** The namespaces and classes that it is a member of, outermost first. */
  readonly scope: readonly string[];
  readonly isMember: boolean;
  readonly isTemplate: boolean;
} & (
    | { readonly kind: "alias"; readonly type: TokenRange }
    /** `using a::name;` */
    | { readonly kind: "import"; readonly path: readonly string[] }
    | {
        readonly kind: "variable";
        readonly type: TokenRange;
        /** After `=`, or with its own braces or parentheses. */
        readonly initializer: TokenRange | undefined;
      }
    | { readonly kind: "function"; readonly signature: Signature }
  );

export const NOT_A_TYPE =
  /^(return|else|new|throw|case|goto|delete|do|namespace|class|struct|union|enum|operator|co_return)$/;
export const FOLLOWS_NAME = new Set("=;({[");
const LONGEST_HEAD = 300;

/** The declaration whose name is the identifier at `index`, if it is one's. */
export function declarationAt(code: Code, index: number): Declaration | undefined {
  const parent = code.parent(index);
  const kind = code.block(parent)?.kind;
  if (parent >= 0 && (!kind || kind === "initializer")) return undefined;

  let nameStart = index;
  const qualifiers: string[] = [];
  while (code.text(nameStart - 1) === "::") {
    const qualifier = beforeTemplateArguments(code, nameStart - 2);
    if (!code.isIdentifier(qualifier) || code.text(qualifier) === "using") break;
    qualifiers.unshift(code.text(qualifier));
    nameStart = qualifier;
  }
  const [before, next] = [code.text(nameStart - 1), code.text(index + 1)];
  const followsType = code.isIdentifier(nameStart - 1) ? !NOT_A_TYPE.test(before) : /^(?:[>*&]|::)$/.test(before);
  if (!followsType || !FOLLOWS_NAME.has(next)) return undefined;

  const start = statementStart(code, nameStart);
  let from = start;
  for (let at = start; at < nameStart; at = afterGroup(code, at, nameStart)) {
    if (code.text(at) === "template") from = closingAngle(code, at + 1, nameStart) + 1 || nameStart;
    else if (/^(?:=|\.|->|<<|return)$/.test(code.text(at))) return undefined;
  }
  const type = withoutSpecifiers(code.range(from, nameStart));
  const base = {
    ...code.range(index, index + 1),
    scope: [...code.scopeAt(index), ...qualifiers],
    isMember: kind === "class",
    isTemplate: from > start,
  };
  const rest = (at: number) => code.range(at, findOutsideGroups(code.range(at, code.tokens.length), ";", ",", "}"));

  if (code.text(type.from) === "using") {
    if (next === "=") return { ...base, kind: "alias", type: rest(index + 2) };
    return { ...base, scope: code.scopeAt(index), kind: "import", path: [...qualifiers, code.text(index)] };
  }
  if (before === "::") return undefined;
  if (code.text(type.from - 1) === "typedef") return next === ";" ? { ...base, kind: "alias", type } : undefined;
  const takesValue = code.tokens[index + 2]?.kind === "string" || /^(?:\d|\{)/.test(code.text(index + 2));
  if (next === "(" && !takesValue && code.functionAround(index) < 0) {
    return { ...base, kind: "function", signature: readSignature(code, index + 1, type) };
  }
  let at = index + 1;
  while (code.text(at) === "[") at = code.after(at);
  const initializer = code.text(at) === "=" ? rest(at + 1) : code.text(at) === ";" ? undefined : rest(at);
  return { ...base, kind: "variable", type, initializer };
}

/** The `Op` of an `Op<T, N>` that ends at `last`, where the arguments are plain names. Else `last`. */
function beforeTemplateArguments(code: Code, last: number): number {
  if (code.text(last) !== ">") return last;
  let at = last - 1;
  while (code.isIdentifier(at) || code.text(at) === ",") at--;
  return code.text(at) === "<" && isTemplateDefinition(code, at) ? at - 1 : last;
}

function isTemplateDefinition(code: Code, index: number): boolean {
  const start = statementStart(code, index);
  return code.text(start) === "template" && code.text(start + 2) !== ">";
}

function statementStart(code: Code, index: number): number {
  let at = index;
  while (at > 0 && index - at < LONGEST_HEAD && !/^[;{}:]$/.test(code.text(at - 1))) {
    const partner = code.partner(at - 1);
    at = partner >= 0 && partner < at ? partner : at - 1;
  }
  return at;
}
