import { nearest } from "../../../core/text/nearest";
import { DTYPES, dtypeOfSpecName, specName, TYPE_CLASSES, type DType } from "../model/dtypes";
import { allowedValuesOf, ATTR_KINDS, decodeAttrValue, showScalar, type AttrDef, type AttrKind } from "../model/op-def";
import { readDefault } from "./default-value";
import { int64, readName, SpecError, refuseWord, SpecScanner, type SpecWord } from "./scanner";

/** An attr, with the parts of its spec that later checks point at. */
export interface ParsedAttr {
  readonly attr: AttrDef;
  readonly name: SpecWord;
  /** The kind, class or set in braces, without any `list(…)` around it. */
  readonly base: Pick<SpecWord, "start" | "end">;
  readonly minimum?: SpecWord;
  readonly defaultValue?: SpecWord;
}

type AttrBaseType = Pick<AttrDef, "allowedValues"> & { readonly kind: AttrKind };

/** `realnumerictype` is understood only inside braces. */
export const ATTR_TYPE_WORDS = [
  ...ATTR_KINDS,
  ...[...TYPE_CLASSES.keys()].filter((word) => word !== "realnumerictype"),
];

/** Throws `Refusal`. */
export function parseAttr(spec: string): ParsedAttr {
  const scanner = new SpecScanner(spec);
  const name = readName(scanner, "attr", /^[A-Za-z]\w*$/, "use a letter, then letters, digits and _", (text) =>
    text.replace(/^[^A-Za-z]+/, "").replace(/\W/g, "_"),
  );
  if (dtypeOfSpecName(name.text.replace(/_ref$/, "")))
    throw new SpecError(`An attr cannot be named like the type ${name.text}.`, name);

  const bracketed = scanner.match(/list\s*(?:\[[^\]]*\]|<[^>]*>)/y);
  if (bracketed)
    throw refuseWord("A list is written list(…).", bracketed, bracketed.text.replace(/[[<](.*)[\]>]/s, "($1)"));
  const isList = scanner.match(/list\s*\(/y) !== undefined;
  const start = scanner.offset;
  const { kind, allowedValues } = scanner.take("{") ? readSet(scanner) : readKind(scanner);
  const base = { start, end: spec.slice(0, scanner.offset).trimEnd().length };
  if (isList) scanner.expect(")", 'to close "list("');

  const minimum = readMinimum(scanner, isList || kind === "int");
  if (isList && minimum && Number(minimum.text) < 0)
    throw refuseWord("A list's minimum length cannot be negative.", minimum, "0");
  const defaultValue = scanner.take("=") && scanner.rest();
  if (!defaultValue) scanner.expectEnd();

  const attr: AttrDef = {
    name: name.text,
    type: isList ? `list(${kind})` : kind,
    ...(defaultValue && { defaultValue: readDefault(scanner, kind, isList) }),
    ...(minimum && { hasMinimum: true, minimum: minimum.text }),
    ...(allowedValues && { allowedValues }),
  };
  return { attr, name, base, minimum, defaultValue };
}

function readKind(scanner: SpecScanner): AttrBaseType {
  const word = scanner.match(/\w+/y) ?? scanner.rest();
  if (!ATTR_TYPE_WORDS.includes(word.text)) {
    const isDType = dtypeOfSpecName(word.text) !== undefined;
    const guesses = [kindMeantBy(word.text) ?? nearest(word.text, ATTR_TYPE_WORDS), isDType && `{${word.text}}`];
    const advice = `Use ${ATTR_KINDS.join(", ")}, a list of one of these, or a set of types or strings in braces.`;
    throw refuseWord(`"${word.text}" is no kind of attr. ${advice}`, word, ...guesses);
  }
  const types = TYPE_CLASSES.get(word.text);
  return types ? { kind: "type", allowedValues: { list: { type: types } } } : { kind: word.text as AttrKind };
}

function kindMeantBy(word: string): AttrKind | undefined {
  if (/^(?:u?int\d+(?:_t)?|integer|long|size_t)$/.test(word)) return "int";
  if (/^(?:float\d+|double)$/.test(word)) return "float";
  return new Map<string, AttrKind>([
    ["str", "string"],
    ["boolean", "bool"],
    ["function", "func"],
  ]).get(word);
}

