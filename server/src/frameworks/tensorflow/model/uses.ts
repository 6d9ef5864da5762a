import { ensure, groupBy, unique } from "../../../core/collections";
import type { OpUse, Topic } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { tensorflowCatalog } from "./catalog";
import { definitions } from "./facts";

/** Marks a name as that of an op's Python function. Alone, `add` would also mean PyTorch's op. */
export const WRAPPER_PREFIX = "op_library.";

/** Keyed by `wrapperName`. Its `name` is the op's, or that of its Python function after `WRAPPER_PREFIX`. */
export interface TensorFlowUse extends OpUse {
  /** The `spanKey` of the name of the Python function that it stands in. */
  readonly within?: string;
  /** It is a call, every run of that function makes it, and nothing catches its failure. */
  readonly isSure?: boolean;
  readonly isInCustomGradient?: boolean;
}

export const uses: Topic<TensorFlowUse> = { name: "tf/use" };

/** Each `tf.function(jit_compile=True)` that is sure to trace a function, keyed by the `spanKey` of that function's name. */
export const compiledFunctions: Topic = { name: "tf/compiled-function" };

const opsByWrapper = new WeakMap<readonly string[], Map<string, string[]>>();

/** `Lab>TopKV2` is `lab_top_kv2`, by `GenerateLowerCaseOpName` in python_op_gen. */
export function wrapperName(op: string): string {
  return op.replace(/>|(?<=[a-z])(?=[A-Z])|(?<=[^>])(?=[A-Z][a-z])/g, "_").toLowerCase();
}

/** The defined ops whose Python function has this name. */
export function opsCalledAs(wrapper: string, registry: Registry): string[] {
  const builtIn = registry.catalog(tensorflowCatalog)?.opNames();
  const inCatalog = builtIn && ensure(opsByWrapper, builtIn, () => groupBy(builtIn, wrapperName)).get(wrapper);
  return unique([...registry.keysBy(definitions, wrapperName, wrapper), ...(inCatalog ?? [])]);
}

/** The op that a use means, where that is one. */
export function opOfUse({ name }: TensorFlowUse, registry: Registry): string | undefined {
  if (!name.startsWith(WRAPPER_PREFIX)) return name;
  const [only, second] = opsCalledAs(name.slice(WRAPPER_PREFIX.length), registry);
  return second === undefined ? only : undefined;
}
