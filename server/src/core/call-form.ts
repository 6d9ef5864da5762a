/** One way to call an op, as signature help shows it. */
export interface CallForm {
  readonly label: string;
  /** Each with its place in `label`. */
  readonly parameters: readonly {
    readonly name: string;
    readonly keywordOnly?: boolean;
    readonly start: number;
    readonly end: number;
  }[];
}

/** Prints `head(a, b, *, c)tail`. */
export function callForm(
  head: string,
  written: readonly { readonly name: string; readonly text: string; readonly keywordOnly?: boolean }[],
  tail: string,
): CallForm {
  let label = `${head}(`;
  const parameters = written.map(({ name, text, keywordOnly }, at) => {
    label += (at > 0 ? ", " : "") + (keywordOnly && !written[at - 1]?.keywordOnly ? "*, " : "");
    const start = label.length;
    label += text;
    return { name, keywordOnly, start, end: label.length };
  });
  return { label: `${label})${tail}`, parameters };
}
