import { Argument, InvalidArgumentError, type Command } from "commander";
import { unique } from "../core/collections";
import { UserError } from "../core/errors";
import { counted } from "../core/text/wording";
import { Positions } from "../render/positions";
import { findRevision, type Revision } from "../workspace/changes/revision";
import { disk } from "../workspace/files/disk";
import { readWorkspace } from "../workspace/open";
import { canonicalPath } from "../workspace/files/paths";
import type { Workspace } from "../workspace/workspace";
import { progress, warn } from "./output";

export interface SourceOptions {
  readonly define?: readonly string[];
  readonly undefine?: readonly string[];
  readonly include?: readonly string[];
  readonly configuration?: string;
  readonly catalog?: string;
  readonly release?: readonly string[];
  readonly exhaustive?: boolean;
  /** No option of its own: a command sets it from the name that it was given. */
  readonly revision?: Revision;
}

export function pathsArgument(): Argument {
  return new Argument("[path...]", "folders or files to read").default(["."], "the working directory");
}

/** The options of every command that reads sources. */
export function addSourceOptions(command: Command, { takesSeveralReleases = false } = {}): Command {
  return command
    .hook("preAction", () => (takesSeveralReleases ? undefined : refuseSeveralReleases(command)))
    .optionsGroup("Reading the sources:")
    .option("-D, --define <macro>", "define a macro, as NAME or NAME=VALUE", macros(/^[A-Za-z_]\w*($|[=(])/))
    .option("-U, --undefine <macro>", "treat a macro as surely undefined", macros(/^[A-Za-z_]\w*$/))
    .option("-I, --include <dir>", "look for included files here too", repeated)
    .option("--configuration <name>", "read only this one: default, cuda, rocm, or one from oplens.json")
    .option("--catalog <catalog>", "what the frameworks already register: bundled, none, or a snapshot's file")
    .option("--release <name>", "judge by this bundled release, such as torch-2.7; check takes several", commaSeparated)
    .option("--exhaustive", "use no shortcut: slower, with the same output")
    .optionsGroup("Options:");
}

export async function readSources(
  paths: readonly string[],
  options: SourceOptions,
  read = readWorkspace,
): Promise<Workspace> {
  const workspace = await read({
    root: process.cwd(),
    paths,
    defines: options.define,
    undefines: options.undefine,
    includePaths: options.include,
    configuration: options.configuration,
    catalog: options.catalog,
    releases: options.release,
    exhaustive: options.exhaustive,
    revision: options.revision,
    log: warn,
    onProgress: progress?.show,
  });
  const [skipped, ...others] = paths.filter(
    (path) => !workspace.claims(canonicalPath(path)) && disk.stat(path)?.kind === "file",
  );
  const rest = others.length > 0 ? ` and ${counted(others.length, "more file")}` : "";
  if (skipped) warn(`skipped ${skipped}${rest}: excluded, or not a kind of file that holds registrations`);
  return workspace;
}

export function revisionNamed(name: string, paths: readonly string[]): Revision {
  return findRevision(name, { root: process.cwd(), paths, log: warn });
}

export function positionsIn(workspace: Workspace): Positions {
  return new Positions(workspace.registry, process.cwd());
}

/** Collects the values of an option that may be given many times. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function commaSeparated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...value.split(",").map((name) => name.trim())];
}

function refuseSeveralReleases(command: Command): void {
  const { release = [] } = command.opts<SourceOptions>();
  const frameworks = unique(release).map((name) => name.replace(/-.*/, ""));
  if (unique(frameworks).length < frameworks.length)
    throw new UserError(`${command.name()} takes one --release for each framework; only check takes several`);
}

function macros(pattern: RegExp): typeof repeated {
  return (value, earlier) => {
    if (!pattern.test(value)) throw new InvalidArgumentError("It is not the name of a macro.");
    return repeated(value, earlier);
  };
}
