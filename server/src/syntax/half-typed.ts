// A rough reading of C++ and Python text, for completion and signature help, which must work on files that do not parse.
import { isCpp } from "./cpp/file-names";

type SourceLanguage = "cpp" | "python" | "yaml";

export function languageOf(file: string): SourceLanguage | undefined {
  if (/\.pyi?$/.test(file)) return "python";
  if (/\.ya?ml$/.test(file)) return "yaml";
  return isCpp(file) ? "cpp" : undefined;
}

const DOUBLE_QUOTED = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?`;
const SINGLE_QUOTED = String.raw`'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?`;

/** Comments and strings, which may be cut off by the end of the line or of the text. */
const NOT_CODE = {
  python: new RegExp(String.raw`#.*|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${DOUBLE_QUOTED}|${SINGLE_QUOTED}`, "g"),
  cpp: new RegExp(
    String.raw`//.*|/\*[^]*?(?:\*/|$)|R"(\w{0,16})\([^]*?(?:\)\1"|$)|${DOUBLE_QUOTED}|(?<![\da-fA-F])${SINGLE_QUOTED}`,
    "g",
  ),
};

interface Masked {
  /** As long as the text, with spaces for comments and `"` for every character of a string. */
  readonly code: string;
  /** The comment or string that is still open where the text ends. */
  readonly open?: { readonly kind: "comment" | "string"; readonly start: number };
}

/** Hides comments and strings, so that a search of the result finds only code. */
export function mask(text: string, language: "cpp" | "python"): Masked {
  let open: Masked["open"];
  let [code, done] = ["", 0];
  for (const { 0: found, index } of text.matchAll(NOT_CODE[language])) {
    const kind = /^[#/]/.test(found) ? "comment" : "string";
    code += text.slice(done, index) + (kind === "comment" ? " " : '"').repeat(found.length);
    done = index + found.length;
    if (done === text.length && !/^(\/\*[^]*\*\/|R?(["'])[^]*\2)$/.test(found)) open = { kind, start: index };
  }
  return { code: code + text.slice(done), open };
}

export interface OpenCall {
  /** What stands before the parenthesis, without spaces: `m.impl`, `torch.library.Library`. */
  readonly callee: string;
  /** Where the callee starts. */
  readonly start: number;
  readonly parenthesis: number;
  /** The text of each finished argument. */
  readonly arguments: readonly string[];
  /** The name, if the unfinished argument is `name=…`. */
  readonly keyword?: string;
  /** The masked code of the unfinished argument, less its keyword. */
  readonly current: string;
}

/** How far back a call's parenthesis is looked for. */
const MAX_CALL_LENGTH = 4000;

/** The innermost call that is still open at `end`. Brackets of a list or a tuple are looked through. */
export function openCall(text: string, code: string, end: number): OpenCall | undefined {
  let commas: number[] = [];
  let depth = 0;
  for (let at = end - 1; at >= Math.max(0, end - MAX_CALL_LENGTH); at--) {
    const mark = code.charAt(at);
    if (")]}".includes(mark)) depth++;
    else if (depth > 0) depth -= Number("([{".includes(mark));
    else if (mark === ",") commas.unshift(at);
    else if (mark === "{" || mark === ";") return undefined;
    else if (mark === "(" || mark === "[") {
      const callee =
        mark === "("
          ? /(?:[\w.:]|->|\(\)|\s+(?=\.))*\w\s*$/.exec(code.slice(Math.max(0, at - 120), at))?.[0]
          : undefined;
      if (callee !== undefined) return callAt(text, code, callee, [at, ...commas], end);
      commas = [];
    }
  }
  return undefined;
}

function callAt(text: string, code: string, callee: string, separators: readonly number[], end: number): OpenCall {
  const [first = 0, last = first] = [separators[0], separators.at(-1)];
  const [, keyword, current = ""] = /^\s*(?:(\w+)\s*=\s*)?([^]*)$/.exec(code.slice(last + 1, end)) ?? [];
  return {
    callee: callee.replace(/\s/g, ""),
    start: first - callee.length,
    parenthesis: first,
    arguments: separators.slice(0, -1).map((at, index) => text.slice(at + 1, separators[index + 1]).trim()),
    keyword,
    current,
  };
}
