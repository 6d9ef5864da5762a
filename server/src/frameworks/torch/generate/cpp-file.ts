import { indentationAt, insertAt, lineStart, type Edit } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { libraries, type CppBlock, type Library } from "../model/facts";
import { conditionsBetween } from "../../../syntax/cpp/conditions-text";

type WrittenLibrary = Library & { readonly block: CppBlock };

/** The user's file, and the insertions that a generator collects for it. */
export class CppFile {
  readonly text: string;
  readonly blocks: readonly WrittenLibrary[];
  readonly stable: boolean;
  private readonly insertions = new Map<number, string>();

  constructor(
    readonly path: string,
    registry: Registry,
  ) {
    this.text = registry.text(path) ?? "";
    const all = registry.keys(libraries).flatMap((namespace) => registry.get(libraries, namespace));
    this.blocks = all.filter((library): library is WrittenLibrary => library.block?.body.file === path);
    const isStable = ({ block }: WrittenLibrary) => block.stable;
    this.stable = this.blocks.length > 0 ? this.blocks.every(isStable) : this.text.includes("torch/csrc/stable/");
  }

  isConditional({ head }: CppBlock): boolean {
    return conditionsBetween(this.text, 0, head.start).length > 0;
  }

  /** Before the block's line, and before the comment over it. */
  addBefore({ head }: CppBlock, code: string): void {
    let at = lineStart(this.text, head.start);
    while (at > 0 && /^\s*\/\//.test(this.text.slice(lineStart(this.text, at - 1), at)))
      at = lineStart(this.text, at - 1);
    this.insert(at, `${code}\n\n`);
  }

  addInside({ head, body }: CppBlock, statement: string): void {
    const close = body.end - 1;
    const outer = indentationAt(this.text, head.start);
    const inner = /\n([ \t]*)[^\s#}]/.exec(this.text.slice(body.start, close))?.[1] ?? `${outer}  `;
    const start = lineStart(this.text, close);
    if (this.text.slice(start, close).trim() === "") this.insert(start, `${inner}${statement}\n`);
    else this.insert(close, `\n${inner}${statement}\n${outer}`);
  }

  append(code: string): void {
    const at = this.text.length;
    const gap = this.insertions.has(at) || this.text.endsWith("\n") ? "\n" : at === 0 ? "" : "\n\n";
    this.insert(at, `${gap}${code}\n`);
  }

  /** Includes what the new code needs, unless the file has it or one of the headers that hold everything. */
  include(): void {
    if (/<torch\/(extension|torch|all|script)\.h>/.test(this.text)) return;
    const headers = this.stable
      ? ["torch/csrc/stable/library.h", "torch/csrc/stable/tensor.h"]
      : ["ATen/core/Tensor.h", "torch/library.h"];
    const has = (header: string) =>
      this.text.includes(`<${header}>`) || (header.startsWith("ATen") && this.text.includes("<ATen/ATen.h>"));
    const lines = headers.filter((header) => !has(header)).map((header) => `#include <${header}>\n`);
    if (lines.length === 0) return;
    const includes = [...this.text.matchAll(/^#[ \t]*include.*\r?\n/gm)];
    const first = includes.find(({ index }) => conditionsBetween(this.text, 0, index).length === 0);
    const at = first ? first.index + first[0].length : 0;
    this.insertions.set(at, `${lines.join("")}${first ? "" : "\n"}${this.insertions.get(at) ?? ""}`);
  }

  /** In the order that they were first added to. */
  get edits(): Edit[] {
    return [...this.insertions].map(([offset, text]) => insertAt(this.path, offset, text));
  }

  private insert(offset: number, text: string): void {
    this.insertions.set(offset, (this.insertions.get(offset) ?? "") + text);
  }
}
