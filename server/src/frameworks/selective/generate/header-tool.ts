// Does what TensorFlow's `print_selective_registration_header` does: reads models, selects the kernels that their nodes
// need, and writes them as `ops_to_register.h` or as an ops list. The command and the editor both call `selectKernels`.
import type { ModelFiles } from "../../../core/answers/model-check";
import type { Registry } from "../../../core/registry";
import { headerFor, headerForAll } from "./header";
import { ALL_OPS, DEFAULT_OPS, formatOpsList, parseDefaultOps } from "../model/pairs";
import { loadModels, type ModelFormat } from "../read/model";
import { select } from "./selection";

export interface SelectionRequest {
  /** Files, SavedModel folders, or folders of graphs. Messages name them as they are given here. */
  readonly models: readonly string[];
  /** Without it, each file's format is told from its content. */
  readonly format?: ModelFormat;
  /** As `--default_ops`. Without it, TensorFlow's three. */
  readonly defaultOps?: string;
  /** The ops for which to say what needs them. */
  readonly explain?: readonly string[];
  readonly output: "header" | "ops-list";
}

export interface SelectionOutput {
  /** The whole header or list. */
  readonly text: string;
  /** One sentence for each node that was left out: its file, its name, the reason and the types that have kernels. */
  readonly leftOut: readonly string[];
  /** Whatever else a person should read: skipped fields, an empty selection, and the explanations asked for. */
  readonly notes: readonly string[];
}

/** Selects the kernels that the models need. Throws `UserError` for a model that cannot be read. */
export function selectKernels(request: SelectionRequest, registry: Registry, files: ModelFiles): SelectionOutput {
  const { defaultOps = DEFAULT_OPS, explain = [] } = request;
  const defaults = parseDefaultOps(defaultOps);
  const models = request.models.flatMap((model) => loadModels(files, model, { format: request.format }));
  const { pairs, leftOut, explanations } = select(models, defaults, explain, registry);

  const notes = [...models.flatMap(({ warnings = [] }) => warnings), ...explanations];
  if (request.output === "header" && defaultOps === ALL_OPS) return { text: headerForAll(), leftOut, notes };
  if (pairs.length === 0) notes.push("Nothing is selected, so a build made from this has no ops.");
  return { text: request.output === "header" ? headerFor(pairs) : formatOpsList(pairs), leftOut, notes };
}
