import { ensure } from "../../../core/collections";
import type { FactSink, Unscoped } from "../../../core/fact";
import { editableSpan, type SourceString } from "../../../core/text/source-string";
import { removalOf, spanOf, textOf, type Code, type TokenRange } from "../../../syntax/cpp/parse/code";
import {
  nameOf,
  parseFirstItem,
  unchain,
  type Expression,
  type MethodCall,
} from "../../../syntax/cpp/parse/expression";
import { callSpanOf, listUnread, startsOf } from "../../../syntax/cpp/macro-calls";
import { spellingOf, type Expansion } from "../../../syntax/cpp/lex/token";
import { unreadKey, type ArgumentName, type MacroRegistration } from "../model/facts";
import { stringOf, Unreadable } from "./values";

/** A use of the kind `MACRO(Name("Op").Calls(…), Class)`. */
export interface BuilderMacroCall extends TokenRange {
  readonly name: Expression | undefined;
  readonly calls: readonly MethodCall[];
  /** The first argument. */
  readonly chain: TokenRange;
  readonly className: string;
}

/** The uses of macros that take a builder and a class. One at a time, since a file may have hundreds. */
export function* builderMacroCallsOf(code: Code, macros: readonly string[]): Iterable<BuilderMacroCall> {
  for (const from of startsOf(code, macros)) {
    const close = code.text(from + 1) === "(" ? code.partner(from + 1) : -1;
    if (close < 0) continue;
    const builder = parseFirstItem(code, from + 1);
    const { head, calls } = builder ? unchain(builder) : { head: undefined, calls: [] };
    const name = head?.kind === "call" && nameOf(head) === "Name" ? head.args[0] : builder;
    const className = builder ? textOf(code.range(builder.to + 1, close)) : "";
    yield { code, from, to: close + 1, name, calls, chain: builder ?? code.range(from, from + 1), className };
  }
}

/** Runs `read`. If that throws `Unreadable`, lists the registration as unread, under its op where that is known. */
export function readOrList(
  site: TokenRange,
  what: Parameters<typeof unreadKey>[0],
  sink: FactSink,
  nameArgument: Expression | undefined,
  read: (name: SourceString) => void,
): void {
  let name: SourceString | undefined;
  try {
    name = stringOf(nameArgument);
    read(name);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    listUnread(site, unreadKey(what, name?.value), error.message, sink);
  }
}

/** What every registration has. `chain` is the builder calls, after which one more can be written. */
export function registrationOf(site: TokenRange, name: SourceString, chain: TokenRange): Unscoped<MacroRegistration> {
  const token = site.code.tokens[site.from];
  const last = site.code.tokens[chain.to - 1];
  const end = last && spellingOf(last);
  const statement = statementOf(site);
  return {
    op: name.value,
    span: spanOf(site),
    nameSpan: editableSpan(name),
    via: token?.expansion && viaOf(token.expansion),
    statement,
    removal: statement?.registrations === 1 ? statement.span : undefined,
    chainEnd: end && { file: end.file, start: end.end, end: end.end },
  };
}

const ELEMENTWISE = /^REGISTER\d?$/;

/** The macros down to this one. That one type family is made of others is of no interest to whoever wrote its name. */
function viaOf({ macro, parent }: Expansion): string[] {
  const path = parent ? viaOf(parent) : [];
  if (!parent || !isOfOneFamily(macro, parent.macro)) path.push(macro);
  return path;
}

function isOfOneFamily(a: string, b: string): boolean {
  return a.startsWith("TF_CALL_") ? b.startsWith("TF_CALL_") : ELEMENTWISE.test(a) && ELEMENTWISE.test(b);
}

const statementsByUse = () => new Map<Expansion["use"], MacroRegistration["statement"]>();

function statementOf(site: TokenRange): MacroRegistration["statement"] {
  const { code } = site;
  const use = code.tokens[site.from]?.expansion?.use;
  if (!use) {
    const span = removalOf(site);
    return span && { span, registrations: 1 };
  }
  const isInUse = (index: number) => code.tokens[index]?.expansion?.use === use;
  return ensure(code.derived(statementsByUse), use, () => statementOfUse(site, isInUse));
}

/** Undefined where the macro use also makes other code, which deleting it would take along. */
function statementOfUse(
  { code, from: start }: TokenRange,
  isInUse: (index: number) => boolean,
): MacroRegistration["statement"] {
  let from = start;
  while (isInUse(from - 1)) from--;
  let [to, registrations] = [from, 0];
  while (isInUse(to)) {
    if (code.text(to) === ";") {
      to++;
      continue;
    }
    if (!code.unit.isTrigger(code.text(to))) return undefined;
    registrations++;
    to = code.after(to + 1);
    while (code.text(to) === ".") to = code.after(to + 2);
  }
  const span = removalOf(code.range(from, to));
  return span && { span, registrations };
}

export function argumentOf(call: MethodCall): ArgumentName {
  const name = stringOf(call.args[0]);
  return { name: name.value, nameSpan: editableSpan(name), callSpan: callSpanOf(call) };
}

export function refuseMethod({ name }: MethodCall): never {
  throw new Unreadable(`\`${name}\` is neither a builder's method nor a macro that was found`);
}
