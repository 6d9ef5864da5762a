import {
  isKeyword,
  isNamed,
  parseSchema,
  printSchema,
  type SchemaArgument,
  type Schema,
  type SchemaType,
  type TextChange,
} from "../schema";
import { demandedOf, resultsFit, resultsOf, typeFits } from "./compare";
import type { CppKernelParameter, KernelSignature } from "./types";

/** The least change of a schema's text after which the kernel fits. What fits already keeps its marks and default. */
export function schemaChangeFor(
  text: string,
  old: Schema,
  signature: KernelSignature,
): { schema: Schema; change: TextChange } | undefined {
  const args = signature.parameters.map((parameter, index) => argumentFor(parameter, index, old, signature));
  const returns: readonly (SchemaArgument | undefined)[] | undefined = resultsFit(old, signature)
    ? old.returns
    : resultsOf(signature)?.map(({ schema }) => schema && { name: "", type: schema });
  if (!returns || args.includes(undefined) || returns.includes(undefined)) return undefined;
  const shape = {
    arguments: withValidOrder(args.flatMap((each) => each ?? [])),
    returns: returns.flatMap((each) => each ?? []),
  };
  const written = printSchema({ ...old, ...shape }).replace(/\(\$\d+! -> \)/g, "!");
  const schema = parseSchema(written).value;
  return schema && { schema, change: leastChange(text, written) };
}

function argumentFor(
  parameter: CppKernelParameter,
  index: number,
  old: Schema,
  signature: KernelSignature,
): SchemaArgument | undefined {
  const byPosition = old.arguments[index];
  const isTaken = signature.parameters.some(({ name }) => name === byPosition?.name);
  const keepsPositions = old.arguments.length === signature.parameters.length;
  const own = keepsPositions
    ? byPosition
    : (old.arguments.find(({ name }) => name === parameter.name) ?? (isTaken ? undefined : byPosition));
  if (own && typeFits(parameter, demandedOf(signature, own.type))) return { ...own, default: own.writtenDefault };
  const name = own?.name ?? parameter.name ?? `arg${index}`;
  return (
    parameter.schema && {
      name: isKeyword(name) ? `${name}_` : name,
      type: marked(parameter.schema, parameter.text),
      keywordOnly: own?.keywordOnly,
    }
  );
}

function marked(type: SchemaType, cpp: string): SchemaType {
  return isNamed(type, "Tensor") && cpp === "at::Tensor&"
    ? { ...type, alias: { sets: ["$0"], writes: true, setsAfter: [] } }
    : type;
}

/** A required argument can follow one with a default only as a keyword. */
function withValidOrder(args: readonly SchemaArgument[]): SchemaArgument[] {
  let [hasDefault, keywordOnly] = [false, false];
  return args.map((argument) => {
    keywordOnly ||= argument.keywordOnly === true || (hasDefault && argument.default === undefined);
    hasDefault ||= argument.default !== undefined;
    return { ...argument, keywordOnly };
  });
}

/** Leaves the common start and end as they are, whatever their spacing. */
function leastChange(old: string, text: string): TextChange {
  const words = (source: string) => [...source.matchAll(/\w+|\S/g)];
  const [ours, theirs] = [words(old), words(text)];
  const most = Math.min(ours.length, theirs.length);
  let [before, after] = [0, 0];
  while (before < most && ours[before]?.[0] === theirs[before]?.[0]) before++;
  while (before + after < most && ours.at(-1 - after)?.[0] === theirs.at(-1 - after)?.[0]) after++;
  const middle = (all: RegExpExecArray[], source: string) => {
    const [last, next] = [all[before - 1], all[all.length - after]];
    return { start: last ? last.index + last[0].length : 0, end: next?.index ?? source.length };
  };
  const [range, replacement] = [middle(ours, old), middle(theirs, text)];
  const [was, now] = [old.slice(range.start, range.end), text.slice(replacement.start, replacement.end)];
  // The spacing at the start stays too, since it may be where one literal ends and the next begins.
  const lead = /^\s/.test(now) ? was.length - was.trimStart().length : 0;
  return { start: range.start + lead, end: range.end, text: lead > 0 ? now.trimStart() : now };
}
