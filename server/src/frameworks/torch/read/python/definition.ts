import type { SourceString } from "../../../../core/text/source-string";
import { substring } from "../../../../syntax/python/values/strings";
import type { TorchDefinition } from "../../model/facts";
import { parseSchema } from "../../schema";
import { registerDefinition, registerInferredDefinition, type Site, type TargetLibrary } from "../register";

/** A class by its module's path. `torch.Tensor` and its like are slips for a schema's own types. */
const PYTHON_CLASS = /^(?!(torch|typing)\.\w+$)\w+(\.\w+)+$/;

/** Recent releases let Python register any class as an opaque type, so a schema that names one is unknown, not wrong. */
export function defineBySchema(
  site: Site,
  target: TargetLibrary,
  written: SourceString,
  details: Pick<TorchDefinition, "guarded" | "tag" | "mutatesArgs">,
): ReturnType<typeof registerDefinition> {
  const { problem } = written.value.includes(".") ? parseSchema(written.value) : {};
  const open = written.value.indexOf("(");
  const isOpaque =
    problem && 0 < open && open < problem.start && PYTHON_CLASS.test(written.value.slice(problem.start, problem.end));
  if (!isOpaque) return registerDefinition(site, target, written, details);
  const op = registerInferredDefinition(site, target, substring(written, 0, open).text, undefined, details);
  return op === undefined ? undefined : { op };
}
