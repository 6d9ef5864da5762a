import { ensure } from "../../../core/collections";
import type { SourceFile } from "../preprocess/source-file";
import { FOLLOWS_NAME, NOT_A_TYPE } from "./declaration";
import { writtenDeclarations } from "./written-code";

const MACRO_NAME = /^[A-Z][A-Z\d_]+$/;

/**
 * Whether a header is one in which to look for a name: it has the name where a declaration would, in a namespace or in one
 * of these classes. This goes by the text, with no macro expanded and every branch on.
 */
export function seemsToDeclare(header: SourceFile, name: string, classes: readonly string[]): boolean {
  const owners = header.derived(ownersIn).get(name) ?? [];
  return owners.some((owner) => owner === "" || classes.includes(owner));
}

/** For each name, the classes that may have it as a member. The empty name stands for any namespace. */
function ownersIn(file: SourceFile): ReadonlyMap<string, readonly string[]> {
  const { tokens, parents, blocks } = writtenDeclarations(file);
  const textAt = (index: number) => tokens[index]?.text ?? "";
  const ownerIn = (open: number) => {
    const block = blocks.get(open);
    return open < 0 || block?.kind === "namespace" ? "" : block?.kind === "class" ? (block.names[0] ?? "") : undefined;
  };
  const owners = new Map<string, string[]>();
  for (const [index, { kind, text }] of tokens.entries()) {
    if (kind !== "identifier") continue;
    const parent = parents[index] ?? -1;
    // A macro's argument may be the name that it declares.
    const isArgument = textAt(parent) === "(" && MACRO_NAME.test(textAt(parent - 1));
    if (!isArgument && (!FOLLOWS_NAME.has(textAt(index + 1)) || NOT_A_TYPE.test(textAt(index - 1)))) continue;
    const owner = ownerIn(isArgument ? (parents[parent] ?? -1) : parent);
    if (owner !== undefined && !owners.get(text)?.includes(owner)) ensure(owners, text, () => []).push(owner);
  }
  return owners;
}
