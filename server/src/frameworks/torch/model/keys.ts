/** PyTorch's dispatch keys, under every name that C++, Python and older releases give them. */

export const IMPLICIT = "CompositeImplicitAutograd";
export const EXPLICIT = "CompositeExplicitAutograd";
export const NON_FUNCTIONAL = "CompositeExplicitAutogradNonFunctional";
export const NESTED = "CompositeImplicitAutogradNestedTensor";
export const BATCHED_DECOMPOSITION = "FuncTorchBatchedDecomposition";

/** The keys of one release. `KEY_SPACE` has those of all supported ones, and a pinned catalog brings its own. */
export interface KeySpace {
  /** The rows of a table, lowest priority first. */
  readonly rows: readonly string[];
  /** The rows that each alias key can fill. */
  readonly aliases: ReadonlyMap<string, ReadonlySet<string>>;
}

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Lowest priority first, as are all lists of keys here. */
export const BACKENDS: readonly string[] = words(
  "CPU CUDA HIP XLA MPS IPU XPU HPU VE Lazy MTIA MAIA PrivateUse1 PrivateUse2 PrivateUse3 Meta",
);

const perBackend = (prefix: string, backends = BACKENDS): string[] => backends.map((backend) => prefix + backend);

/** The backend keys whose autograd key is `AutogradOther`. */
export const OTHER_BACKEND_KEYS: readonly string[] = [
  ...words("FPGA Vulkan Metal"),
  ...perBackend("Quantized"),
  ...words("CustomRNGKeyId MkldnnCPU"),
  ...perBackend("Sparse"),
  ...perBackend("SparseCsr"),
];

export const NESTED_KEYS: readonly string[] = perBackend("NestedTensor");
const AUTOGRAD_KEYS = ["AutogradOther", ...perBackend("Autograd"), "AutogradNestedTensor"];

/** Those of 2.14, and `Named`, which 2.7 still has. */
const RUNTIME_KEYS: readonly string[] = [
  ...BACKENDS,
  ...OTHER_BACKEND_KEYS,
  ...NESTED_KEYS,
  ...words("BackendSelect Fake Python FuncTorchDynamicLayerBackMode Functionalize Named Conjugate Negative ZeroTensor"),
  "ADInplaceOrView",
  ...AUTOGRAD_KEYS,
  "Tracer",
  ...perBackend("Autocast", words("CPU MTIA MAIA XPU IPU HPU XLA MPS CUDA PrivateUse1")),
  ...words(`
    FuncTorchBatched BatchedNestedTensor FuncTorchVmapMode Batched VmapMode FuncTorchGradWrapper DeferredInit
    PythonTLSSnapshot FuncTorchDynamicLayerFrontMode TESTING_ONLY_GenericWrapper TESTING_ONLY_GenericMode PreDispatch
    PythonDispatcher`),
];

const EXPLICIT_ROWS = ["Undefined", ...BACKENDS, ...OTHER_BACKEND_KEYS];

export const KEY_SPACE: KeySpace = {
  rows: ["Undefined", ...RUNTIME_KEYS],
  aliases: new Map([
    ["Autograd", new Set(AUTOGRAD_KEYS)],
    [IMPLICIT, new Set([...EXPLICIT_ROWS, ...NESTED_KEYS, ...AUTOGRAD_KEYS])],
    [BATCHED_DECOMPOSITION, new Set(["FuncTorchBatched"])],
    [NESTED, new Set([...NESTED_KEYS, "AutogradNestedTensor"])],
    [EXPLICIT, new Set(EXPLICIT_ROWS)],
    [NON_FUNCTIONAL, new Set(EXPLICIT_ROWS.filter((row) => !/^Sparse(?!Csr)|XLA$|Lazy$/.test(row)))],
  ]),
};

export const ALIAS_KEYS: readonly string[] = [...KEY_SPACE.aliases.keys()];

/** A kernel can be registered at these, but no tensor has one alone, so it fills no row. */
const FUNCTIONALITY_KEYS = words("Dense Quantized Sparse SparseCsr NestedTensor AutogradFunctionality");

/** Every key by today's name. */
export const ALL_KEYS: ReadonlySet<string> = new Set([...KEY_SPACE.rows, ...ALIAS_KEYS, ...FUNCTIONALITY_KEYS]);

