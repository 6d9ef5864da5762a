/** `1 kernel`, `12 kernels`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `a`, `a and b`, `a, b and c`. */
export function listed(words: readonly string[], conjunction: "and" | "or" = "and"): string {
  return words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} ${conjunction} ${words.at(-1)}`;
}

/** A sentence to append, with its leading space, or nothing. */
export function didYouMean(meant: string | undefined): string {
  return meant ? ` Did you mean ${meant}?` : "";
}

/** PyTorch prints the default `1e-6` as `9.9999999999999995e-07`. This gives each such number as people write it. */
export function withShortFloats(text: string): string {
  return text.replace(/(?<![\w."])\d+\.\d{10,}(?:e[-+]\d+)?/g, (long) => {
    const value = Number(long);
    return value < 1e-4 ? value.toExponential() : String(value);
  });
}

/** A full stop inside quotes or backticks ends no sentence, and neither does the `?` of an optional type. */
export function sentencesOf(text: string): string[] {
  return text.match(/(?=\S)(?:"[^"]*"|`[^`]*`|.)+?(?:(?<!\.)\.\)?(?= )|(?<=Did you mean \S+)\?(?= )|$)/gs) ?? [];
}

/** For a clause that starts with an ordinary word, and never with a name. */
export function asSentence(clause: string): string {
  return `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;
}
