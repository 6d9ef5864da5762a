import { insertAt, type Edit } from "../../../core/edit";
import { importOffset } from "../../../syntax/python/edit/module-text";
import { boundName, parseImports } from "../../../syntax/python/parse/imports";
import { outline } from "../../../syntax/python/parse/outline";

const FROM_TYPING = ["Optional", "Sequence"];

/** The edit that imports what `code` names and the module does not have yet. */
export function importsFor(file: string, text: string, code: string): Edit[] {
  const lines = missingImports(text, code);
  return lines === "" ? [] : [insertAt(file, importOffset(text), lines)];
}

export function missingImports(text: string, code: string): string {
  const imports = outline(text).imports.filter(({ parent }) => !parent);
  const bound = new Set(imports.flatMap(({ head }) => parseImports(text.slice(head.start, head.end)).map(boundName)));
  const lacks = (name: string) => !bound.has(name) && new RegExp(`(?<![\\w.])${name}[.[]`).test(code);
  const typing = FROM_TYPING.filter(lacks);
  return (
    (typing.length > 0 ? `from typing import ${typing.join(", ")}\n` : "") + (lacks("torch") ? "import torch\n" : "")
  );
}
