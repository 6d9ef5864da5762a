import { nearest } from "../../../core/text/nearest";
import type { ArgDef, OpDef } from "../model/op-def";
import { parseArg, resolveArg } from "./arg";
import { checkDefault, parseAttr, type ParsedAttr } from "./attr";
import { SpecError, refuseWord, type SpecWord } from "./scanner";

/** One call in a `REGISTER_OP` chain. */
export interface BuilderCall {
  readonly method: string;
  /** Its string argument. Absent where it has none, or that could not be evaluated. */
  readonly text?: string;
  /** The first argument of `Deprecated`. */
  readonly version?: number;
}

export interface BuiltOpDef {
  /** Without the specs that were refused or unread. */
  readonly opDef: OpDef;
  /** For each attr of `opDef`, the index of its call. */
  readonly attrCalls: readonly number[];
  readonly refusals: readonly { readonly call: number; readonly refusal: SpecError }[];
}

type OpDefFlag = Extract<keyof OpDef, `is${string}` | `allows${string}`>;

export const SPEC_METHODS = ["Attr", "Input", "Output"];

const FLAGS = new Map<string, OpDefFlag>([
  ["SetIsStateful", "isStateful"],
  ["SetDoNotOptimize", "isStateful"],
  ["SetIsCommutative", "isCommutative"],
  ["SetIsAggregate", "isAggregate"],
  ["SetAllowsUninitializedInput", "allowsUninitializedInput"],
  ["SetIsDistributedCommunication", "isDistributedCommunication"],
]);

const ONCE_ONLY = ["Doc", "Deprecated", "SetShapeFn"];

/** Does what TensorFlow's `OpDefBuilder` and `ValidateOpDef` do, but goes on after a fault. */
export function buildOpDef(name: string, calls: readonly BuilderCall[]): BuiltOpDef {
  const refusals: BuiltOpDef["refusals"][number][] = [];
  const attempt = (call: number, step: () => void): void => {
    try {
      step();
    } catch (error) {
      if (!(error instanceof SpecError)) throw error;
      refusals.push({ call, refusal: error });
    }
  };
  const eachSpec = <T>(method: string, step: (text: string, call: number) => T): T[] => {
    const results: T[] = [];
    calls.forEach(({ method: its, text }, call) => {
      if (its === method && text !== undefined) attempt(call, () => results.push(step(text, call)));
    });
    return results;
  };

  const names = new Set<string>();
  const claim = (word: SpecWord) => {
    if (names.has(word.text))
      throw new SpecError(`The op already has an attr, input or output named ${word.text}.`, word);
    names.add(word.text);
  };

  const parsed = eachSpec("Attr", (text, call) => {
    const { attr, name, base, minimum, defaultValue } = parseAttr(text);
    claim(name);
    return { attr, name, base, minimum, defaultValue, call };
  });
  const attrs = new Map(parsed.map(({ attr }) => [attr.name, attr]));
  const mayExist = possibleNames(calls, ["Attr"]);
  const readArg = (text: string, noun: "input" | "output") => {
    const arg = parseArg(text, noun);
    claim(arg.name);
    return resolveArg(arg, attrs, mayExist);
  };
  const inputArg = eachSpec("Input", (text) => readArg(text, "input"));
  const outputArg = eachSpec("Output", (text) => readArg(text, "output"));
  const args = [...inputArg, ...outputArg];
  const sized = withImpliedMinimums(parsed, args);
  for (const attr of sized) attempt(attr.call, () => checkMinimumAndDefault(attr, args));
  eachSpec("Doc", (text) => checkDoc(text, names, possibleNames(calls, SPEC_METHODS)));
  for (const method of ONCE_ONLY) {
    const first = calls.findIndex((each) => each.method === method);
    calls.forEach((each, call) => {
      if (each.method === method && call > first)
        refusals.push({ call, refusal: new SpecError(`${method} can be called only once.`, { start: 0, end: 0 }) });
    });
  }

  const deprecated = calls.find(({ method }) => method === "Deprecated");
  const opDef: { -readonly [Key in keyof OpDef]: OpDef[Key] } = { name };
  if (inputArg.length > 0) opDef.inputArg = inputArg;
  if (outputArg.length > 0) opDef.outputArg = outputArg;
  if (sized.length > 0) opDef.attr = sized.map(({ attr }) => attr);
  if (deprecated) opDef.deprecation = { version: deprecated.version, explanation: deprecated.text };
  for (const { method } of calls) {
    const flag = FLAGS.get(method);
    if (flag) opDef[flag] = true;
  }
  if (args.some(({ type }) => type === "DT_RESOURCE")) opDef.isStateful = true;
  return { opDef, attrCalls: sized.map(({ call }) => call), refusals };
}

/** Takes in the names of refused specs too, so that one fault is reported once. An unread spec may have any name. */
function possibleNames(calls: readonly BuilderCall[], methods: readonly string[]): (name: string) => boolean {
  let names: ReadonlySet<string | undefined> | undefined;
  const nameOf = ({ text }: BuilderCall) => (text === undefined ? undefined : (/\w+/.exec(text)?.[0] ?? ""));
  return (name) => {
    names ??= new Set(calls.filter(({ method }) => methods.includes(method)).map(nameOf));
    return names.has(name) || names.has(undefined);
  };
}

/** An attr that gives an argument's length is at least 1, unless it says otherwise. */
function withImpliedMinimums<A extends ParsedAttr>(attrs: readonly A[], args: readonly ArgDef[]): A[] {
  const lengths = new Set(args.map(({ numberAttr, typeListAttr }) => numberAttr ?? typeListAttr));
  return attrs.map((parsed) => {
    const { attr } = parsed;
    return lengths.has(attr.name) && !attr.hasMinimum
      ? { ...parsed, attr: { ...attr, hasMinimum: true, minimum: "1" } }
      : parsed;
  });
}

function checkMinimumAndDefault(parsed: ParsedAttr, args: readonly ArgDef[]): void {
  const { attr, minimum } = parsed;
  if (minimum && Number(minimum.text) < 0 && args.some(({ numberAttr }) => numberAttr === attr.name)) {
    throw refuseWord(`${attr.name} counts tensors, so its minimum cannot be negative.`, minimum, "0");
  }
  checkDefault(parsed);
}

/** After the summary, each line that starts with `name:` must describe an attr or an argument. */
function checkDoc(text: string, names: ReadonlySet<string>, mayExist: (name: string) => boolean): void {
  const summary = text.search(/\S/);
  for (const { 0: name, index } of text.matchAll(/(?<=\n)[A-Za-z]\w*(?=[ \t]*:)/g)) {
    if (index <= summary || mayExist(name)) continue;
    const message = `A Doc line that starts with "${name}:" must describe an attr, input or output, and the op has none of that name.`;
    throw refuseWord(message, { text: name, start: index, end: index + name.length }, nearest(name, names), ` ${name}`);
  }
}

/** Why TensorFlow would refuse an op of this name, if it would. */
export function refuseOpName(name: string): string | undefined {
  if (name.startsWith("_") || name.split(">").every((part) => /^[A-Z]\w*$/.test(part))) return undefined;
  return `"${name}" cannot name an op: use CamelCase, with ">" after any package prefix.`;
}

export function camelCaseOpName(name: string): string {
  const parts = name.split(/>|::|\./).filter(Boolean);
  return parts.map((part) => part.replace(/(?:^|[\W_]+)(\w?)/g, (_, letter: string) => letter.toUpperCase())).join(">");
}
