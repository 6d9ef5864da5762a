import { parse } from "shell-quote";
import * as z from "zod/mini";
import { ensure } from "../../core/collections";
import { UserError } from "../../core/errors";
import type { Defines } from "../../syntax/cpp/preprocess/environment";
import { parseDefine } from "./configurations";
import { readJson, type FileSystem } from "../files/file-system";
import { canonicalPath, folderOf } from "../files/paths";

export interface Flags {
  readonly defines: Defines;
  readonly includePaths: readonly string[];
}

/** The `-D`, `-U` and `-I` of each file in a compilation database. A file that is compiled twice keeps its first. */
export function readCompileCommands(fileSystem: FileSystem, database: string): (file: string) => Flags | undefined {
  const entry = z.object({
    directory: z.string(),
    file: z.string(),
    arguments: z.optional(z.array(z.string())),
    command: z.optional(z.string()),
  });
  const entries = z.array(entry).safeParse(readJson(fileSystem, database)).data;
  if (!entries) throw new UserError(`${database} is not a list of commands, each with "directory" and "file"`);

  const commands = new Map<string, () => Flags>();
  for (const each of entries) {
    const directory = canonicalPath(each.directory, folderOf(database));
    let flags: Flags | undefined;
    const get = () => (flags ??= flagsOf(each.arguments ?? words(each.command ?? ""), directory));
    ensure(commands, canonicalPath(each.file, directory), () => get);
  }
  return (file) => commands.get(file)?.();
}

function words(command: string): string[] {
  // On Windows a backslash separates folders, and escapes only a quote.
  const portable = process.platform === "win32" ? command.replace(/\\(?!")/g, "/") : command;
  return parse(portable.replaceAll("${", "$\\{"), (name) => `$${name}`).filter((word) => typeof word === "string");
}

function flagsOf(args: readonly string[], directory: string): Flags {
  const defines: Record<string, string | null> = {};
  const includePaths: string[] = [];
  const isMicrosoft = /\bcl(\.exe)?$/i.test(args[0] ?? "");
  for (let index = 1; index < args.length; index++) {
    const [, lead, flag, attached] = /^([-/])([DUI]|isystem|iquote)=?([^]*)$/.exec(args[index] ?? "") ?? [];
    if (!flag || (lead === "/" && !isMicrosoft)) continue;
    const value = attached || (args[++index] ?? "");
    const define = flag === "D" ? parseDefine(value) : undefined;
    if (define) defines[define[0]] = define[1];
    else if (flag === "U") defines[value] = null;
    else if (flag !== "D") includePaths.push(canonicalPath(value, directory));
  }
  return { defines, includePaths };
}
