// What a comparison of two registries cannot see, so that "no change" is never said for lack of reading.
import { mapSides, type Sides, type UncomparedFile } from "../../core/answers/change";
import { ensure, groupBy, unique } from "../../core/collections";
import type { Registry } from "../../core/registry";
import { compareText } from "../../core/span";
import { listed } from "../../core/text/wording";
import type { Framework } from "../../core/framework";
import { writtenRegistrations } from "../queries/summary";
import { listUnread } from "../queries/unread";

interface HiddenCode {
  readonly file: string;
  /** The macro that keeps it off. Without one, it is a whole file in which something is unread. */
  readonly macro?: string;
  readonly text: string;
}

/** The files in which hidden code differs, spacing aside. Code that only moved does not. */
export function uncomparedFiles(frameworks: readonly Framework[], registries: Sides<Registry>): UncomparedFile[] {
  const { before, after } = mapSides(registries, (side) => hiddenCodeIn(frameworks, side));
  const notIn = (side: readonly HiddenCode[]) => {
    const texts = new Set(side.map(({ text }) => text));
    return ({ text }: HiddenCode) => !texts.has(text);
  };
  const differing = [...after.filter(notIn(before)), ...before.filter(notIn(after))];
  return [...groupBy(differing, ({ file }) => file)]
    .map(([file, parts]) => ({
      file,
      reason: parts.some(({ macro }) => macro === undefined)
        ? "it changed, and has registrations that could not be read"
        : `registrations changed behind ${listed(unique(parts.flatMap(({ macro }) => macro ?? [])))}, which nothing sets`,
    }))
    .sort((a, b) => compareText(a.file, b.file));
}

/** For two releases, where no file differs, but what is unread may mean something else in each. */
export function filesWithUnread(registry: Registry): UncomparedFile[] {
  return unreadFilesIn(registry).map((file) => ({ file, reason: "it has registrations that could not be read" }));
}

function unreadFilesIn(registry: Registry): string[] {
  return unique(listUnread(registry, () => 1).map(({ span }) => span.file));
}

function hiddenCodeIn(frameworks: readonly Framework[], registry: Registry): HiddenCode[] {
  const texts = new Map<string, string>();
  const textOf = (file: string) => ensure(texts, file, () => registry.text(file) ?? "");
  const withoutSpacing = (text: string) => text.replace(/\s+/g, "");
  const unreadFiles = unreadFilesIn(registry);
  const behindMacros = [...writtenRegistrations(frameworks, registry)].flatMap(({ fact: { scope, span, op } }) => {
    if (scope.off === undefined) return [];
    const code = textOf(span.file).slice(span.start, span.end);
    return { file: span.file, macro: scope.off, text: `${op} ${withoutSpacing(code)}` };
  });
  return [...unreadFiles.map((file) => ({ file, text: withoutSpacing(textOf(file)) })), ...behindMacros];
}
