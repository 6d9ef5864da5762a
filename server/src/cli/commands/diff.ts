import { Option, type Command } from "commander";
import type { Diff } from "../../core/answers/change";
import { UserError } from "../../core/errors";
import { FRAMEWORKS } from "../../frameworks";
import { changesAsJson, changesAsMarkdown, changesAsText } from "../../render/changes";
import { Positions } from "../../render/positions";
import { diffBetween } from "../../workspace/changes/compare";
import { filesWithUnread } from "../../workspace/changes/uncompared";
import { changesOnUpgrade } from "../../workspace/changes/upgrade";
import { releaseNamed, unknownRelease } from "../../workspace/settings/releases";
import { outputColors, print, warn } from "../output";
import {
  addSourceOptions,
  commaSeparated,
  positionsIn,
  readSources,
  revisionNamed,
  type SourceOptions,
} from "../source-options";

const FORMATS = ["text", "markdown", "json"] as const;

interface DiffOptions extends SourceOptions {
  readonly format: (typeof FORMATS)[number];
  readonly releases?: readonly string[];
  readonly failOnBreaking?: boolean;
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command("diff")
    .description("say what changed in ops, schemas and kernels: since a git revision, or between two releases")
    .usage("[options] <revision> [path...]\n       oplens diff [options] --releases <old,new> [path...]")
    .argument("[revision]", "a commit, branch or tag; main... is where this branch left main")
    .argument("[path...]", "folders or files to read (default: the working directory)")
    .addOption(new Option("--format <format>", "the output's format").choices(FORMATS).default("text"))
    .addOption(
      new Option("--releases <old,new>", "what changes for these files from one bundled release to another")
        .argParser(commaSeparated)
        .conflicts(["release", "catalog"]),
    )
    .option("--fail-on-breaking", "exit 1 if a call that worked may now fail");
  addSourceOptions(command).action((first: string | undefined, rest: string[], options: DiffOptions) => {
    const orHere = (paths: string[]) => (paths.length > 0 ? paths : ["."]);
    if (options.releases) return diffReleases(options.releases, orHere([first ?? [], rest].flat()), options);
    if (first === undefined) throw new UserError("diff needs a revision, such as HEAD or main, or --releases OLD,NEW");
    return diffRevision(first, orHere(rest), options);
  });
}

async function diffRevision(name: string, paths: string[], options: DiffOptions): Promise<void> {
  const workspace = await readSources(paths, { ...options, revision: revisionNamed(name, paths) });
  const after = workspace.frozenRegistry();
  const before = (await workspace.rewind()).registry;
  const diff = diffBetween(workspace.frameworks, { before, after }, `since ${name}`);
  printDiff(diff, new Positions(after, process.cwd()), options);
}

async function diffReleases(names: readonly string[], paths: string[], options: DiffOptions): Promise<void> {
  const { family, releases } = releasePair(names);
  const workspace = await readSources(paths, { ...options, release: names });
  const changes = changesOnUpgrade(workspace, family, releases);
  const range = `from ${releases.before} to ${releases.after}`;
  printDiff({ range, changes, uncompared: filesWithUnread(workspace.registry) }, positionsIn(workspace), options);
}

function releasePair(names: readonly string[]) {
  const [before, after, third] = names.map((name) => {
    const release = releaseNamed(name);
    if (!release) throw new UserError(unknownRelease(name));
    return release;
  });
  const family = FRAMEWORKS.find(({ id }) => id === before?.bundled.framework && id === after?.bundled.framework);
  if (!before || !after || !family || third || before.name === after.name)
    throw new UserError("--releases takes two releases of one framework, as in torch-2.7,torch-2.14");
  for (const { name, bundled } of [before, after])
    if (name !== bundled.name) warn(`${name} is not bundled, so the nearest, ${bundled.name}, stands in`);
  return { family, releases: { before: before.name, after: after.name } };
}

function printDiff(diff: Diff, positions: Positions, options: DiffOptions): void {
  const formats = {
    text: () => changesAsText(diff, positions, outputColors()),
    markdown: () => changesAsMarkdown(diff, positions),
    json: () => changesAsJson(diff, positions),
  };
  if (options.failOnBreaking && diff.changes.some(({ breaking }) => breaking)) process.exitCode = 1;
  print(formats[options.format]());
}
