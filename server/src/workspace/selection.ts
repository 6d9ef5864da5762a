import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { UserError } from "../core/errors";
import type { Registry } from "../core/registry";
import { headerFor, headerForAll } from "../frameworks/selective/generate/header";
import { ALL_OPS, DEFAULT_OPS, formatOpsList, parseDefaultOps } from "../frameworks/selective/model/pairs";
import { readModel, type Model, type ModelFormat } from "../frameworks/selective/read/model";
import { select } from "../frameworks/selective/generate/selection";
import { cannotRead, statOf } from "./files/disk";

/** What a SavedModel's folder may hold, the preferred first. */
export const SAVED_MODEL_FILES = ["saved_model.pb", "saved_model.pbtxt"];

export interface SelectionRequest {
  /** Files, or SavedModel folders. Messages name them as they are given here. */
  readonly models: readonly string[];
  /** Without it, each file's format is told from its content. */
  readonly format?: ModelFormat;
  /** As `--default_ops`. Without it, TensorFlow's three. */
  readonly defaultOps?: string;
  /** The ops for which to say what needs them. */
  readonly explain?: readonly string[];
  readonly output: "header" | "ops-list";
}

export interface SelectionResult {
  /** The whole header or list. */
  readonly text: string;
  /** One sentence for each node that was left out: its file, its name, the reason and the types that have kernels. */
  readonly leftOut: readonly string[];
  /** Whatever else a person should read: skipped fields, an empty selection, and the explanations asked for. */
  readonly notes: readonly string[];
}

/** Selects the kernels that the models need. Throws `UserError` for a model that cannot be read. */
export function selectKernels(request: SelectionRequest, registry: Registry): SelectionResult {
  const { defaultOps = DEFAULT_OPS, explain = [] } = request;
  const defaults = parseDefaultOps(defaultOps);
  const models = request.models.map((model) => loadModel(model, request.format));
  const { pairs, leftOut, explanations } = select(models, defaults, explain, registry);

  const notes = [...models.flatMap(({ warnings = [] }) => warnings), ...explanations];
  if (request.output === "header" && defaultOps === ALL_OPS) return { text: headerForAll(), leftOut, notes };
  if (pairs.length === 0) notes.push("Nothing is selected, so a build made from this has no ops.");
  return { text: request.output === "header" ? headerFor(pairs) : formatOpsList(pairs), leftOut, notes };
}

function loadModel(given: string, format: ModelFormat | undefined): Model {
  if (!statOf(given)?.isDirectory()) return loadFile(given, format);
  const file = SAVED_MODEL_FILES.map((name) => path.join(given, name)).find(existsSync);
  if (!file) throw new UserError(`${given} is a folder with no ${SAVED_MODEL_FILES.join(" or ")}.`);
  // The user named no file, so the flag says nothing about this one.
  return loadFile(file, undefined);
}

function loadFile(file: string, format: ModelFormat | undefined): Model {
  return readModel(file, readBytes(file), format);
}

function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new UserError(cannotRead(file, error));
  }
}