function readSet(scanner: SpecScanner): AttrBaseType {
  const isOfStrings = /['"]/.test(scanner.peek());
  const values: string[] = [];
  do {
    if (values.length > 0 && scanner.peek() === "}") break;
    values.push(...(isOfStrings ? [readAllowedString(scanner)] : readAllowedTypes(scanner)));
  } while (scanner.take(","));
  if (/['"\w]/.test(scanner.peek())) scanner.expect(",", "between allowed values");
  scanner.expect("}", "to close the allowed values");
  return isOfStrings
    ? { kind: "string", allowedValues: { list: { s: values } } }
    : { kind: "type", allowedValues: { list: { type: values } } };
}

function readAllowedString(scanner: SpecScanner): string {
  const value = scanner.quoted();
  if (value !== undefined) return value;
  const word = scanner.match(/\w+/y);
  throw refuseWord("Expected an allowed string in matching quotes.", word ?? scanner.rest(), word && `'${word.text}'`);
}

function readAllowedTypes(scanner: SpecScanner): readonly DType[] {
  const word = scanner.match(/\w+/y);
  if (!word) throw new SpecError("Expected a type or a string in quotes.", scanner.rest());
  const dtype = dtypeOfSpecName(word.text);
  if (dtype && word.text.includes("_")) {
    throw new SpecError(`TensorFlow cannot parse ${word.text} inside braces, because of its underscore.`, word);
  }
  const types = dtype ? [dtype] : TYPE_CLASSES.get(word.text);
  if (types) return types;
  throw refuseWord(
    `"${word.text}" is no type.`,
    word,
    dtypeMeantBy(word.text) ?? nearest(word.text, TYPE_CLASSES.keys()),
  );
}

/** The spec name of the type that a C++ name, an enum name or a typo most likely stands for. */
export function dtypeMeantBy(word: string): string | undefined {
  const plain = specName(word).replace(/_t$/, "");
  const common = new Map([
    ["int", "int32"],
    ["long", "int64"],
    ["str", "string"],
  ]).get(plain);
  return common ?? (dtypeOfSpecName(plain) ? plain : nearest(plain, DTYPES.map(specName)));
}

function readMinimum(scanner: SpecScanner, isAllowed: boolean): SpecWord | undefined {
  const before = scanner.text.slice(0, scanner.offset).trimEnd().length;
  if (!scanner.take(">=")) return undefined;
  const word = scanner.match(/[^\s=]+/y) ?? scanner.rest();
  if (!isAllowed) {
    const clause = { start: before, end: word.end, text: "" };
    throw new SpecError(
      "Only an int or a list can have a minimum.",
      { ...clause, start: scanner.text.indexOf(">=", before) },
      [clause],
    );
  }
  const minimum = word.text.startsWith("+") ? undefined : int64(word.text);
  if (minimum === undefined) throw refuseWord("Expected an integer after >=.", word, int64(word.text));
  return { ...word, text: minimum };
}

/** Throws `Refusal` for a default that the attr's own minimum or allowed values rule out. */
export function checkDefault({ attr, defaultValue, minimum }: ParsedAttr): void {
  if (!attr.defaultValue || !defaultValue) return;
  const { kind, isList, values } = decodeAttrValue(attr.defaultValue);
  const size = BigInt(isList ? values.length : kind === "int" ? (attr.defaultValue.i as string) : 0);
  if (attr.minimum !== undefined && size < BigInt(attr.minimum)) {
    const source = minimum ? "" : ", which it has because an input or output uses it";
    const message = `The default of ${attr.name} is ${isList ? "shorter than" : "below"} its minimum of ${attr.minimum}${source}.`;
    throw refuseWord(message, defaultValue, !isList && attr.minimum);
  }
  const allowed = allowedValuesOf(attr);
  const stray = allowed && values.find((value) => !allowed.includes(value));
  if (stray === undefined) return;
  const spelled = (allowed ?? []).map((value) => (kind === "string" ? showScalar(kind, value) : String(value)));
  const message = `The default ${showScalar(kind, stray)} is not among the allowed values of ${attr.name}.`;
  throw refuseWord(message, defaultValue, !isList && (nearest(defaultValue.text, spelled) ?? spelled[0]));
}
