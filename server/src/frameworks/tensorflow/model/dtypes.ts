/** A member of TensorFlow's `DataType` enum, by name. */
export type DType = `DT_${string}`;

/** Reads a table of types as specs spell them: `dtypes("half float")`. */
export function dtypes(names: string): DType[] {
  return names.split(" ").map((name): DType => `DT_${name.toUpperCase()}`);
}

/** In enum order, from 1. */
export const DTYPES: readonly DType[] = dtypes(
  "float double int32 uint8 int16 int8 string complex64 int64 bool qint8 quint8 qint32 bfloat16 qint16 quint16 " +
    "uint16 complex128 half resource variant uint32 uint64 float8_e5m2 float8_e4m3fn float8_e4m3fnuz " +
    "float8_e4m3b11fnuz float8_e5m2fnuz int4 uint4",
);

const REFERENCE_OFFSET = 100;

const BY_SPEC_NAME = new Map<string, DType>([
  ...DTYPES.map((dtype) => [specName(dtype), dtype] as const),
  ["float16", "DT_HALF"],
  ["float32", "DT_FLOAT"],
  ["float64", "DT_DOUBLE"],
]);

const REAL = dtypes("half bfloat16 float double int8 int16 int32 int64 uint8 uint16 uint32 uint64");
const QUANTIZED = dtypes("qint8 quint8 qint16 quint16 qint32");
const NUMBERS = [...REAL, ...QUANTIZED, ...dtypes("complex64 complex128")];

/** The words that stand for several types in an attr's spec. */
export const TYPE_CLASSES: ReadonlyMap<string, readonly DType[]> = new Map([
  ["numbertype", inEnumOrder(NUMBERS)],
  ["numerictype", inEnumOrder(NUMBERS)],
  ["realnumbertype", inEnumOrder(REAL)],
  ["realnumerictype", inEnumOrder(REAL)],
  ["quantizedtype", inEnumOrder(QUANTIZED)],
]);

/** `half` for `DT_HALF`. */
export function specName(dtype: string): string {
  return dtype.replace(/^DT_/, "").toLowerCase();
}

export function dtypeOfSpecName(name: string): DType | undefined {
  return BY_SPEC_NAME.get(name);
}

/** The type that a serialized graph means by an enum number. */
export function dtypeOfNumber(number: number): DType | undefined {
  if (number === 0) return "DT_INVALID";
  const referent = DTYPES[number - REFERENCE_OFFSET - 1];
  return referent ? `${referent}_REF` : DTYPES[number - 1];
}

export function isDType(value: unknown): value is DType {
  return DTYPES.includes(value as DType);
}

export function inEnumOrder(types: readonly DType[]): DType[] {
  return DTYPES.filter((dtype) => types.includes(dtype));
}

export const READING_ORDER: readonly DType[] = [
  ...new Set([...REAL, ...dtypes("complex64 complex128 bool string"), ...QUANTIZED, ...DTYPES]),
];

/** Floats, then integers by width, then the rest. */
export function inReadingOrder(types: readonly unknown[]): DType[] {
  return READING_ORDER.filter((dtype) => types.includes(dtype));
}
