import { nearest } from "../../../core/text/nearest";
import { dtypeOfSpecName } from "../model/dtypes";
import type { ArgDef, AttrDef } from "../model/op-def";
import { dtypeMeantBy } from "./attr";
import { readName, SpecError, refuseWord, SpecScanner, type SpecWord } from "./scanner";

/** An input's or output's spec, before its names are looked up among the attrs. */
interface ParsedArg {
  readonly name: SpecWord;
  readonly isRef: boolean;
  /** The `N` of `N * T`. */
  readonly count?: SpecWord;
  readonly type: SpecWord;
}

const IDENTIFIER = /[A-Za-z]\w*/y;

/** Throws `Refusal`. */
export function parseArg(spec: string, noun: "input" | "output"): ParsedArg {
  const scanner = new SpecScanner(spec);
  const name = readName(
    scanner,
    noun,
    /^[a-z][a-z\d_]*$/,
    "use a lower-case letter, then those, digits and _",
    snakeCase,
  );
  const list = scanner.match(/list\s*\(\s*\w+\s*\)/y);
  if (list)
    throw new SpecError(`A list of tensors is written "N * T" with an int attr N, or as a list(type) attr.`, list);
  const isRef = scanner.match(/Ref\s*\(/y) !== undefined;
  const identifier = () => {
    const word = scanner.match(IDENTIFIER);
    if (!word) throw new SpecError("Expected a type or an attr's name.", scanner.rest());
    return word;
  };
  const first = identifier();
  const second = scanner.take("*") && identifier();
  if (isRef) scanner.expect(")", 'to close "Ref("');
  scanner.expectEnd();
  return { name, isRef, count: second && first, type: second ?? first };
}

function snakeCase(name: string): string {
  return name
    .replace(/(?<=[a-z\d])(?=[A-Z])|\W/g, "_")
    .replace(/^[^A-Za-z]+/, "")
    .toLowerCase();
}

/** Throws `Refusal`. An attr for which `mayExist` holds was refused or unread, so its absence proves nothing. */
export function resolveArg(
  { name, isRef, count, type }: ParsedArg,
  attrs: ReadonlyMap<string, AttrDef>,
  mayExist: (attr: string) => boolean,
): ArgDef {
  const find = (word: SpecWord, kinds: readonly AttrDef["type"][], guess?: typeof dtypeMeantBy) => {
    const attr = attrs.get(word.text);
    if (attr ? kinds.includes(attr.type) : mayExist(word.text)) return attr;
    if (attr)
      throw new SpecError(`${attr.name} is declared as ${attr.type}, but here it must be ${kinds.join(" or ")}.`, word);
    const fitting = [...attrs.values()].filter((each) => kinds.includes(each.type)).map((each) => each.name);
    const { message, rewrites } = refuseWord(
      `The op has no attr "${word.text}"${word === type ? ", nor is that a type" : ""}.`,
      word,
      nearest(word.text, fitting),
      guess?.(word.text),
    );
    throw new SpecError(message, word, rewrites, `${word.text}: ${kinds[0]}`);
  };

  const referent = type.text.replace(/_ref$/, "");
  if (referent !== type.text && dtypeOfSpecName(referent)) {
    throw refuseWord(`A reference is written Ref(${referent}).`, type, `Ref(${referent})`, referent);
  }
  if (count) find(count, ["int"]);
  const dtype = dtypeOfSpecName(type.text);
  const typeAttr = dtype ? undefined : find(type, count ? ["type"] : ["type", "list(type)"], dtypeMeantBy);
  const arg: { -readonly [Key in keyof ArgDef]: ArgDef[Key] } = { name: name.text };
  if (dtype) arg.type = dtype;
  else if (typeAttr?.type === "list(type)") arg.typeListAttr = type.text;
  else arg.typeAttr = type.text;
  if (count) arg.numberAttr = count.text;
  if (isRef) arg.isRef = isRef;
  return arg;
}
