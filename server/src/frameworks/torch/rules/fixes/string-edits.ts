import type { Edit } from "../../../../core/edit";
import { editableSpan, type SourceString } from "../../../../core/text/source-string";
import type { TextChange } from "../../schema";

/** The edits that make these changes to a string's value. Undefined where one touches text that no literal spells. */
export function stringEdits(written: SourceString, changes: readonly TextChange[]): Edit[] | undefined {
  const edits = changes.map((change) => editsFor(written, change));
  return edits.includes(undefined) ? undefined : edits.flatMap((each) => each ?? []);
}

function editsFor(written: SourceString, { start, end, text }: TextChange): Edit[] | undefined {
  // Quotes would need escaping by the rules of the file's language.
  if (/["'\\]/.test(text)) return undefined;
  const whole = editableSpan(written, start, end);
  if (whole) return [{ span: whole, text }];
  const edits: Edit[] = [];
  let covered = start;
  for (const { offset, span } of written.pieces) {
    const stop = Math.min(end, offset + span.end - span.start);
    const part = offset <= covered && covered < stop ? editableSpan(written, covered, stop) : undefined;
    if (!part) continue;
    edits.push({ span: part, text: edits.length === 0 ? text : "" });
    covered = stop;
  }
  return covered === end && edits.length > 0 ? edits : undefined;
}
