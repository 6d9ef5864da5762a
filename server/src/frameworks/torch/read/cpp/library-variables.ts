import type { Code, TokenRange } from "../../../../syntax/cpp/parse/code";
import { nameOf, parseExpression, type Expression } from "../../../../syntax/cpp/parse/expression";
import { findOutsideGroups, itemsIn } from "../../../../syntax/cpp/parse/lists";
import { markUnread, registerLibrary, unreadIn, type TargetLibrary } from "../register";
import { lifetimeOf, siteAt } from "./binding";
import { bodyOf, identifierIn, readKey } from "./blocks";
import type { LibraryCalls } from "./library-calls";
import { keyOf, stringOf } from "./values";

export const LIBRARY_MAKERS = ["MAKE_TORCH_LIBRARY", "MAKE_TORCH_LIBRARY_IMPL"];
export const LIBRARY_INIT = "TorchLibraryInit";

/** Reads the libraries that no block makes: variables, and parameters whose caller was not seen. */
export function readLibraryVariables(code: Code, calls: LibraryCalls): void {
  for (const at of LIBRARY_MAKERS.flatMap((macro) => code.uses(macro)).sort((a, b) => a - b)) readMade(code, at, calls);
  const useAt = (at: number) => code.tokens[at]?.expansion?.use;
  const ownBlocks = new Set(
    code.uses(LIBRARY_INIT).flatMap((at) => (readOwnBlock(code, at, calls) && useAt(at)) || []),
  );
  const named = code.uses("Library").filter((at) => {
    const use = useAt(at);
    return code.text(at - 2) === "torch" && !(use && ownBlocks.has(use));
  });
  for (const at of named) readConstructed(code, at, calls);
  for (const at of named) readParameter(code, at, calls);
}

/** `auto m = MAKE_TORCH_LIBRARY_IMPL(namespace, key);` */
function readMade(code: Code, at: number, calls: LibraryCalls): void {
  const [namespace, key] = itemsIn(code, at + 1) ?? [];
  if (!namespace) return;
  const head = code.range(at, code.after(at + 1));
  const { unknown, ...keyed } = key ? readKey(key, false, siteAt(head, calls.sink)) : {};
  const library = { ...keyed, kind: key ? "IMPL" : "DEF", origin: "cpp", namespace: identifierIn(namespace) } as const;
  readVariable(head, code.text(at - 1) === "=" ? at - 2 : undefined, library, unknown, calls);
}

/** `torch::Library m(torch::Library::IMPL, "namespace", key, __FILE__, __LINE__);` */
function readConstructed(code: Code, at: number, calls: LibraryCalls): void {
  const isDeclaration = code.isIdentifier(at + 1);
  const open = isDeclaration ? at + 2 : at + 1 + Number(code.text(at + 1) === ">");
  const [kind, namespace, key] = argumentsAt(code, open);
  const made = libraryOf(kind, namespace, key);
  const variable = isDeclaration ? at + 1 : code.text(at - 3) === "=" ? at - 4 : undefined;
  if (made) readVariable(code.range(at - 2, code.after(open)), variable, made.library, made.unknown, calls);
}

/** A project's own copy of `TORCH_LIBRARY…`: a macro that ends in a `TorchLibraryInit` and the head of its function. */
function readOwnBlock(code: Code, at: number, calls: LibraryCalls): boolean {
  const end = findOutsideGroups(code.range(at, code.tokens.length), ";");
  const [kind, , namespace, key] = argumentsAt(code, code.partner(end - 1));
  const made = libraryOf(kind, namespace, key);
  const open = findOutsideGroups(code.range(end + 1, code.tokens.length), "{", ";");
  const use = code.tokens[at]?.expansion?.use;
  const endsInHead = use && code.text(open) === "{" && code.tokens[open - 1]?.expansion?.use === use;
  if (made?.library.namespace === undefined || !endsInHead) return false;
  const { library, unknown } = made;
  const variable = code.text(open - 2);
  const site = siteAt(code.range(at, open), calls.sink, { library });
  registerLibrary(site, { ...library, namespace: made.library.namespace, variable });
  calls.read({ variable, range: bodyOf(code, open), library, unknown, atLoad: true });
  return true;
}

function argumentsAt(code: Code, open: number): Expression[] {
  return (/^[({]$/.test(code.text(open)) && itemsIn(code, open)?.map((item) => parseExpression(item))) || [];
}

function libraryOf(kindItem?: Expression, name?: Expression, keyItem?: Expression) {
  const kind = kindItem && nameOf(kindItem);
  if ((kind !== "DEF" && kind !== "FRAGMENT" && kind !== "IMPL") || !name || !keyItem) return undefined;
  const [written, key] = [stringOf(name), nameOf(keyItem) === "nullopt" ? "CatchAll" : keyOf(keyItem)];
  const namespace = typeof written === "string" ? undefined : written.value;
  const library = { kind, origin: "cpp", namespace, key: key === "CatchAll" ? undefined : key } as const;
  return {
    library,
    unknown: key === undefined ? "its library's dispatch key is not known without a build" : undefined,
  };
}

function readVariable(
  head: TokenRange,
  name: number | undefined,
  library: TargetLibrary,
  unknown: string | undefined,
  calls: LibraryCalls,
): void {
  const { code } = head;
  const { namespace } = library;
  const lifetime = name === undefined ? undefined : lifetimeOf(code, name, true);
  const site = siteAt(head, calls.sink, { library, lifetime });
  if (name === undefined || namespace === undefined) {
    return markUnread(site, unreadIn(library), namespace, "what is done with this library is not followed");
  }
  const variable = code.text(name);
  registerLibrary(site, { ...library, namespace, variable });
  const end = code.partner(code.parent(name));
  calls.read({ variable, range: code.range(head.to, end < 0 ? code.tokens.length : end), library, unknown, lifetime });
}

/** `void register_ops(torch::Library& m) { … }`. The block that calls it holds back the claims about its namespace. */
function readParameter(code: Code, at: number, calls: LibraryCalls): void {
  let open = code.after(code.parent(at));
  while (/^(const|noexcept|override|mutable|->|void)$/.test(code.text(open))) open++;
  // A macro may put its argument in parentheses: `torch::Library& (m)`.
  const name = at + (code.text(at + 2) === "(" ? 3 : 2);
  const isParameter = code.text(at + 1) === "&" && code.isIdentifier(name) && code.text(code.parent(at)) === "(";
  if (!isParameter || code.text(open) !== "{" || calls.hasFollowed(code, open)) return;
  calls.read({
    variable: code.text(name),
    range: code.range(open + 1, code.partner(open)),
    library: { kind: "FRAGMENT", origin: "cpp", namespace: "_" },
    unknown: "its library is passed in from elsewhere",
  });
}
