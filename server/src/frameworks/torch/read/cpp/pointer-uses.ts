// `mutable_data_ptr` is also called for tensors that are only read, so what counts is what becomes of the pointer.
import type { Code, TokenRange } from "../../../../syntax/cpp/parse/code";
import { declaredIn } from "../../../../syntax/cpp/names/look-up";
import { itemsIn } from "../../../../syntax/cpp/parse/lists";

/** What is done with a pointer, other than reading through it. */
export type PointerUse = "written" | "unknown" | { readonly callee: readonly string[]; readonly position: number };

const ASSIGNS = /^([-+*/%&|^]?=|\+\+|--)$/;
const FILLS_FIRST_ARGUMENT = /^(\w*[mM]em(set|cpy|move)(Async)?|fill|fill_n|iota)$/;
const ENDS_POINTER_TYPE = /^(\*|auto|const|__restrict_*)$/;
const MOST_VARIABLES = 3;

/** The uses of the pointer that an expression gives, and of the local variables that get it, up to the token `end`. */
export function* usesOfPointer(pointer: TokenRange, end: number, variables = 0): Iterable<PointerUse> {
  const { code, from, to } = withCasts(pointer);
  const [before, after] = [code.text(from - 1), code.text(to)];
  if (after === "[" || before === "*") {
    const next = after === "[" ? code.after(to) : after === "++" ? to + 1 : to;
    if (ASSIGNS.test(code.text(next)) || before === "++" || before === "--") yield "written";
    else if (before === "&") yield "unknown";
  } else if (before === "=" && ENDS_POINTER_TYPE.test(code.text(from - 3)) && variables < MOST_VARIABLES) {
    const block = code.partner(code.parent(from));
    for (const at of code.uses(code.text(from - 2))) {
      if (at < to || /^(\.|->|::)$/.test(code.text(at - 1))) continue;
      const isRebound = code.text(at + 1) === "=" && (code.text(at - 1) !== "*" || code.isIdentifier(at - 2));
      if (at >= Math.min(end, block) || isRebound) break;
      yield* usesOfPointer(code.range(at, at + 1), end, variables + 1);
    }
  } else {
    yield asArgument(code, from) ?? "unknown";
  }
}

/** Undefined where it is not known. A function of the same unit is taken to write unless it takes a pointer to `const`. */
export function isWrite(use: PointerUse, { code, from }: TokenRange): boolean | undefined {
  if (typeof use === "string") return use === "written" || undefined;
  if (FILLS_FIRST_ARGUMENT.test(use.callee.at(-1) ?? "")) return use.position === 0;
  const verdicts = declaredIn(code, use.callee, code.scopeAt(from)).map((declaration) => {
    const type = declaration.kind === "function" ? declaration.signature.parameters[use.position]?.type : undefined;
    const words = code.tokens.slice(type?.from ?? 0, type?.to ?? 0).map(({ text }) => text);
    return words.includes("*") ? !words.slice(0, words.indexOf("*")).includes("const") : undefined;
  });
  return new Set(verdicts).size === 1 ? verdicts[0] : undefined;
}

function withCasts(pointer: TokenRange): TokenRange {
  const { code, from, to } = pointer;
  if (code.text(from - 1) === ")" && code.text(from - 2) === "*")
    return withCasts(code.range(code.partner(from - 1), to));
  const cast = code.partner(to) === from - 1 ? calleeEnd(code, from - 1) : -1;
  return code.text(cast).endsWith("_cast") ? withCasts(code.range(cast, to + 1)) : pointer;
}

function asArgument(code: Code, from: number): PointerUse | undefined {
  const open = code.parent(from);
  const position = code.text(open) === "(" ? itemsIn(code, open)?.findIndex((item) => item.from === from) : undefined;
  if (position === undefined || position < 0) return undefined;
  const callee: string[] = [];
  let at = calleeEnd(code, open);
  for (; code.isIdentifier(at); at -= 2) if (callee.unshift(code.text(at)) && code.text(at - 1) !== "::") break;
  return callee.length > 0 && !/^(\.|->)$/.test(code.text(at - 1)) ? { callee, position } : undefined;
}

/** The `f` of `f<T><<<grid, block>>>(`. */
function calleeEnd(code: Code, open: number): number {
  let at = open - 1;
  for (let depth = 0; (depth > 0 || code.text(at) === ">") && !/^[;{}]?$/.test(code.text(at)); at--) {
    const text = code.text(at);
    if (text === ">") depth++;
    else if (text === "<" || text === "<<") depth -= text.length;
  }
  return at;
}
