import * as z from "zod";
import { SEVERITIES } from "../core/finding";

const patterns = z.array(z.string());
const defines = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));

/** The shape of `oplens.json`. The build also publishes it as a JSON schema, so the descriptions show in the editor. */
export const settingsSchema = z
  .strictObject({
    $schema: z.string(),
    version: z.literal(1).describe("The format of this file. A file without it has format 1."),
    exclude: patterns.describe("Files and folders to leave out, as .gitignore patterns from this file's folder."),
    defines: defines.describe("Macros for all configurations. true means 1; false and null mean not defined."),
    includePaths: z.array(z.string()).describe("Folders to search for headers, from this file's folder."),
    configurations: z
      .record(z.string(), z.union([defines, z.null()]))
      .describe("The macros of each build to judge, beside default, cuda and rocm. null removes one of those."),
    targets: z
      .record(z.string(), patterns)
      .describe("Groups of files, as .gitignore patterns, that are never loaded with the files of another group."),
    catalog: z.string().describe('What the frameworks have already registered: "bundled", "none" or a snapshot file.'),
    compileCommands: z
      .union([z.string(), z.literal(false)])
      .describe("The compile_commands.json that gives each file's -D, -U and -I, or false to use none."),
    severity: z
      .record(z.string(), z.enum([...SEVERITIES, "off"]))
      .describe('The severity to report for a finding code, or "off".'),
  })
  .partial();

export type SettingsFile = z.infer<typeof settingsSchema>;
