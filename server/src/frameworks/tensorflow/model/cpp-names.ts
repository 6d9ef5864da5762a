import { DTYPES, specName, type DType } from "./dtypes";

const IRREGULAR_TYPES: Readonly<Record<string, string>> = {
  DT_HALF: "Eigen::half",
  DT_STRING: "tstring",
  DT_RESOURCE: "ResourceHandle",
  DT_VARIANT: "Variant",
  DT_INT64: "int64_t",
};

/** How code inside `namespace tensorflow` spells a dtype. */
export function cppTypeOf(dtype: string): string {
  return IRREGULAR_TYPES[dtype] ?? specName(dtype);
}

const BY_CPP_TYPE = new Map<string, DType>([
  ...DTYPES.filter((dtype) => !/^DT_(RESOURCE|VARIANT)$/.test(dtype)).map((dtype) => [specName(dtype), dtype] as const),
  ...DTYPES.filter((dtype) => /^DT_U?INT(8|\d\d)$/.test(dtype)).map(
    (dtype) => [`${specName(dtype)}_t`, dtype] as const,
  ),
  ["size_t", "DT_UINT64"],
  ["tstring", "DT_STRING"],
  ["ResourceHandle", "DT_RESOURCE"],
  ["Variant", "DT_VARIANT"],
  ["complex<float>", "DT_COMPLEX64"],
  ["complex<double>", "DT_COMPLEX128"],
  ["QInt8", "DT_QINT8"],
  ["QUInt8", "DT_QUINT8"],
  ["QInt16", "DT_QINT16"],
  ["QUInt16", "DT_QUINT16"],
  ["QInt32", "DT_QINT32"],
]);

const OWN_NAMESPACE = "::tensorflow::";

/** The dtype of a C++ type that is no alias of the user's, with the integer widths of 64-bit Linux. */
export function dtypeOfCppType(type: string): DType | undefined {
  const known = BY_CPP_TYPE.get(type.startsWith(OWN_NAMESPACE) ? type.slice(OWN_NAMESPACE.length) : type);
  if (known) return known;
  const plain = type.replace(/(?:::\s*)?\b(?:tensorflow|tsl|std|Eigen)\s*::\s*/g, "").replace(/^::\s*/, "");
  const words = plain.split(/\s+/);
  if (!words.every((word) => /^(?:signed|unsigned|short|long|int|char)$/.test(word)))
    return BY_CPP_TYPE.get(words.join(""));
  if (plain === "char") return undefined;
  const bits = words.includes("char") ? 8 : words.includes("short") ? 16 : words.includes("long") ? 64 : 32;
  return `DT_${words.includes("unsigned") ? "U" : ""}INT${bits}`;
}

/** TensorFlow's constants for device types. */
export const DEVICE_CONSTANTS: ReadonlyMap<string, string> = new Map([
  ...["CPU", "GPU", "SYCL", "DEFAULT", "TPU", "TPU_SYSTEM", "XLA_CPU", "XLA_GPU"].map(
    (type) => [`DEVICE_${type}`, type] as const,
  ),
  ["DEVICE_TPU_NODE", "TPU"],
  ...["CPU", "GPU", "TPU"].map((type) => [`DEVICE_${type}_XLA_JIT`, `XLA_${type}_JIT`] as const),
]);

const DEVICE_TYPES = new Set(DEVICE_CONSTANTS.values());

export function isTensorFlowDevice(device: string): boolean {
  return DEVICE_TYPES.has(device);
}

/** The argument of `Device(…)` for a device type. */
export function cppDeviceOf(device: string): string {
  return [...DEVICE_CONSTANTS].find(([, type]) => type === device)?.[0] ?? JSON.stringify(device);
}

/** `ScaleOp` for `ScaleOp<float>`. */
export function templateName(className: string): string {
  return className.replace(/<.*/s, "");
}
