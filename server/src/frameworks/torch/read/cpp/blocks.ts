import type { Fix } from "../../../../core/edit";
import type { FactSink } from "../../../../core/fact";
import { computed, verbatim } from "../../../../core/text/source-string";
import { spanOf, textOf, type Code, type TokenRange } from "../../../../syntax/cpp/parse/code";
import { isWrittenInUnit } from "../../../../syntax/cpp/macro-calls";
import { itemsIn } from "../../../../syntax/cpp/parse/lists";
import { UNRESOLVED_NAMESPACE, type CppBlock, type Library } from "../../model/facts";
import { PYTHON_KEYS } from "../../model/keys";
import { noteFeature } from "../features";
import { markUnread, refuse, registerLibrary, unreadIn, type Site } from "../register";
import { ownSpan, siteAt, type LibraryVariable } from "./binding";
import type { LibraryCalls } from "./library-calls";
import { enumeratorKey } from "./values";

export const BLOCK_MACROS = ["", "STABLE_"].flatMap((abi) =>
  ["", "_FRAGMENT", "_IMPL"].map((kind) => `${abi}TORCH_LIBRARY${kind}`),
);

/** Many projects share these wrappers, which let a macro name the namespace, and take them from another's headers. */
export const EXPANDING_MACROS = BLOCK_MACROS.map(
  (macro) => `#define ${macro}_EXPAND(...) ${macro}(__VA_ARGS__)\n`,
).join("");

/** Reads each `TORCH_LIBRARY…(namespace, [key,] m) { … }`, in the order that they run. */
export function readBlocks(code: Code, calls: LibraryCalls): void {
  for (const at of BLOCK_MACROS.flatMap((macro) => code.uses(macro)).sort((a, b) => a - b)) {
    const items = code.text(at + 1) === "(" ? itemsIn(code, at + 1) : undefined;
    const open = code.after(at + 1);
    if (items && code.text(open) === "{") readBlock(code.range(at, open), items, calls);
  }
}

/** A block whose head is a macro of the project's, such as `MY_TORCH_LIBRARY`, from a header that was not found. */
export function markUnknownBlocks(code: Code, sink: FactSink): void {
  for (const at of code.calls((name) => name.includes("TORCH_LIBRARY") && !BLOCK_MACROS.includes(name))) {
    const macro = code.text(at);
    const open = code.after(at + 1);
    if (code.text(open) !== "{" || !isWrittenInUnit(code, at, /TORCH_LIBRARY/)) continue;
    // `void MY_TORCH_LIBRARY_init_1(torch::Library& m) {` is what such a macro expands to, and no macro itself.
    if (/\bLibrary ?&/.test(textOf(code.range(at + 1, open)))) continue;
    const site = siteAt(code.range(at, open), sink);
    const reason = `the macro \`${macro}\` is not defined in any header that was found`;
    markUnread(site, macro.includes("IMPL") ? "kernel" : "both", identifierIn(itemsIn(code, at + 1)?.[0]), reason);
  }
}

function readBlock(head: TokenRange, items: readonly TokenRange[], calls: LibraryCalls): void {
  const { code, from, to: open } = head;
  const macro = code.text(from);
  const kind = macro.endsWith("_IMPL") ? "IMPL" : macro.endsWith("_FRAGMENT") ? "FRAGMENT" : "DEF";
  const stable = macro.startsWith("STABLE_");
  const [namespace, variable] = [identifierIn(items[0]), identifierIn(items.at(-1))];
  if (variable === undefined || items.length !== (kind === "IMPL" ? 3 : 2)) return;

  const site = siteAt(head, calls.sink, { library: { kind, origin: "cpp", namespace } });
  const { key, unknown } = kind === "IMPL" ? readKey(items[1], stable, site) : {};
  const library = { kind, origin: "cpp", namespace, key } as const;
  const unresolved = UNRESOLVED_NAMESPACE.exec(namespace ?? "")?.[0].replace(/_$/, "");
  if (namespace === undefined || site.flow?.template) {
    markUnread(site, unreadIn(library), { namespace, key }, "the build fills in this template");
  } else if (unresolved) {
    // Its calls are still read, under the macro's name, so no namespace is the poorer for it.
    markUnread(site, "kernel", "_", `the build supplies this block's namespace; give it with -D ${unresolved}=NAME`);
  }

  const block = namespace === undefined ? undefined : placeBlock(head, items, { namespace, key, variable, stable });
  if (namespace !== undefined) {
    registerLibrary(site, { ...library, namespace, variable, block, asFragment: asFragment(kind, head, block) });
  }
  const binding: LibraryVariable = { variable, range: bodyOf(code, open), library, unknown, stable, block };
  calls.read(binding);
}

