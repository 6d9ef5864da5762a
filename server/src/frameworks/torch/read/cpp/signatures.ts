import { uniqueBy } from "../../../../core/collections";
import { spanKey, type Span } from "../../../../core/span";
import { spanOf, textOf, type Code, type TokenRange } from "../../../../syntax/cpp/parse/code";
import type { Declaration } from "../../../../syntax/cpp/parse/declaration";
import { definitionOf, lookUp } from "../../../../syntax/cpp/names/look-up";
import type { Signature as Declared } from "../../../../syntax/cpp/parse/signature";
import { typeText } from "../../../../syntax/cpp/names/type-text";
import { isKnownType, readCppType } from "../../signature/cpp-type";
import type { KernelSignature, WrittenSignature } from "../../signature/types";
import { writesIn } from "./writes";

/** Where a function is declared and, unless it is overloaded or a template, its signature. */
export function lookUpKernel(
  path: readonly string[],
  at: TokenRange,
  wantsSignature: boolean,
): { kernelSpan?: Span; isPrototype?: boolean; signature?: KernelSignature } {
  const declarations = lookUp(path, at);
  const functions = declarations.filter((each) => each.kind === "function");
  const [first] = functions;
  if (!first || functions.length < declarations.length) return {};
  const definition = functions.find((each) => each.signature.body) ?? definitionOf(functions);
  const place = { kernelSpan: spanOf(definition ?? first), isPrototype: definition ? undefined : true };
  if (!wantsSignature || functions.some((each) => each.isTemplate)) return place;
  const signature = signatureOf(functions.map((each) => each.signature));
  return { ...place, signature: signature && withDefinition(signature, functions, definition) };
}

/** The definition has the body, and the parameters' names that count. It may stand in the source file of a header. */
function withDefinition(
  signature: KernelSignature,
  declarations: readonly (Declaration & { kind: "function" })[],
  definition: Declaration | undefined,
): KernelSignature {
  if (signature.defined || definition?.kind !== "function") return signature;
  return signatureOf([...declarations, definition].map((each) => each.signature)) ?? signature;
}

/** Undefined unless all declare one function, with a fixed number of parameters. */
export function signatureOf(declared: readonly Declared[]): KernelSignature | undefined {
  const all = declared.map(typesOf);
  const spellings = new Set(all.map(({ parameters }) => parameters.map(({ text }) => text).join()));
  const [definition, rival] = declared.filter(({ body }) => body);
  const defining = definition && all[declared.indexOf(definition)];
  const types = defining ?? all.find(({ parameters }) => parameters.every(({ name }) => name)) ?? all[0];
  if (!types || spellings.size > 1 || types.parameters.some(({ text }) => UNCOUNTABLE.test(text))) return undefined;
  const written = declared.map(placesOf);
  const editable = written.includes(undefined) ? [] : written.flatMap((each) => each ?? []);
  return {
    ...types,
    declarations: uniqueBy(editable, ({ list }) => spanKey(list)),
    defined: definition !== undefined,
    body: definition?.body && !rival ? spanOf(definition.body) : undefined,
    writes: definition && !rival ? writesIn(definition, types.parameters) : undefined,
  };
}

/** A pack, or a macro whose header is missing and which may stand for several parameters. */
const UNCOUNTABLE = /\.\.\.|^[A-Z][A-Z\d_]+(\(|$)/;

const UNCOMPARED = /^(DispatchKeySet|Dimname|DimnameList)$/;

function typesOf(declared: Declared): Pick<KernelSignature, "parameters" | "takesKeySet" | "result"> {
  const read = (type: TokenRange) => readCppType(resolved(type));
  const parameters = argumentsOf(declared).map(({ type, name }) => ({ ...read(type), name }));
  const takesKeySet = parameters.length < declared.parameters.length || undefined;
  return { parameters, takesKeySet, result: declared.result && read(declared.result) };
}

/** Searching the headers for an alias is costly, and a custom class is not compared whatever its name. */
function resolved(type: TokenRange): string {
  const isClass = textOf(type).includes("intrusive_ptr");
  return typeText(type, (path) => isClass || UNCOMPARED.test(path.at(-1) ?? "") || isPyTorchs(path, type.code));
}

/** A file may mean a type of its own by a bare `Scalar` or `Layout`. */
function isPyTorchs(path: readonly string[], code: Code): boolean {
  const [name = "", more] = path;
  const mayBeOwn = more === undefined && /^(Scalar|Layout|Stream|Device|Dtype|Storage|Generator)$/.test(name);
  const isAlias = (at: number) => code.text(at + 1) === "=" || code.text(at + 1) === ";";
  return isKnownType(path) && !(mayBeOwn && code.uses(name).some((at) => isAlias(at) && code.functionAround(at) < 0));
}

/** The dispatcher passes a kernel the key set, if that is what it asks for first. */
function argumentsOf({ parameters }: Declared): Declared["parameters"] {
  const [first] = parameters;
  return first && /\bDispatchKeySet\b/.test(resolved(first.type)) ? parameters.slice(1) : parameters;
}

function placesOf(declared: Declared): WrittenSignature | undefined {
  const { parameterList, result } = declared;
  if (!parameterList) return undefined;
  const { code, from, to } = parameterList;
  if (code.tokens.slice(from, to).some((token) => token.expansion)) return undefined;
  const types = argumentsOf(declared).map(({ type }) => spanOf(type));
  const close = spanOf(code.range(to - 1, to));
  const last = spanOf(code.range(to - 2, to - 1));
  const list = types[0] ? { ...types[0], end: last.end } : { ...close, end: close.start };
  // With no argument of its own to replace, a list of `void` or of the key set alone cannot simply be added to.
  if (types.length === 0 && to - from > 2) return undefined;
  return { list, types, result: result && !code.tokens[result.from]?.expansion ? spanOf(result) : undefined };
}
