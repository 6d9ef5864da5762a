import type { Call } from "../../../../../syntax/python/reader";
import type { AliasingTag } from "../../../model/facts";
import { aliasOf, isMutated, isNamed, type Schema, type SchemaArgument } from "../../../schema";
import { refuseCall } from "../refused-calls";

/** Of a definition's `tags=`, the one that says how its results alias its arguments. */
export function aliasingTagOf(call: Call): AliasingTag | undefined {
  const tags = call.argument(undefined, "tags")?.value;
  if (!tags || tags.kind === "none") return undefined;
  const names = (tags.kind === "sequence" ? tags.items : [tags]).map((tag) =>
    tag.kind === "reference" ? /^torch\.(?:_C\.)?Tag\.(\w+)$/.exec(tag.name)?.[1] : undefined,
  );
  if (names.includes(undefined) || (tags.kind === "sequence" && tags.open)) return "unknown";
  return (["inplace", "out"] as const).find((tag) => names.includes(tag));
}

/** The schema that `infer_schema` gives under a tag: its results are the arguments that it writes to. */
export function withAliasedResults(schema: Schema, tag: AliasingTag | undefined): Schema {
  const written = tag === "inplace" || tag === "out" ? schema.arguments.filter(isMutated) : [];
  const returns = schema.returns.map((result, at) => {
    const type = written[at]?.type;
    return type && isNamed(result.type, "Tensor") && isNamed(type, "Tensor") ? { ...result, type } : result;
  });
  return { ...schema, returns };
}

export function refuseTag(call: Call, tag: AliasingTag | undefined, schema: Schema | undefined): void {
  const demand =
    schema && (tag === "inplace" ? unmetByInPlace(schema) : tag === "out" ? unmetByOut(schema) : undefined);
  if (demand)
    refuseCall(call, call.keywords.get("tags")?.span ?? call.span, `An op with torch.Tag.${tag} must ${demand}`);
}

function unmetByInPlace({ arguments: [first, ...rest], returns }: Schema): string | undefined {
  if (!first || first.keywordOnly || !isMutatedTensor(first) || rest.some(isMutated))
    return "write to its first argument, a Tensor, and to no other";
  return returnsExactly([first], returns) ? undefined : "return its first argument, as in -> Tensor(a!)";
}

function unmetByOut(schema: Schema): string | undefined {
  const written = schema.arguments.filter(isMutated);
  if (written.length === 0 || !written.every((each) => each.keywordOnly && isMutatedTensor(each)))
    return "write to keyword-only Tensors, and to nothing else";
  return returnsExactly(written, schema.returns) ? undefined : "return each argument that it writes to, in order";
}

function isMutatedTensor(argument: SchemaArgument): boolean {
  return isMutated(argument) && isNamed(argument.type, "Tensor");
}

function returnsExactly(written: readonly SchemaArgument[], returns: readonly SchemaArgument[]): boolean {
  const marks = (list: readonly SchemaArgument[]) =>
    list.map((each) => isMutatedTensor(each) && aliasOf(each.type)?.sets.join("|")).join();
  return returns.length === written.length && marks(returns) === marks(written);
}
