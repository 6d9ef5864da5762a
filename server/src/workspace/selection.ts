import { UserError } from "../core/errors";
import type { Registry } from "../core/registry";

export interface SelectionRequest {
  /** Files, or SavedModel folders. Messages name them as they are given here. */
  readonly models: readonly string[];
  /** Without it, each file's format is told from its content. */
  readonly format?: "rawproto" | "textproto" | "ops_list";
  /** As `--default_ops`. Without it, TensorFlow's three. */
  readonly defaultOps?: string;
  readonly output: "header" | "ops-list";
}

export interface SelectionResult {
  /** The whole header or list. */
  readonly text: string;
  /** One sentence for each node that was left out: its file, its name, the reason and the types that have kernels. */
  readonly leftOut: readonly string[];
}

/** Selects the kernels that the models need. Throws `UserError` for a model that cannot be read. */
export function selectKernels(request: SelectionRequest, registry: Registry): SelectionResult {
  void registry;
  throw new UserError(`Cannot read ${request.models.join(", ")} yet.`);
}
