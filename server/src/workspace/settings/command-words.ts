// A command line is split into arguments by one of three rules. None of them expands a variable or a wildcard.

/** As a POSIX shell splits: a backslash is plain inside '…', and inside "…" escapes only four characters. */
export function shellWords(command: string): string[] {
  const words = command.replaceAll("\\\n", "").match(/(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|\S)+/g) ?? [];
  return words.map((word) =>
    word.replace(
      /'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\([^])/g,
      (_, single?: string, double?: string, escaped = "") =>
        single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? (escaped as string),
    ),
  );
}

/** As GCC splits a response file: a backslash escapes the next character, even inside quotes. */
export function responseFileWords(text: string): string[] {
  const words = text.match(/(?:'(?:\\[^]|[^'\\])*'|"(?:\\[^]|[^"\\])*"|\\[^]|\S)+/g) ?? [];
  return words.map((word) =>
    word.replace(/(["'])((?:\\[^]|(?!\1)[^\\])*)\1|\\[^]/g, (escape, _, quoted?: string) =>
      (quoted ?? escape).replace(/\\([^])/g, "$1"),
    ),
  );
}

/** As a Windows program splits: backslashes are plain, except in front of a quote, where each pair stands for one. */
export function windowsWords(command: string): string[] {
  const words = command.match(/(?:\\[\\"]|"(?:\\[\\"]|[^"])*"|\S)+/g) ?? [];
  return words.map((word) =>
    word.replace(/(\\*)"/g, (_, { length }: string) => "\\".repeat(length >> 1) + (length % 2 === 1 ? '"' : "")),
  );
}
