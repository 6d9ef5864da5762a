import { insertAt, type Edit } from "../../../core/edit";
import type { Registry } from "../../../core/registry";

const CLOSES_NAMESPACE_AT_END = /^\}\s*\/\/\s*(?:end )?namespace tensorflow\s*$(?![^])/m;

/** Puts code at the end of a file, inside `namespace tensorflow`, and includes the headers that the file lacks. */
export function placed(file: string, code: string, headers: readonly string[], registry: Registry): readonly Edit[] {
  const text = registry.text(file) ?? "";
  const includes = headers
    .filter((header) => !text.includes(header))
    .map((header) => `#include "${header}"\n`)
    .join("");
  const wrapped = /^using namespace (?:::)?tensorflow;/m.test(text)
    ? code
    : `namespace tensorflow {\n\n${code}\n\n}  // namespace tensorflow`;
  if (text.trim() === "") return [{ span: { file, start: 0, end: text.length }, text: `${includes}\n${wrapped}\n` }];

  const close = text.search(CLOSES_NAMESPACE_AT_END);
  const main =
    close >= 0
      ? insertAt(file, close, `${code}\n\n`)
      : insertAt(file, text.length, `${text.endsWith("\n") ? "" : "\n"}\n${wrapped}\n`);
  // Before the first `#if` too, which may leave out all that follows it. A `#define` may have to precede the headers.
  const at = text.search(/^[ \t]*#[ \t]*(?:include|if)/m);
  return includes ? [main, insertAt(file, Math.max(at, 0), at < 0 ? `${includes}\n` : includes)] : [main];
}

/** A name for a class that the file does not use yet. */
export function className(op: string, suffix: string, file: string, registry: Registry): string {
  const text = registry.text(file) ?? "";
  const stem = op.slice(op.lastIndexOf(">") + 1).replace(/^[^A-Za-z]+|\W/g, "") + suffix;
  let name = `${stem}Op`;
  for (let number = 2; text.includes(name); number++) name = `${stem}${number}Op`;
  return name;
}
