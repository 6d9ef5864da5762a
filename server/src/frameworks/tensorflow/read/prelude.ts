import { DTYPES, specName } from "../model/dtypes";
import { TYPE_FAMILIES, type TypeFamilies } from "../model/type-families";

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

const SINGLE_TYPES = [...DTYPES.map(specName), "tstring"];
const ON_MOBILE = words("float int32 bool");
const ON_FULL_ANDROID = [...ON_MOBILE, ...words("qint8 quint8 qint32 qint16 quint16 int64 half string tstring")];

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

export function helperMacros(families: TypeFamilies = TYPE_FAMILIES): string {
  return [
    "#if !defined(IS_MOBILE_PLATFORM) || defined(SUPPORT_SELECTIVE_REGISTRATION) || defined(ANDROID_TEGRA)",
    ...singleTypeMacros(SINGLE_TYPES),
    "#elif defined(__ANDROID_TYPES_FULL__)",
    ...singleTypeMacros(ON_FULL_ANDROID),
    "#else",
    ...singleTypeMacros(ON_MOBILE),
    "#endif",
    ...Object.entries(families).map(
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
