import { computed, type SourceString } from "../../../core/text/source-string";
import { spanOf, textOf, type TokenRange, type TranslationUnit } from "../../../syntax/cpp/parse/code";
import { evaluate, type Constant, type Knowledge } from "../../../syntax/cpp/names/constant";
import { nameOf, type Expression } from "../../../syntax/cpp/parse/expression";
import type { SourceFile } from "../../../syntax/cpp/preprocess/source-file";
import { typeText } from "../../../syntax/cpp/names/type-text";
import { DEVICE_CONSTANTS, dtypeOfCppType } from "../model/cpp-names";
import { dtypes, isDType, TYPE_CLASSES, type DType } from "../model/dtypes";
import { NEWEST_TRAITS } from "../model/traits";
import { shimCall } from "./shim";

/** Ends the reading of one registration, which is then listed as unread with this message as its reason. */
export class Unreadable extends Error {}

const formatSpec = (attr: string, formats: string) => {
  const quoted = formats.split(" ").map((format) => `'${format}'`);
  return `${attr}: {${quoted.join(", ")}} = ${quoted[0]}`;
};

/** Strings from TensorFlow's headers, which a custom op's repository uses without having them. */
const STRINGS = new Map([
  ["GetPaddingAttrString", "padding: {'SAME', 'VALID'}"],
  ["GetPaddingAttrStringWithExplicit", "padding: {'SAME', 'VALID', 'EXPLICIT'}"],
  ["GetExplicitPaddingsAttrString", "explicit_paddings: list(int) = []"],
  ["GetMirrorPadModeAttrString", "mode: {'REFLECT', 'SYMMETRIC'}"],
  ["GetConvnetDataFormatAttrString", formatSpec("data_format", "NHWC NCHW")],
  ["GetConvnet3dDataFormatAttrString", formatSpec("data_format", "NDHWC NCDHW")],
  ["GetConvnetDataFormat2D3DAttrString", formatSpec("data_format", "NHWC NCHW NDHWC NCDHW")],
  ["GetConvnetFilterFormatAttrString", formatSpec("filter_format", "HWIO OIHW")],
  ["GetConvnet3dFilterFormatAttrString", formatSpec("filter_format", "DHWIO OIDHW")],
  ["kMklLayoutDependentOpLabel", "MklLayoutDependentOp"],
  ["kMklNameChangeOpLabel", "MklNameChangeOp"],
  ["kMklQuantizedOpLabel", "QuantizedMklOp"],
  ["kArgOp", "_Arg"],
  ["kRetOp", "_Retval"],
  ["kDeviceArgOp", "_DeviceArg"],
  ["kDeviceRetOp", "_DeviceRetval"],
  ["kGradientOp", "SymbolicGradient"],
]);

const FLOATS = dtypes("half float double bfloat16");
const FLOATS_AND_COMPLEX = [...FLOATS, ...dtypes("complex64 complex128")];
const NUMERIC = [...dtypes("uint8 uint16 uint32 uint64 int8 int16 int32 int64"), ...FLOATS_AND_COMPLEX];

const TYPE_LISTS = new Map<string, readonly DType[] | undefined>([
  ["kFloatTypes", FLOATS],
  ["kFloatAndComplexTypes", FLOATS_AND_COMPLEX],
  ["kNumericTypes", NUMERIC],
  ["kCpuAllTypes", NEWEST_TRAITS.xlaTypes],
  ["kGpuAllTypes", NEWEST_TRAITS.xlaTypes],
  ["NumberTypes", TYPE_CLASSES.get("numbertype")],
  ["RealNumberTypes", TYPE_CLASSES.get("realnumbertype")],
  ["QuantizedTypes", TYPE_CLASSES.get("quantizedtype")],
]);

const symbol = (name: string): Constant => ({ kind: "symbol", name });

function text(value: string | undefined, at: Expression): Constant | undefined {
  return value === undefined ? undefined : { kind: "string", value: computed(value, spanOf(at)) };
}

