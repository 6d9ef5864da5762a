import { Stage } from "../../../core/scope";
import { Api } from "../../../syntax/python/api";
import { readModule } from "../../../syntax/python/evaluate/evaluation";
import type { Memo } from "../../../syntax/python/modules/memo";
import { Project } from "../../../syntax/python/modules/project";
import type { PythonReader } from "../../../syntax/python/reader";
import type { Files } from "../../files/files";
import { collectFacts, type Language, type Reading, type RecordedFiles } from "../language";
import { Survey } from "./survey";

const READING = "reading";
const NOTHING: Reading = { facts: [] };

/** A large tree has too many imports to record each look-up for each file, so `forget` names what a change outdates. */
export function pythonLanguage(readers: readonly PythonReader[], workspace: Files, memo: Memo): Language {
  const api = new Api(readers);
  let survey: Survey | undefined;

  const claims = (file: string) => file.endsWith(".py");

  function read(file: string, files: RecordedFiles): Reading {
    if ((survey ??= new Survey(api, workspace)).rulesOut(file)) return NOTHING;
    return memo.track(READING, file, () => {
      const project = new Project(api, files, memo);
      if (!project.isWorthReading(file)) return NOTHING;
      return { facts: collectFacts((sink) => readModule(file, project, sink)) };
    });
  }

  return {
    stage: Stage.import,
    claims,
    read,
    forget(changes) {
      const dropped = memo.drop(changes.flatMap(({ file, kind }) => Project.keysOf(file, kind !== "edited")));
      const outdated = dropped.filter(({ kind }) => kind === READING).map(({ name }) => name);
      return [...outdated, ...(survey?.update(changes.map(({ file }) => file).filter(claims)) ?? [])];
    },
  };
}
