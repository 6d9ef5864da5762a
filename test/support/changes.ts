import { changesBetween } from "../../server/src/workspace/changes/compare";
import { openFixture } from "./fixture";

/** The changes from one fixture to another. */
export async function changesOf(before, after, options = {}) {
  const [old, now] = [await openFixture(before, options), await openFixture(after, options)];
  return changesBetween(now.workspace.frameworks, { before: old.registry, after: now.registry });
}

/** Each as one line, after `!` if it is breaking and `?` if it is uncertain. */
export async function linesOf(before, after, options = {}) {
  return (await changesOf(before, after, options)).map(
    ({ breaking, isUncertain, op, summary, configurations }) =>
      `${breaking ? "! " : isUncertain ? "? " : ""}${op}: ${summary}${configurations ? ` [${configurations}]` : ""}`,
  );
}