export function isAlias(key: string): boolean {
  return KEY_SPACE.aliases.has(key);
}

const DEVICE_KEYS = new Set([...BACKENDS, ...OTHER_BACKEND_KEYS, ...NESTED_KEYS]);

/** Whether a key stands for a kind of tensor (`CUDA`, `SparseCPU`), not for a layer above them. */
export function isBackendKey(key: string): boolean {
  return DEVICE_KEYS.has(key);
}

/** `CUDA` for `CUDA`, `SparseCUDA` and `AutogradCUDA`. Undefined for a key that all backends share. */
export function backendOf(key: string): string | undefined {
  const backend = key.replace(/^(Quantized|SparseCsr|Sparse|NestedTensor|Autograd)/, "");
  return BACKENDS.includes(backend) ? backend : undefined;
}

/** The autograd key of tensors with this backend key. HIP and VE have keys of their own, but do not use them. */
export function autogradKeyOf(key: string, space = KEY_SPACE): string {
  const own = `Autograd${backendOf(key) ?? "Other"}`;
  return space.aliases.get("Autograd")?.has(own) && !/(HIP|VE)$/.test(own) ? own : "AutogradOther";
}

const CPP_SYNONYMS = new Map([
  ["CatchAll", IMPLICIT],
  ["DefaultBackend", EXPLICIT],
  ["Autocast", "AutocastCUDA"],
  ["CPUTensorId", "CPU"],
  ["CUDATensorId", "CUDA"],
  ...[1, 2, 3].map((n) => [`PrivateUse${n}_PreAutograd`, `AutogradPrivateUse${n}`] as const),
]);

/** The key that an enumerator of `c10::DispatchKey` means. `CatchAll` is no key at all, so callers test it first. */
export function cppKey(enumerator: string): string | undefined {
  return ALL_KEYS.has(enumerator) ? enumerator : CPP_SYNONYMS.get(enumerator);
}

/** Today's name for any name that a key has had, `Math` included. */
export function currentKey(name: string): string | undefined {
  return name === "Math" ? IMPLICIT : cppKey(name);
}

const PARSED_SPARSE_BACKENDS = words("CPU CUDA HIP MPS XPU VE PrivateUse1 Meta");

/** The strings that 2.7 or 2.14 takes as a key, from Python and in `STABLE_TORCH_LIBRARY_IMPL`. */
export const PYTHON_KEYS: ReadonlySet<string> = new Set([
  ...[...ALL_KEYS].filter((key) => BACKENDS.includes(key) || backendOf(key) === undefined),
  ...perBackend("Autograd").filter((key) => !/(HIP|VE|MTIA|MAIA)$/.test(key)),
  ...perBackend("Quantized", words("CPU CUDA XPU PrivateUse1")),
  ...perBackend("NestedTensor", words("CPU CUDA XPU HPU PrivateUse1 Meta")),
  ...perBackend("Sparse", PARSED_SPARSE_BACKENDS),
  ...perBackend("SparseCsr", PARSED_SPARSE_BACKENDS),
]);

/** Each device type, as `torch.device` spells it, with the key of its dense tensors. */
export const DEVICE_TYPES: ReadonlyMap<string, string> = new Map([
  ...[...BACKENDS, "FPGA", "Vulkan"]
    .filter((key) => !key.startsWith("PrivateUse"))
    .map((key) => [key.toLowerCase(), key] as const),
  ["privateuseone", "PrivateUse1"],
]);

/** The names that well-known plug-ins give to PrivateUse1. Any other plug-in may choose its own. */
export const PLUGIN_DEVICES: readonly string[] = words("npu mlu musa gcu supa sdaa openreg");

/** The device type whose dense tensors have this key. */
export function deviceTypeOf(key: string | undefined): string | undefined {
  return [...DEVICE_TYPES].find(([, each]) => each === key)?.[0];
}

/** The key for a `c10::DeviceType` as C++ spells it: `CUDA` in `DeviceType::CUDA`, or `kCUDA`. */
export function cppDeviceKey(name: string): string | undefined {
  const key = name.replace(/^k/, "");
  return key === "Metal" || [...DEVICE_TYPES.values()].includes(key) ? key : undefined;
}
