import { isUtf8 } from "node:buffer";
import type { ClientCapabilities, Location, TextEdit, WorkspaceEdit } from "vscode-languageserver";
import { groupBy } from "../core/collections";
import type { Edit } from "../core/edit";
import { UserError } from "../core/errors";
import { code, phrasesOf, type Line, type Report } from "../core/report";
import type { Link, Span } from "../core/span";
import { Positions } from "../render/positions";
import { disk } from "../workspace/files/disk";
import { baseName } from "../workspace/files/paths";
import { targetOf } from "../workspace/queries/bodies";
import type { Workspace } from "../workspace/workspace";
import type { Page, PageLine } from "./protocol";

/** The editor that will apply an edit. */
export interface EditedBy {
  readonly capabilities: ClientCapabilities;
  isOpen(file: string): boolean;
}

const TO_CONFIRM = "toConfirm";

/** Puts spans, edits and reports in the protocol's terms. Like `Positions`, it holds for one state of the files. */
export class Converter {
  readonly positions: Positions;

  constructor(
    private readonly workspace: Workspace,
    root: string,
    readonly uriOf: (file: string) => string,
    private readonly editor: EditedBy,
  ) {
    this.positions = new Positions(workspace.registry, root);
  }

  readonly location = (link: Link): Location => {
    const span = targetOf(this.workspace, link);
    return { uri: this.uriOf(span.file), range: this.positions.range(span) };
  };

  /** `ops.cpp:12`. */
  readonly where = (span: Span): string => {
    const { file, line } = this.positions.place(span.file, span.start);
    return `${file}:${line}`;
  };

  readonly link = (link: Link): string => {
    const span = targetOf(this.workspace, link);
    const { line, column } = this.positions.place(span.file, span.start);
    const target = this.uriOf(span.file).replace(/[() ]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
    return `${target}#L${line},${column}`;
  };

  /** Whether the editor can show edits for the user to tick. */
  get canConfirm(): boolean {
    const support = this.editor.capabilities.workspace?.workspaceEdit;
    return support?.documentChanges === true && support.changeAnnotationSupport !== undefined;
  }

  /** An editor may guess another encoding for a closed file, and then counts its columns otherwise. */
  canEdit(file: string): boolean {
    return (
      this.editor.isOpen(file) || !this.workspace.registry.text(file)?.includes("\uFFFD") || isUtf8(disk.read(file))
    );
  }

  /** Throws `UserError` for edits that the editor would not apply rightly. `doubtful` ones need `canConfirm`. */
  workspaceEdit(edits: readonly Edit[], doubtful: readonly Edit[] = []): WorkspaceEdit {
    const asked = new Set(doubtful);
    const files = [...groupBy([...edits, ...doubtful], (edit) => edit.span.file)].map(([file, own]) => {
      if (!this.canEdit(file))
        throw new UserError(
          `${baseName(file)} is not UTF-8. Open it in the editor, or save it as UTF-8, and try again.`,
        );
      const text = this.workspace.registry.text(file);
      const lineBreak = /\r?\n/.exec(text ?? "")?.[0] ?? "\n";
      const changes = own.map((edit): TextEdit => ({
        range: this.positions.range(edit.span),
        newText: edit.text.replace(/\r?\n/g, lineBreak),
        ...(asked.has(edit) && { annotationId: TO_CONFIRM }),
      }));
      return { file, uri: this.uriOf(file), isNew: text === undefined, changes };
    });
    // Every editor knows `changes`, but only `documentChanges` can create a file or ask.
    const created = files.find((file) => file.isNew);
    if (!created && asked.size === 0)
      return { changes: Object.fromEntries(files.map((file) => [file.uri, file.changes])) };
    if (created && !this.editor.capabilities.workspace?.workspaceEdit?.resourceOperations?.includes("create"))
      throw new UserError(`This editor cannot create files. Create ${created.file}, and try again.`);
    return {
      documentChanges: files.flatMap(({ uri, isNew, changes }) => [
        ...(isNew ? [{ kind: "create" as const, uri }] : []),
        { textDocument: { uri, version: null }, edits: changes },
      ]),
      ...(asked.size > 0 && {
        changeAnnotations: { [TO_CONFIRM]: { label: "Has the name, and may not be this op", needsConfirmation: true } },
      }),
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
