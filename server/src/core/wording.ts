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
