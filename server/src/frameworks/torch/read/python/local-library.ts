import { spanKey } from "../../../../core/span";
import { codeIn } from "../../../../syntax/python/parse/lines";
import type { Call } from "../../../../syntax/python/reader";
import type { Native } from "../../../../syntax/python/values/values";
import { localLibraries } from "./facts";

const TAKES_LIBRARY = /\b(define|impl|impl_abstract|register_(fake|kernel|autograd|vmap|autocast|torch_dispatch))\(/;
const REGISTERS = /^(\w+\.)*library\.\w+\(|^register_(fake|kernel|autograd|vmap|autocast)\(/;
const REGISTERING_METHOD = /^[\s\\]*\.(define|impl|fallback|_register_fake)\(/;
const METHOD_REACH = 120;
const HARMLESS = /^(@|def\b|class\b|print\(|warnings\.warn\(|_?log\w*\.\w+\()/i;

/** A `Library` that only a local variable holds ends with its function. That is a fault unless the function used it. */
export function noteIfLocal(call: Call, library: Native): void {
  const holder = call.holder();
  if (!holder?.local || !/^\w+$/.test(holder.name)) return;
  const { name, statement, local } = holder;
  const later = local.later.map(({ span, nested }) => {
    const text = call.text(span);
    return { code: codeIn(text, { start: 0, end: text.length }), nested };
  });

  const mention = new RegExp(`(?<![\\w.])${name}\\b(?!=)`);
  const uses = later.filter(({ code }) => mention.test(code));
  const last = uses.at(-1);
  if (!last || uses.some(({ code, nested }) => nested || mention.test(withoutRegistrations(code, name)))) return;

  if (local.isCalled) call.retire(library);

  const mayUseOps = ({ code }: { code: string }) =>
    !HARMLESS.test(code) && !REGISTERS.test(code) && /[(@]|\b(yield|await|ops)\b/.test(code);
  const own = later.filter((each) => !each.nested || each === last);
  const isUsedBetween = own.some((each) => !uses.includes(each) && /\bops\.[\w.]+\(|\byield\b/.test(each.code));
  if (isUsedBetween || own.slice(own.indexOf(last) + 1).some(mayUseOps)) return;

  call.add(localLibraries, spanKey(statement), {
    span: statement,
    variable: name,
    topLevel: call.topLevelStart(),
    movable: local.movable,
  });
}

/** `Library(…).impl(…)` leaves nothing that holds the library. */
export function noteIfTemporary(call: Call, library: Native): void {
  const { span } = call;
  if (!REGISTERING_METHOD.test(call.text({ ...span, start: span.end, end: span.end + METHOD_REACH }))) return;
  call.retire(library);
  const topLevel = call.topLevelStart();
  call.add(localLibraries, spanKey(span), { span, topLevel, movable: topLevel === span.start });
}

/** A global that is given another library lets go of this one, unless something else may have got hold of it. */
export function noteIfReplaced(call: Call, library: Native): void {
  const holder = call.holder();
  if (!holder || holder.local || !/^\w+$/.test(holder.name) || call.topLevelStart() !== holder.statement.start) return;
  const { name, statement } = holder;
  const rest = call.text({ ...statement, start: statement.end, end: Infinity });
  const next = rest.search(new RegExp(String.raw`^${name}\s*=\s*[\w.]*Library\(`, "m"));
  if (next < 0) return;
  const between = withoutRegistrations(codeIn(rest, { start: 0, end: next }), name);
  if (!new RegExp(String.raw`\b${name}\b`).test(between)) call.retire(library);
}

function withoutRegistrations(code: string, name: string): string {
  const rest = code.replace(new RegExp(`\\b${name}\\.(define|impl|fallback|_register_fake)\\(`, "g"), "(");
  const asArgument = new RegExp(`\\b(impl|define)\\(\\s*${name}\\s*,|\\blib\\s*=\\s*${name}\\s*[,)]`, "g");
  return TAKES_LIBRARY.test(rest) ? rest.replace(asArgument, "") : rest;
}
