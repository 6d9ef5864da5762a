import { UserError } from "../../core/errors";
import type { Framework } from "../../core/framework";
import type { CheckableModel, ModelFiles } from "../../core/answers/model-check";

/** Asks each framework in turn whether the file or folder is a model of its own. Throws `UserError` for a bad one. */
export async function openModel(
  path: string,
  frameworks: readonly Framework[],
  files: ModelFiles,
): Promise<CheckableModel> {
  for (const framework of frameworks) {
    const model = await framework.readModel?.(path, files);
    if (model) return model;
  }
  throw new UserError(`${path} is no model that OpLens can read.`);
}
