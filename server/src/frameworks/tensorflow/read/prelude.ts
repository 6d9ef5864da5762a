import { versionNumbers } from "../../../core/version";
import type { ReleaseMacros } from "../../../syntax/cpp/reader";
import type { TensorFlowCatalog } from "../model/catalog";
import { NEWEST_TRAITS, traitsOf, type TensorFlowTraits } from "../model/traits";

// A custom op's repository has no TensorFlow headers, so their helper macros are made here from what they stand for.

const words = (text: string) => text.split(" ");

const ON_MOBILE = words("float int32 bool");
const ON_FULL_ANDROID = [...ON_MOBILE, ...words("qint8 quint8 qint32 qint16 quint16 int64 half string tstring")];

function singleTypeMacros(spellings: TensorFlowTraits["typeSpellings"], kept?: readonly string[]): string[] {
  return Object.entries(spellings).map(
    ([type, spelling]) => `#define TF_CALL_${type}(m) ${kept?.includes(type) === false ? "" : `m(${spelling})`}`,
  );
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

export function releaseMacros(version: string, snapshot?: TensorFlowCatalog): ReleaseMacros {
  const traits = snapshot?.traits ?? traitsOf(version);
  const numbers = versionNumbers(version);
  const [major, minor, patch] = numbers;
  return {
    defines: {
      TF_MAJOR_VERSION: `${major}`,
      TF_MINOR_VERSION: `${minor}`,
      TF_PATCH_VERSION: `${patch}`,
      TF_VERSION_STRING: `"${numbers.join(".")}"`,
      TF_GRAPH_DEF_VERSION: `${traits.graphVersion}`,
    },
    prelude: helperMacros(traits),
  };
}

export function helperMacros({ typeFamilies, typeSpellings }: TensorFlowTraits = NEWEST_TRAITS): string {
  return [
    "#if !defined(IS_MOBILE_PLATFORM) || defined(SUPPORT_SELECTIVE_REGISTRATION) || defined(ANDROID_TEGRA)",
    ...singleTypeMacros(typeSpellings),
    "#elif defined(__ANDROID_TYPES_FULL__)",
    ...singleTypeMacros(typeSpellings, ON_FULL_ANDROID),
    "#else",
    ...singleTypeMacros(typeSpellings, ON_MOBILE),
    "#endif",
    ...Object.entries(typeFamilies).map(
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