/** A block that is still being typed ends where the next one starts. */
export function bodyOf(code: Code, open: number): TokenRange {
  const end = code.partner(open) > open ? code.partner(open) : code.tokens.length;
  let to = open + 1;
  while (to < end && !BLOCK_MACROS.includes(code.text(to))) to++;
  return code.range(open + 1, to);
}

export function identifierIn(item: TokenRange | undefined): string | undefined {
  const text = item && item.to === item.from + 1 ? item.code.text(item.from) : "";
  return /^[A-Za-z_]\w*$/.test(text) ? text : undefined;
}

/** A stable block's key is parsed from a string, as Python's are. */
export function readKey(item: TokenRange | undefined, stable: boolean, site: Site): { key?: string; unknown?: string } {
  const name = identifierIn(item);
  const key =
    name === undefined ? undefined : stable ? (PYTHON_KEYS.has(name) ? name : undefined) : enumeratorKey(name);
  if (key !== undefined && stable) noteFeature(site, "pythonKeys", key);
  if (key !== undefined) return key === "CatchAll" ? {} : { key };
  const mayBeMacro = name === undefined || /^[A-Z\d_]{6,}$|_/.test(name);
  if (item && name !== undefined && !mayBeMacro) {
    const span = item.code.tokens[item.from]?.expansion ? undefined : spanOf(item);
    refuse(site, { kind: "unknown-dispatch-key", written: span ? verbatim(name, span) : computed(name, site.span) });
  }
  return { unknown: `\`${item ? textOf(item) : ""}\` is not a known dispatch key` };
}

type Head = Pick<CppBlock, "namespace" | "key" | "variable" | "stable">;

function placeBlock(range: TokenRange, items: readonly TokenRange[], head: Head): CppBlock | undefined {
  const { code, to: open } = range;
  const [span, close] = [ownSpan(range), code.partner(open)];
  if (!span || close < open || code.tokens[open]?.expansion || code.tokens[close]?.expansion) return undefined;
  const written = /\(([^]*)\)$/.exec(code.unit.textOf(span.file)?.slice(span.start, span.end) ?? "")?.[1]?.split(",");
  const passesItemsOn = written?.length === items.length && written.at(-1)?.trim() === head.variable;
  const namespace = (passesItemsOn && /^\s*(\w+)\s*$/.exec(written[0] ?? "")?.[1]) || head.namespace;
  const keySpan = items.length === 3 && items[1] ? ownSpan(items[1]) : undefined;
  return { ...head, namespace, keySpan, head: span, body: spanOf(code.range(open, close + 1)) };
}

function asFragment(kind: Library["kind"], { code, from }: TokenRange, block: CppBlock | undefined): Fix | undefined {
  if (kind !== "DEF" || !block) return undefined;
  const macro = `${code.text(from)}_FRAGMENT`;
  const name = ownSpan(code.range(from, from + 1));
  const edit = name
    ? { span: name, text: macro }
    : { span: block.head, text: `${macro}(${block.namespace}, ${block.variable})` };
  return { title: `Change to ${macro}`, edits: [edit] };
}