const DEVICE_DECLARATION = /[*\w][ \t]+DEVICE_[A-Z_]+\s*(?:\[\])?\s*[=;{]/;

function knownDevice(expression: Expression): string | undefined {
  const device = DEVICE_CONSTANTS.get(nameOf(expression) ?? "");
  return device === undefined || expression.code.unit.derived(hasOwnDevices) ? undefined : device;
}

/** A plug-in may give `DEVICE_GPU` a value of its own. TensorFlow's headers are known, and not worth a search. */
function hasOwnDevices(unit: TranslationUnit): boolean {
  return unit.findInFiles((file) => file.derived(declaresDevice) || undefined) ?? false;
}

function declaresDevice({ path, text }: SourceFile): boolean {
  return !/\/tensorflow\/(?:core|compiler)\//.test(path) && text.includes("DEVICE_") && DEVICE_DECLARATION.test(text);
}

const KNOWLEDGE: Knowledge = {
  fixed(expression) {
    const named = expression.kind === "call" ? expression.callee : expression;
    if (named.kind !== "name") return undefined;
    const name = named.path.at(-1) ?? "";
    const [type] = named.typeArguments;
    // The C API has its own name for each type.
    const dtype = type && named.path.at(-2) === "DataTypeToEnum" ? findDType(type) : name.replace(/^TF_/, "DT_");
    if (isDType(dtype)) return symbol(dtype);
    return text(knownDevice(expression), expression);
  },
  fallback(expression, evaluatePart) {
    const name = nameOf(expression) ?? "";
    const meant = expression.kind === "call" ? meaningOfCall(name, expression) : undefined;
    const value = meant && evaluatePart(meant);
    if (value && value.kind !== "unknown") return value;
    const types = TYPE_LISTS.get(name);
    return types
      ? { kind: "list", items: types.map(symbol) }
      : text(STRINGS.get(name) ?? DEVICE_CONSTANTS.get(name), expression);
  },
};

function meaningOfCall(name: string, { callee, args }: Expression & { kind: "call" }): Expression | undefined {
  if (/^DataType(?:Vector|Slice)$/.test(name)) return args.length === 1 ? args[0] : undefined;
  const isOpName = name === "OpName" && callee.code.text(callee.to - 2) === "::";
  return isOpName ? shimCall(callee.code.range(callee.from, callee.to - 2), name) : undefined;
}

export function isKnown(expression: Expression): boolean {
  return evaluate(expression, KNOWLEDGE).kind !== "unknown";
}

/** The items of a list, or the one value. This and the functions below throw `Unreadable`. */
export function valuesOf(expression: Expression | undefined): readonly Constant[] {
  if (!expression) throw new Unreadable("an argument is missing");
  const value = evaluate(expression, KNOWLEDGE);
  if (value.kind === "unknown") throw new Unreadable(value.reason);
  return value.kind === "list" ? value.items : [value];
}

export function stringsOf(expression: Expression | undefined): SourceString[] {
  return valuesOf(expression).map((item) => (item.kind === "string" ? item.value : refuse("a string")));
}

export function stringOf(expression: Expression | undefined): SourceString {
  if (expression?.kind === "string") return expression.value;
  const [only, other] = stringsOf(expression);
  return only && !other ? only : refuse("one string");
}

/** As `stringOf`, but spares nearly every kernel the evaluation of `DEVICE_CPU` or `DEVICE_GPU`. */
export function deviceOf(expression: Expression | undefined): string {
  return (expression?.kind === "name" && knownDevice(expression)) || stringOf(expression).value;
}

export function numberOf(expression: Expression | undefined): number {
  const [only] = valuesOf(expression);
  return only?.kind === "number" ? only.value : refuse("a number");
}

export function dtypesOf(expression: Expression | undefined): DType[] {
  return valuesOf(expression).map((item) =>
    item.kind === "symbol" && isDType(item.name) ? item.name : refuse("a type"),
  );
}

export function dtypeOf(type: TokenRange): DType {
  const dtype = findDType(type);
  if (!dtype) throw new Unreadable(`the dtype of \`${textOf(type)}\` is not known without a build`);
  return dtype;
}

function findDType(type: TokenRange): DType | undefined {
  const direct = dtypeOfCppType(textOf(type));
  if (direct) return direct;
  const resolved = typeText(type, (path) => dtypeOfCppType(path.join("::")) !== undefined || isDType(path.at(-1)));
  const enumerator = /^(?:\w+::)*EnumToDataType<(?:\w+::)*(\w+)>::Type$/.exec(resolved)?.[1];
  // Only the types that have a dtype compile here, so a qualifier that is left is a namespace's alias, as in `tf::int32`.
  return isDType(enumerator) ? enumerator : dtypeOfCppType(resolved.replace(/^(?:[a-z_]\w*::)+/, ""));
}

function refuse(expected: string): never {
  throw new Unreadable(`an argument that should be ${expected} is something else`);
}
