import type { FactSink } from "../../../core/fact";
import { Stage } from "../../../core/scope";
import { Api } from "../../../syntax/python/api";
import { readRegistrations } from "../../../syntax/python/evaluate/evaluation";
import { Memo } from "../../../syntax/python/modules/memo";
import { ModuleFinder } from "../../../syntax/python/modules/module-finder";
import { Project } from "../../../syntax/python/modules/project";
import { SkimmingProject } from "../../../syntax/python/prefilter/skimming-project";
import type { PythonReader } from "../../../syntax/python/reader";
import { readUses } from "../../../syntax/python/uses/read-uses";
import type { Settings } from "../../settings/settings";
import { collectFacts, type Language } from "../language";

const READING = "reading";

/**
 * `--exhaustive` evaluates every file, and any other run only those that reach a framework's API. A large tree has too many
 * imports to record each look-up for each file, so the memo keeps what depends on what, and `forget` asks it.
 */
export function pythonLanguage(
  readers: readonly PythonReader[],
  { exhaustive }: Settings,
  followsChanges: boolean,
): Language {
  const api = new Api(readers);
  const memo = new Memo(followsChanges);
  return {
    stage: Stage.import,
    isCode: true,
    claims: (file) => file.endsWith(".py"),
    read: (file, files) =>
      memo.track(READING + files.releaseSet, file, () => {
        const project = exhaustive ? new Project(api, files, memo) : new SkimmingProject(api, files, memo);
        const [mayRegister, mayUse] = [exhaustive || project.reachesApi(file), exhaustive || project.reachesOps(file)];
        if (!mayRegister && !mayUse) return { facts: [] };
        const read = (sink: FactSink) =>
          project.withUnit(file, (unit) => {
            if (mayRegister) readRegistrations(unit, project, sink);
            if (mayUse) readUses(unit, project, sink);
          });
        return { facts: collectFacts(read) };
      }),
    forget(changes) {
      const dropped = memo.drop(changes.flatMap(({ file, kind }) => ModuleFinder.keysOf(file, kind !== "edited")));
      return dropped.filter(({ kind }) => kind.startsWith(READING)).map(({ name }) => name);
    },
  };
}
