import { named, type SchemaType } from "../schema";
import type { CppType } from "./types";

/** Each plain type by its usual spelling, with the schema type that PyTorch infers from it. */
export const PLAIN_TYPES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "at::Tensor": "Tensor",
    int64_t: "int",
    "c10::SymInt": "SymInt",
    double: "float",
    bool: "bool",
    "std::string": "str",
    "std::string_view": "str",
    "at::Scalar": "Scalar",
    "at::ScalarType": "ScalarType",
    "at::Layout": "Layout",
    "at::MemoryFormat": "MemoryFormat",
    "at::Device": "Device",
    "at::Generator": "Generator",
    "at::Storage": "Storage",
    "at::Stream": "Stream",
    "at::QScheme": "QScheme",
    "c10::IValue": "Any",
    "c10::complex<double>": "complex",
  }),
);

const LISTS = ["std::vector", "at::ArrayRef", "c10::List", "c10::IListRef", "std::array"];
const DICTIONARIES = ["c10::Dict", "std::unordered_map"];
const OTHER_TEMPLATES = ["std::optional", "at::OptionalArrayRef", "std::tuple", "c10::complex"];

/** PyTorch's names for some instances of templates. */
export const SHORT_NAMES: ReadonlyMap<string, string> = new Map([
  ["at::ArrayRef<int64_t>", "at::IntArrayRef"],
  ["at::ArrayRef<c10::SymInt>", "c10::SymIntArrayRef"],
  ["at::ArrayRef<at::Tensor>", "at::TensorList"],
  ["at::OptionalArrayRef<int64_t>", "at::OptionalIntArrayRef"],
  ["at::OptionalArrayRef<c10::SymInt>", "at::OptionalSymIntArrayRef"],
  ["c10::IListRef<at::Tensor>", "at::ITensorListRef"],
]);

const lastPart = (name: string) => name.slice(name.lastIndexOf(":") + 1);

/** From the last part of a name to the type that it is, wherever in `at`, `c10`, `torch` or `std` it is taken from. */
const MEANINGS = new Map([
  ...[...PLAIN_TYPES.keys(), ...LISTS, ...DICTIONARIES, ...OTHER_TEMPLATES].map(
    (name) => [lastPart(name), name] as const,
  ),
  ...[...SHORT_NAMES].map(([long, short]) => [lastPart(short), long] as const),
  ["Dtype", "at::ScalarType"],
  ["autograd::variable_list", "std::vector<at::Tensor>"],
  ["autograd::tensor_list", "std::vector<at::Tensor>"],
]);

/** `long` and `long long` are left out: one of them is `int64_t`, and which depends on the platform. */
const NARROW_INTEGER = /^(int|int(16|32)_t|uint(16|32|64)_t|size_t|short( int)?|unsigned( (int|short|long))*)$/;
const MOST_NESTING = 20;

/** Whether the name is one of PyTorch's or the standard library's, so that there is no need to look it up. */
export function isKnownType(path: readonly string[]): boolean {
  return meaningOf(path.join("::")) !== undefined;
}

/** Takes a type whose aliases are replaced, with spaces only between words. */
export function readCppType(text: string, depth = 0): CppType {
  const [, before, core = "", after, reference = ""] = /^(const )?([^]*?)((?: |(?<=>))const)?(&*)$/.exec(text) ?? [];
  const type = depth > MOST_NESTING ? { text: core } : readCore(core, depth);
  if (core === "char*") return { text, schema: named("str"), refused: true };
  // A parameter taken by value is the same whether or not it is const.
  if (!reference) return type;
  return { ...type, text: `${before || after ? "const " : ""}${type.text}${reference}` };
}

function readCore(text: string, depth: number): CppType {
  if (text === "void") return { text, members: [] };
  const [, name = "", inner] = /^([\w: ]+)(?:<([^]*)>)?$/.exec(text) ?? [];
  const meaning = meaningOf(name);
  if (meaning === undefined) return { text };
  if (inner !== undefined)
    return instance(
      meaning,
      splitTypes(inner).map((part) => readCppType(part, depth + 1)),
    );
  if (meaning.includes("<")) return readCore(meaning, depth + 1);
  const schema = PLAIN_TYPES.get(meaning);
  if (schema !== undefined) return { text: meaning, schema: named(schema) };
  if (meaning === "float") return { text, schema: named("float"), refused: true };
  return NARROW_INTEGER.test(meaning) ? { text, schema: named("int"), refused: true } : { text };
}

function meaningOf(name: string): string | undefined {
  const bare = name.replace(/^(at|c10|torch|std)::/, "");
  return bare === "float" || NARROW_INTEGER.test(bare) ? bare : MEANINGS.get(bare);
}

function instance(template: string, parts: readonly CppType[]): CppType {
  const long = `${template}<${parts.map((part) => part.text).join(", ")}>`;
  const text = SHORT_NAMES.get(long) ?? long;
  const plain = PLAIN_TYPES.get(text);
  const schema = plain === undefined ? instanceSchema(template, parts) : named(plain);
  const refused = text === "std::vector<bool>" || (schema !== undefined && parts.some((part) => part.refused));
  return { text, schema, refused, members: template === "std::tuple" ? parts : undefined };
}

function instanceSchema(template: string, parts: readonly CppType[]): SchemaType | undefined {
  const element = parts[0]?.schema;
  if (!element) return undefined;
  if (template === "std::optional") return { kind: "optional", element };
  if (template === "at::OptionalArrayRef") return { kind: "optional", element: { kind: "list", element } };
  if (LISTS.includes(template)) return { kind: "list", element };
  const schemas = parts.flatMap((part) => part.schema ?? []);
  if (schemas.length < parts.length || template === "c10::complex") return undefined;
  return { kind: "generic", name: template === "std::tuple" ? "" : "Dict", parts: schemas };
}

function splitTypes(text: string): string[] {
  const parts: string[] = [];
  let [start, depth] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if ("<(".includes(character)) depth++;
    else if (">)".includes(character)) depth--;
    else if (character === "," && depth === 0) {
      parts.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return text ? [...parts, text.slice(start)] : [];
}
