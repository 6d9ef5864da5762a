import type { CheckableModel, ModelFiles } from "../../../core/answers/model-check";
import { loadModels } from "../read/model";
import { checkModels, devicesOnOffer } from "./check";

/** Anything that `header` reads. Throws `UserError` for any other file, so it is the last reader to be asked. */
export function readModel(path: string, files: ModelFiles): CheckableModel {
  const models = loadModels(files, path, { withLinks: true });
  return { devices: devicesOnOffer, check: (target, registry) => checkModels(models, target, registry) };
}
