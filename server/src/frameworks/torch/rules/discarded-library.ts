import { deletion, indentationAt, insertAt, nextLineStart, textAt, type Fix } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { freshName } from "../../../syntax/python/edit/module-text";
import { isShipped } from "../model/op";
import { localLibraries, type LocalLibrary } from "../read/python/facts";

/** A `Library` takes its registrations with it when it is garbage-collected. */
export const discardedLibrary = rule({
  code: "torch/discarded-library",
  severity: "warning",
  summary: "A Library is garbage-collected, with its registrations, because nothing keeps it.",
  *check(place: string, registry: Registry) {
    const readings = registry.get(localLibraries, place);
    const library = readings.find(isShipped) ?? readings[0];
    if (!library) return;
    const { variable } = library;
    yield {
      message:
        variable === undefined
          ? "Nothing holds this Library, so what it registers is silently undone at once."
          : `Only the local variable ${variable} holds this Library. All that it registers is silently undone when the function returns.`,
      at: library,
      fixes: () => (variable === undefined ? naming(library, registry) : [keeping(library, registry)]),
    };
  },
});

function naming({ span, movable }: LocalLibrary, registry: Registry): Fix[] {
  if (!movable) return [];
  const variable = freshName("_library", registry.text(span.file) ?? "");
  const edits = [insertAt(span.file, span.start, `${variable} = `), insertAt(span.file, span.end, `\n${variable}`)];
  return [{ title: "Keep the Library in a variable", edits }];
}

/** One that is made from the function's own values cannot move, so a module-level list keeps it. */
function keeping({ span, variable, topLevel, movable }: LocalLibrary, registry: Registry): Fix {
  const { file } = span;
  const text = registry.text(file) ?? "";
  if (movable) {
    const moved = insertAt(file, topLevel, `${textAt(text, span)}\n\n\n`);
    return { title: "Move the Library to module level", edits: [moved, deletion(span, registry)] };
  }
  const list = freshName("_libraries", text);
  const kept = insertAt(
    file,
    nextLineStart(text, span.end),
    `${indentationAt(text, span.start)}${list}.append(${variable})\n`,
  );
  return {
    title: "Keep the Library in a list at module level",
    edits: [insertAt(file, topLevel, `${list} = []\n\n\n`), kept],
  };
}
