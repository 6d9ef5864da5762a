import type { Code } from "./code";
import { parseOperand } from "./expression";
import { findOutsideGroups, splitAtCommas } from "./lists";
import { placeOfBody, type BodyPlace } from "./written-code";

export interface ClassDefinition {
  readonly name: string;
  /** The namespaces and classes that it is a member of, outermost first. */
  readonly scope: readonly string[];
  /** The index of its opening brace. */
  readonly open: number;
  readonly isSpecialization: boolean;
  /** The name of its base, where it has just one and that is no template parameter. */
  readonly base: readonly string[] | undefined;
}

/** A method that is declared or defined, in its class or outside. */
export interface Method {
  /** Its class's scope and name, as far as they are written. */
  readonly owner: readonly string[];
  /** The opening brace of the class that it stands in, or -1. */
  readonly within: number;
  /** Undefined for a mere declaration. */
  readonly body: BodyPlace | undefined;
}

/** The class that a brace opens. */
export function classAt(code: Code, open: number): ClassDefinition {
  const name = code.block(open)?.names[0] ?? "";
  let keyword = open;
  while (keyword > 0 && !/^(class|struct|union|enum)$/.test(code.text(keyword))) keyword--;
  const colon = findOutsideGroups(code.range(keyword, open), ":");
  const [first, another] = splitAtCommas(code.range(colon + 1, open));
  let from = first?.from ?? open;
  while (/^(public|protected|private|virtual)$/.test(code.text(from))) from++;
  const named = first && !another ? parseOperand(code, from, open) : undefined;
  const base = named?.kind === "name" && !isTemplateParameter(code, keyword, named.path[0]) ? named.path : undefined;
  const isSpecialization = code.tokens.slice(keyword, colon).some(({ text }) => text === "<");
  return { name, scope: code.scopeAt(open), open, isSpecialization, base };
}

/** The method whose name is at `index`, outside any function. */
export function methodAt(code: Code, index: number): Method {
  const qualifiers: string[] = [];
  for (let at = index; code.text(at - 1) === "::";) {
    at = beforeAngles(code, at - 2);
    if (!code.isIdentifier(at) || code.text(at) === "void") break;
    qualifiers.unshift(code.text(at));
  }
  let open = code.after(index + 1);
  while (!/^[;}]?$/.test(code.text(open)) && code.block(open)?.kind !== "function") open = code.after(open);
  const parent = code.parent(index);
  return {
    owner: [...code.scopeAt(index), ...qualifiers],
    within: code.block(parent)?.kind === "class" ? parent : -1,
    body: code.text(open) === "{" ? placeOfBody(code.range(open, code.after(open))) : undefined,
  };
}

function isTemplateParameter(code: Code, keyword: number, name: string | undefined): boolean {
  if (code.text(keyword - 1) !== ">") return false;
  return code.tokens.slice(beforeAngles(code, keyword - 1), keyword).some(({ text }) => text === name);
}

/** The `Op` of an `Op<…>` that ends at `last`. Else `last`. */
function beforeAngles(code: Code, last: number): number {
  let at = last;
  for (let depth = Number(code.text(at) === ">"); depth > 0 && !/^[;{}]?$/.test(code.text(--at));) {
    if (code.text(at) === ">") depth++;
    else if (code.text(at) === "<" && --depth === 0) return at - 1;
  }
  return last;
}
