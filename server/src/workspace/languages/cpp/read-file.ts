import { LimitError } from "../../../core/errors";
import { isSource } from "../../../syntax/cpp/file-names";
import type { SourceFile } from "../../../syntax/cpp/preprocess/source-file";
import { identifiersOf, mentionsTrigger, triggersIn } from "../../../syntax/cpp/triggers";
import type { Reading } from "../language";
import { mergeConfigurations } from "./merge-configurations";
import { readOffBranches } from "./off-branches";
import { ownedBy, type FileRoles } from "./ownership";
import type { UnitReader } from "./unit-reader";

/** Reads a file in each configuration, and once more for the branches that none turns on. */
export function readFile(reader: UnitReader, roles: FileRoles): Reading {
  const { main, compilation } = reader.task;
  try {
    const variants = compilation.configurations.map(({ name, environment }) => ({ name, ...reader.read(environment) }));
    return ownedBy(main, [...mergeConfigurations(variants), ...readOffBranches(reader, variants)], variants, roles);
  } catch (error) {
    if (error instanceof LimitError && !mayRegister(reader, roles)) return { facts: [] };
    throw error;
  }
}

/** A table of numbers may pass a limit too. That is worth a finding only where a trigger is within the file's reach. */
function mayRegister({ latestRun, task: { triggers } }: UnitReader, roles: FileRoles): boolean {
  if (!latestRun) return true;
  const files = new Set(latestRun.inclusions.map(({ file }) => file));
  const reportsItself = (file: SourceFile) =>
    file !== latestRun.main && isSource(file.path) && roles.isListed(file.path);
  return [...files].some(
    (file) =>
      !reportsItself(file) &&
      mentionsTrigger(
        identifiersOf(file),
        latestRun.macros,
        file === latestRun.main ? triggers.all : triggersIn(file, triggers),
      ),
  );
}
