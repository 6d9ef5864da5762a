import type { WorkspaceOptions } from "../workspace/workspace";
import type { EditorSettings } from "./protocol";

/** An editor may send anything, or nothing. A value of the wrong type counts as not set. */
export function readSettings(section: unknown): EditorSettings {
  const given: Partial<Record<keyof EditorSettings, unknown>> = section ?? {};
  const text = (value: unknown) => (typeof value === "string" ? value : "");
  const list = (value: unknown) => (Array.isArray(value) ? value.map(text).filter(Boolean) : []);
  return {
    configuration: text(given.configuration),
    catalog: text(given.catalog),
    releases: list(given.releases),
    defines: list(given.defines),
    undefines: list(given.undefines),
    includePaths: list(given.includePaths),
    codeLens: given.codeLens !== false,
    inlayHints: given.inlayHints !== false,
  };
}

/** The settings that the index depends on. */
export function indexOptions(settings: EditorSettings): Partial<WorkspaceOptions> {
  const { configuration, catalog, releases, defines, undefines, includePaths } = settings;
  return {
    configuration: configuration || undefined,
    catalog: catalog || undefined,
    releases,
    releasesOption: "oplens.releases",
    defines,
    undefines,
    includePaths,
  };
}
