import type { Location, TextEdit, WorkspaceEdit } from "vscode-languageserver";
import { groupBy } from "../core/collections";
import type { Edit } from "../core/edit";
import type { Registry } from "../core/registry";
import { code, phrasesOf, type Line, type Report } from "../core/report";
import type { Span } from "../core/span";
import { Positions } from "../render/positions";
import type { Page, PageLine } from "./protocol";

/** Puts spans, edits and reports in the protocol's terms. Like `Positions`, it holds for one state of the files. */
export class Converter {
  readonly positions: Positions;

  constructor(
    private readonly registry: Registry,
    root: string,
    readonly uriOf: (file: string) => string,
  ) {
    this.positions = new Positions(registry, root);
  }

  readonly location = (span: Span): Location => ({ uri: this.uriOf(span.file), range: this.positions.range(span) });

  /** `ops.cpp:12`. */
  readonly where = (span: Span): string => {
    const { file, line } = this.positions.place(span.file, span.start);
    return `${file}:${line}`;
  };

  readonly link = (span: Span): string => {
    const { line, column } = this.positions.place(span.file, span.start);
    const target = this.uriOf(span.file).replace(/[() ]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
    return `${target}#L${line},${column}`;
  };

  workspaceEdit(edits: readonly Edit[]): WorkspaceEdit {
    const files = [...groupBy(edits, (edit) => edit.span.file)].map(([file, own]) => {
      const text = this.registry.text(file);
      const lineBreak = /\r?\n/.exec(text ?? "")?.[0] ?? "\n";
      const changes = own.map((edit): TextEdit => ({
        range: this.positions.range(edit.span),
        newText: edit.text.replace(/\r?\n/g, lineBreak),
      }));
      return { uri: this.uriOf(file), isNew: text === undefined, changes };
    });
    // Every editor knows `changes`, but only `documentChanges` can create a file.
    if (!files.some((file) => file.isNew))
      return { changes: Object.fromEntries(files.map((file) => [file.uri, file.changes])) };
    return {
      documentChanges: files.flatMap(({ uri, isNew, changes }) => [
        ...(isNew ? [{ kind: "create" as const, uri }] : []),
        { textDocument: { uri, version: null }, edits: changes },
      ]),
    };
  }

  /** Several reports, such as those of an op's overloads, follow each other under their titles. */
  page(title: string, reports: readonly Report[]): Page {
    const line = (text: Line): PageLine =>
      phrasesOf(text).map(({ link, ...phrase }) => (link ? { ...phrase, location: this.location(link) } : phrase));
    const only = reports.length === 1 ? reports[0] : undefined;
    const sections =
      only?.sections ??
      reports.flatMap(({ title, signature, sections }): Report["sections"] => [
        { title, notes: signature === undefined ? [] : [[code(signature)]] },
        ...sections,
      ]);
    return {
      title: only?.title ?? title,
      signature: only?.signature,
      sections: sections.map((section) => ({
        ...section,
        rows: section.rows?.map((row) => row.map(line)),
        notes: section.notes?.map(line),
      })),
    };
  }
}
