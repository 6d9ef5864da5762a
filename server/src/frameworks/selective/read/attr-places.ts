import type { Span } from "../../../core/span";
import { parseTextProto } from "../../../syntax/textproto/parser";
import { fieldsNamed, scalarNamed, textOf, type Offsets } from "../../../syntax/textproto/tree";

interface AttrPlaces {
  /** Its name, with the quotes. */
  readonly key: Span;
  /** The field with its separator. Absent for an item of `attr: […]`, which cannot simply be deleted. */
  readonly whole?: Span;
}

/** Where a node of a text graph sets an attr. Only a fix needs that, so the node is parsed again rather than the places kept. */
export function attrPlaces(fileText: string, node: Span, name: string): AttrPlaces | undefined {
  const text = fileText.slice(node.start, node.end);
  const at = ({ start, end }: Offsets): Span => ({ file: node.file, start: node.start + start, end: node.start + end });
  const content = parseTextProto(text).root.fields[0]?.value;
  for (const { value, start, end } of content?.kind === "message" ? fieldsNamed(content, "attr") : []) {
    const key = value.kind === "message" ? scalarNamed(value, "key") : undefined;
    if (!key || textOf(key) !== name) continue;
    const isAlone = /^attr\s*:?\s*$/.test(text.slice(start, value.start));
    const separator = /^\s*[,;]/.exec(text.slice(end))?.[0] ?? "";
    return { key: at(key), whole: isAlone ? at({ start, end: end + separator.length }) : undefined };
  }
  return undefined;
}
