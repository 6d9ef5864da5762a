// What the text around a statement says about when it runs. Nothing here is evaluated.
import { ensure } from "../../../core/collections";
import type { PythonModule } from "../modules/module";
import { identifiers } from "../parse/names";
import { codeIn } from "../parse/lines";
import { contains, countBefore, ownerOf, ownStatementsOf, type Range, type Statement } from "../parse/outline";

const EXPECTS_ERROR = /[rR]aises|suppress|[eE]xpected_?[fF]ail|xfail/;
/** What stands in such a block is not traced or compiled with its function. */
const LEAVES_TRACE = /init_scope|jit_scope|outside_compilation|eager_mode|disable|set_stance/;
const CHOICE = /\b(if|and|or)\b/;
const EXITS = new Set(["return", "continue", "break"]);
const exitsByFunction = new WeakMap<Statement, Statement[]>();

/** Whether every call of the statement's function gets to this part of it. A `for` is taken to have a first pass. */
export function isSure(statement: Statement, part: Range, module: PythonModule): boolean {
  const owner = ownerOf(statement);
  for (let outer = statement.parent; outer && outer !== owner; outer = outer.parent)
    if (outer.keyword === "with" ? LEAVES_TRACE.test(module.slice(outer.head)) : outer.keyword !== "for") return false;
  const code = codeIn(module.text, statement.head).slice(statement.keyword.length);
  const isChoice = statement.keyword === "elif" || /\b(if|and|or|lambda)\b/.test(code);
  return !isChoice && part.start >= statement.head.start && exitsBefore(statement).length === 0;
}

export function isCaught(statement: Statement, module: PythonModule): boolean {
  if (EXPECTS_ERROR.test(module.slice(statement.head))) return true;
  for (let outer = statement.parent; outer; outer = outer.parent) {
    const isHandled = outer.keyword === "try" && outer.arms?.some(({ keyword }) => keyword === "except");
    const header = { start: outer.start, end: outer.head.end };
    if (isHandled || (outer.keyword === "with" && EXPECTS_ERROR.test(module.slice(header)))) return true;
  }
  return false;
}

export function isFallback(statement: Statement, module: PythonModule): boolean {
  for (let outer = statement.parent; outer; outer = outer.parent) if (outer.keyword === "except") return true;
  return exitsBefore(statement).some((exit) => isCaught(exit, module));
}

export function armsAround({ parent }: Statement): Statement[] {
  return parent ? [...(parent.arms ? [parent] : []), ...armsAround(parent)] : [];
}

/** `isDecided` tells the tests around the statement that make no difference to it. */
export function surroundingsOf(
  statement: Statement,
  part: Range,
  module: PythonModule,
  isDecided: (arm: Statement) => boolean = () => false,
): string[] {
  const headers = new Set<Statement>();
  for (const start of [statement, ...exitsBefore(statement)]) {
    for (let outer = start.parent; outer; outer = outer.parent)
      if (start !== statement || !isDecided(outer))
        for (const arm of outer.arms ?? [outer]) if (arm.start <= outer.start) headers.add(arm);
  }
  const texts = [...headers].map(({ start, head }) => module.slice({ start, end: head.end }));
  const { head } = statement;
  const others = [
    { ...head, end: part.start },
    { ...head, start: part.end },
  ];
  if (contains(head, part) && others.some((range) => CHOICE.test(codeIn(module.text, range))))
    texts.push(`if ${others.map((range) => module.slice(range)).join(" ")}`);
  return [...texts, ...texts.flatMap((text) => (/^(el)?if\b/.test(text) ? flagsIn(text, module) : []))];
}

/** For `if NEW:`, the statement `NEW = torch.__version__ >= "2.4"`, which tells what is tested. */
function flagsIn(test: string, module: PythonModule): string[] {
  const { binders } = module.names(undefined);
  return identifiers(test)
    .flatMap((name) => binders.get(name) ?? [])
    .flatMap(({ keyword, head }) => (keyword === "" ? [module.slice(head)] : []));
}

/** The statements of its function that may keep a call from getting to it without raising. */
function exitsBefore(statement: Statement): Statement[] {
  const owner = ownerOf(statement);
  if (!owner) return [];
  const exits = ensure(exitsByFunction, owner, () =>
    ownStatementsOf(owner).filter(({ keyword }) => EXITS.has(keyword)),
  );
  return exits.slice(0, countBefore(exits, statement.start));
}
