import * as z from "zod/mini";
import { SEVERITIES } from "../../core/finding";
import { BUNDLED_RELEASES } from "../catalogs/releases";

const patterns = z.array(z.string());
const defines = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));

export const targetSchema = z.strictObject({ files: patterns, defines: z.optional(defines) });

function setting<Schema extends z.ZodMiniType>(schema: Schema, description: string) {
  return z.optional(schema).check(z.describe(description));
}

/** The shape of `oplens.json`. The build also publishes it as a JSON schema, so the descriptions show in the editor. */
export const settingsSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: setting(z.literal(1), "The format of this file. A file without it has format 1."),
  exclude: setting(patterns, "Files and folders to leave out, as .gitignore patterns from this file's folder."),
  defines: setting(defines, "Macros for all configurations. true means 1; false and null mean not defined."),
  includePaths: setting(z.array(z.string()), "Folders to search for headers, from this file's folder."),
  configurations: setting(
    z.record(z.string(), z.nullable(defines)),
    "The macros of each build to judge, beside default, cuda and rocm. null removes one of those.",
  ),
  targets: setting(
    z.record(z.string(), z.union([patterns, targetSchema])),
    'Groups of files that are never loaded with another group. Each is a list of .gitignore patterns, or has "files" and its own "defines".',
  ),
  catalog: setting(z.string(), 'What the frameworks have already registered: "bundled", "none" or a snapshot file.'),
  releases: setting(
    z.array(z.string().check(z.meta({ examples: BUNDLED_RELEASES.map(({ name }) => name) }))),
    'The bundled releases that the project supports, such as "torch-2.7". Without it, a pin in pyproject.toml or requirements*.txt chooses, or else the newest.',
  ),
  compileCommands: setting(
    z.union([z.string(), z.literal(false)]),
    "The compile_commands.json that gives each file its macros and include paths, or false to use none.",
  ),
  severity: setting(
    z.record(z.string(), z.enum([...SEVERITIES, "off"])),
    'The severity to report for a finding code, or "off".',
  ),
});

export type SettingsFile = z.infer<typeof settingsSchema>;
