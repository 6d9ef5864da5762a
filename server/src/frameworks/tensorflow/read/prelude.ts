import { DTYPES, specName } from "../model/dtypes";

// A custom op's repository has no TensorFlow headers, so their helper macros are made here from what they stand for.

const words = (text: string) => text.split(" ");

/** Any other type is spelled `::tensorflow::NAME`. A class name holds the spelling as it is. */
const SPELLINGS: Readonly<Record<string, string>> = {
  float: "float",
  double: "double",
  bool: "bool",
  half: "Eigen::half",
  int64: "::int64_t",
  string: "::tensorflow::tstring",
  resource: "::tensorflow::ResourceHandle",
  variant: "::tensorflow::Variant",
};

const INTEGRAL = words("uint64 int64 uint32 uint16 int16 uint8 int8 int32");
const FLOAT = words("half bfloat16 float double");
const COMPLEX = words("complex64 complex128");
const QUANTIZED = words("qint8 quint8 qint32");
const REAL = [...INTEGRAL, ...FLOAT];
const NUMBER = [...REAL, ...COMPLEX];
const without = (types: readonly string[], unwanted: string) => types.filter((type) => type !== unwanted);

const FAMILIES: Readonly<Record<string, readonly string[]>> = {
  INTEGRAL_TYPES: INTEGRAL,
  INTEGRAL_TYPES_NO_INT32: without(INTEGRAL, "int32"),
  FLOAT_TYPES: FLOAT,
  COMPLEX_TYPES: COMPLEX,
  REAL_NUMBER_TYPES: REAL,
  REAL_NUMBER_TYPES_NO_INT32: without(REAL, "int32"),
  REAL_NUMBER_TYPES_NO_BFLOAT16: without(REAL, "bfloat16"),
  NUMBER_TYPES: NUMBER,
  NUMBER_TYPES_NO_INT32: without(NUMBER, "int32"),
  POD_TYPES: [...NUMBER, "bool"],
  POD_STRING_TYPES: [...NUMBER, "bool", "tstring"],
  ALL_TYPES: [...NUMBER, "bool", "tstring", "resource", "variant"],
  GPU_NUMBER_TYPES: FLOAT,
  GPU_NUMBER_TYPES_NO_HALF: words("float double"),
  GPU_ALL_TYPES: [...FLOAT, ...COMPLEX, "bool"],
  QUANTIZED_TYPES: QUANTIZED,
  SAVE_RESTORE_TYPES: [...without(NUMBER, "bfloat16"), ...QUANTIZED, "bool", "tstring"],
};

const SINGLE_TYPES = [...DTYPES.map(specName), "tstring"];
const ON_MOBILE = words("float int32 bool");
const ON_FULL_ANDROID = [...ON_MOBILE, ...QUANTIZED, ...words("qint16 quint16 int64 half string tstring")];

function singleTypeMacros(kept: readonly string[]): string[] {
  return SINGLE_TYPES.map((type) => {
    const spelling = SPELLINGS[type] ?? `::tensorflow::${type}`;
    return `#define TF_CALL_${type}(m) ${kept.includes(type) ? `m(${spelling})` : ""}`;
  });
}

/** `REGISTER2` to `REGISTER9` take that many types. A slim Android build keeps only the first. */
function elementwiseMacros(isSlim: boolean): string[] {
  return [2, 3, 4, 5, 6, 7, 8, 9].map((count) => {
    const types = Array.from({ length: count }, (_, index) => `type${index}`);
    const uses = types.slice(0, isSlim ? 1 : count).map((type) => `REGISTER(kernel, device, op, functor, ${type})`);
    return `#define REGISTER${count}(kernel, device, op, functor, ${types.join(", ")}) ${uses.join(" ")}`;
  });
}

/** Each registers one kernel, constrained on `T`. */
const ONE_KERNEL_MACROS = [
  [
    "REGISTER(kernel, device, op, functor, type)",
    "DEVICE_##device",
    "type",
    "kernel<device##Device, functor<type>>",
    ";",
  ],
  ["REGISTER_VARIANT(kernel, device, op, tag)", "DEVICE_##device", "Variant", "kernel<device##Device, tag>", ";"],
  ["REGISTER_LINALG_OP(op, kernel, type)", "DEVICE_CPU", "type", "kernel", ""],
  ["REGISTER_LINALG_OP_CPU(op, kernel, type)", "DEVICE_CPU", "type", "kernel", ""],
  ["REGISTER_LINALG_OP_GPU(op, kernel, type)", "DEVICE_GPU", "type", "kernel", ""],
] as const;

/** The op and kernel that make a handle to a resource of the given class. */
const RESOURCE_HANDLE_MACROS = [
  `#define REGISTER_RESOURCE_HANDLE_OP(resource) REGISTER_OP(#resource "HandleOp")` +
    ["container", "shared_name"].map((attr) => `.Attr("${attr}: string = ''")`).join("") +
    `.Output("resource: resource").SetShapeFn(ScalarShape)`,
  "#define REGISTER_RESOURCE_HANDLE_KERNEL(resource) " +
    `REGISTER_KERNEL_BUILDER(Name(#resource "HandleOp").Device(DEVICE_CPU), ResourceHandleOp<resource>)`,
];

export function helperMacros(): string {
  return [
    "#if !defined(IS_MOBILE_PLATFORM) || defined(SUPPORT_SELECTIVE_REGISTRATION) || defined(ANDROID_TEGRA)",
    ...singleTypeMacros(SINGLE_TYPES),
    "#elif defined(__ANDROID_TYPES_FULL__)",
    ...singleTypeMacros(ON_FULL_ANDROID),
    "#else",
    ...singleTypeMacros(ON_MOBILE),
    "#endif",
    ...Object.entries(FAMILIES).map(
      ([family, types]) => `#define TF_CALL_${family}(m) ${types.map((type) => `TF_CALL_${type}(m)`).join(" ")}`,
    ),
    "#ifdef __ANDROID_TYPES_SLIM__",
    ...elementwiseMacros(true),
    "#else",
    ...elementwiseMacros(false),
    "#endif",
    ...RESOURCE_HANDLE_MACROS,
    ...ONE_KERNEL_MACROS.map(
      ([head, device, type, kernel, end]) =>
        `#define ${head} REGISTER_KERNEL_BUILDER(Name(op).Device(${device}).TypeConstraint<${type}>("T"), ${kernel})${end}`,
    ),
  ].join("\n");
}
