/** The types that each `TF_CALL_…_TYPES` macro of a release stands for, by the macro's name less `TF_CALL_`. */
export type TypeFamilies = Readonly<Record<string, readonly string[]>>;

const words = (text: string) => text.split(" ");

const INTEGRAL = words("uint64 int64 uint32 uint16 int16 uint8 int8 int32");
const FLOAT = words("half bfloat16 float double");
const COMPLEX = words("complex64 complex128");
const QUANTIZED = words("qint8 quint8 qint32");
const REAL_NO_INT32 = [...FLOAT, ...words("uint64 int64 uint32 uint16 int16 uint8 int8")];
const REAL = [...INTEGRAL, ...FLOAT];
const NUMBER = [...REAL, ...COMPLEX];
const without = (types: readonly string[], unwanted: string) => types.filter((type) => type !== unwanted);

/** Those of TensorFlow 2.19, for when no snapshot says otherwise. A test holds them equal to the bundled catalog's. */
export const TYPE_FAMILIES: TypeFamilies = {
  INTEGRAL_TYPES: INTEGRAL,
  INTEGRAL_TYPES_NO_INT32: without(INTEGRAL, "int32"),
  FLOAT_TYPES: FLOAT,
  COMPLEX_TYPES: COMPLEX,
  REAL_NUMBER_TYPES: REAL,
  REAL_NUMBER_TYPES_NO_INT32: REAL_NO_INT32,
  REAL_NUMBER_TYPES_NO_BFLOAT16: without(REAL, "bfloat16"),
  NUMBER_TYPES: NUMBER,
  NUMBER_TYPES_NO_INT32: [...REAL_NO_INT32, ...COMPLEX],
  POD_TYPES: [...NUMBER, "bool"],
  POD_STRING_TYPES: [...NUMBER, "bool", "tstring"],
  ALL_TYPES: [...NUMBER, "bool", "tstring", "resource", "variant"],
  GPU_NUMBER_TYPES: FLOAT,
  GPU_NUMBER_TYPES_NO_HALF: words("float double"),
  GPU_ALL_TYPES: [...FLOAT, ...COMPLEX, "bool"],
  QUANTIZED_TYPES: QUANTIZED,
  SAVE_RESTORE_TYPES: [...without(NUMBER, "bfloat16"), ...QUANTIZED, "bool", "tstring"],
};
