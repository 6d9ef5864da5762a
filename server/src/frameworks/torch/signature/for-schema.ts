import { aliasOf, isNamed, required, type SchemaArgument, type SchemaType } from "../schema";
import { PLAIN_TYPES, SHORT_NAMES } from "./cpp-type";

/** The C++ type that PyTorch's own kernels use for an argument. Undefined where there is none that we can spell. */
export function parameterTypeFor(type: SchemaType): string | undefined {
  if (isNamed(type, "Tensor")) return aliasOf(type)?.writes ? "at::Tensor&" : "const at::Tensor&";
  const value = valueType(type, "parameter");
  const isHeavy =
    isNamed(required(type), "Tensor") || isNamed(required(type), "Scalar") || value?.startsWith("c10::List<std");
  return value !== undefined && isHeavy ? `const ${value}&` : value;
}

export function resultTypeFor(results: readonly Pick<SchemaArgument, "type">[]): string | undefined {
  const types = results.map(({ type }) =>
    isNamed(type, "Tensor") && type.alias?.writes ? "at::Tensor&" : valueType(type, "result"),
  );
  if (types.includes(undefined)) return undefined;
  return types.length === 0 ? "void" : types.length === 1 ? types[0] : `std::tuple<${types.join(", ")}>`;
}

/** Parameters borrow where results and the members of containers own. */
function valueType(type: SchemaType, role: "parameter" | "result"): string | undefined {
  if (type.kind === "named") {
    if (type.name === "str" && role === "parameter") return "std::string_view";
    return [...PLAIN_TYPES].find(([, schema]) => schema === type.name)?.[0];
  }
  if (type.kind === "generic") {
    const template = type.name === "Dict" ? "c10::Dict" : type.name === "" ? "std::tuple" : undefined;
    const parts = type.parts.map((part) => valueType(part, "result"));
    return template && !parts.includes(undefined) ? `${template}<${parts.join(", ")}>` : undefined;
  }
  const element = valueType(type.element, type.kind === "optional" ? role : "result");
  if (element === undefined) return undefined;
  if (type.kind === "optional") {
    const integers = /^\w+::((?:Sym)?IntArrayRef)$/.exec(element)?.[1];
    return integers ? `at::Optional${integers}` : `std::optional<${element}>`;
  }
  if (element === "bool" && type.size) return `std::array<bool, ${type.size}>`;
  if (element === "bool" || type.element.kind === "optional") return `c10::List<${element}>`;
  const list =
    role === "parameter" && type.element.kind === "named" ? `at::ArrayRef<${element}>` : `std::vector<${element}>`;
  return SHORT_NAMES.get(list) ?? list;
}

const CPP_KEYWORD =
  /^(auto|bool|case|catch|char|const|default|delete|do|double|enum|export|float|int|long|namespace|new|operator|private|public|register|short|signed|static|struct|switch|template|this|throw|try|union|unsigned|using|virtual|void|xor)$/;

/** An argument's name as a C++ parameter's. */
export function parameterName(name: string): string {
  return CPP_KEYWORD.test(name) ? `${name}_` : name;
}
