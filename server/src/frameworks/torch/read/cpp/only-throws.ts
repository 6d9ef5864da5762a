import type { TokenRange } from "../../../../syntax/cpp/parse/code";
import type { Expression } from "../../../../syntax/cpp/parse/expression";
import { sureStatements } from "../../../../syntax/cpp/parse/sure-path";
import { bodyReader, placeOfBody } from "../../../../syntax/cpp/parse/written-code";
import { definitionOf, lookUp } from "../../../../syntax/cpp/names/look-up";

/** Macros that check, warn, log or count, and so hide no `return`. */
const NEVER_RETURNS = /^(TORCH|AT|C10)_(?!.*DISPATCH)|CHECK|ASSERT|WARN|LOG|COUNTER/;
const CHECK = /^\w*(CHECK|ASSERT)(_(NOT_IMPLEMENTED|VALUE|TYPE|INDEX))?$/;
const THROW = /^(throw|AT_ERROR|C10_THROW_ERROR)$/;

/** Whether every call of the named function ends in an exception, as with `TORCH_CHECK(false, …)` outside any branch. */
export function onlyThrows(name: Expression | undefined): boolean {
  const definition = name?.kind === "name" ? definitionOf(lookUp(name.path, name)) : undefined;
  const body = definition?.kind === "function" ? definition.signature.body : undefined;
  const place = body && placeOfBody(body);
  return place !== undefined && body !== undefined && readThrows(place, [], body.code.unit) === true;
}

const readThrows = bodyReader(
  (text) => text.length,
  (body) => [...sureStatements(body, (macro) => NEVER_RETURNS.test(macro))].some(throws),
);

function throws({ code, from }: TokenRange): boolean {
  const isFalse = /^(false|0)$/.test(code.text(from + 2)) && /^[,)]$/.test(code.text(from + 3));
  return THROW.test(code.text(from)) || (CHECK.test(code.text(from)) && isFalse);
}
