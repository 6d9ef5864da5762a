import { openSnapshot } from "../../core/catalog";
import { UserError } from "../../core/errors";
import { FRAMEWORKS } from "../../frameworks";
import type { FrameworkPlugin } from "../../frameworks/plugin";
import type { CppReader } from "../../syntax/cpp/reader";
import type { Settings } from "../settings/settings";
import { snapshotOf } from "./catalogs";

/** The frameworks' C++ readers, each with the helper macros of the release that the user's snapshot records. */
export function cppReadersFor(settings: Settings): CppReader[] {
  return FRAMEWORKS.flatMap((framework) => {
    const { cpp } = framework;
    return cpp ? { ...cpp, prelude: () => recordedPrelude(framework, settings) ?? cpp.prelude?.() ?? "" } : [];
  });
}

function recordedPrelude(framework: FrameworkPlugin, settings: Settings): string | undefined {
  const { catalog } = framework;
  if (!catalog || !framework.preludeFor) return undefined;
  try {
    const recorded = snapshotOf(settings)[catalog.name];
    return recorded === undefined ? undefined : framework.preludeFor(openSnapshot(catalog, recorded));
  } catch (error) {
    // `Catalogs` reports a broken snapshot.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
