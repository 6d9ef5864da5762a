// Picks the preprocessor's options out of a compiler's arguments, however GCC, Clang, nvcc or MSVC spell them.

export type CompilerFamily = "gcc" | "nvcc" | "msvc";

/** An option under GCC's name for it. `other` is one whose value must merely not be taken for an option. */
type OptionName =
  | ("D" | "U" | "I" | "iquote" | "isystem" | "idirafter" | "include" | "imacros" | "std" | "x" | "sysroot")
  | ("responseFile" | "passOn" | "passOnList" | "other");

export interface CompilerOption {
  readonly name: OptionName;
  readonly value: string;
}

/** The first spelling that an argument starts with counts. Its value follows at once, or is the next argument. */
type Spellings = readonly (readonly [spelling: RegExp, name: OptionName])[];

const GCC: Spellings = [
  [/^(?:-o|-M[FTQ]|-X(?:linker|assembler|ptxas)|-include-pch)$/, "other"],
  [/^(?:-D|--define-macro(?:=|$))/, "D"],
  [/^(?:-U|--undefine-macro(?:=|$))/, "U"],
  [/^(?:-I|--include-directory(?:=|$))/, "I"],
  [/^-iquote/, "iquote"],
  [/^-(?:cxx-)?isystem/, "isystem"],
  [/^(?:-idirafter|--include-directory-after(?:=|$))/, "idirafter"],
  [/^(?:-include|--include(?:=|$))/, "include"],
  [/^(?:-imacros|--imacros(?:=|$))/, "imacros"],
  [/^--?std(?:=|$)/, "std"],
  [/^(?:-isysroot|--sysroot(?:=|$))/, "sysroot"],
  [/^-x/, "x"],
  [/^@/, "responseFile"],
  [/^-X(?:preprocessor|clang)$/, "passOn"],
  [/^-Wp,/, "passOnList"],
];

const SPELLINGS: Readonly<Record<CompilerFamily, Spellings>> = {
  gcc: GCC,
  nvcc: [
    [/^-D=/, "D"],
    [/^(?:-I=|--include-path(?:=|$))/, "I"],
    [/^(?:-isystem=|--system-include(?:=|$))/, "isystem"],
    [/^(?:-include=|--pre-include(?:=|$))/, "include"],
    [/^--?x(?:=|$)/, "x"],
    [/^(?:-optf|--options-file)(?:=|$)/, "responseFile"],
    [/^(?:-Xcompiler|--compiler-options)(?:=|$)/, "passOnList"],
    ...GCC,
  ],
  msvc: [
    [/^[-/]D/, "D"],
    // On a Mac, clang-cl's source file starts with /Users.
    [/^[-/]U(?=\w*$)/, "U"],
    [/^[-/]I/, "I"],
    [/^[-/](?:external:I|imsvc)/, "isystem"],
    [/^[-/]FI/, "include"],
    [/^[-/]std:/, "std"],
    [/^@/, "responseFile"],
    [/^(?:-Xclang$|[-/]clang:)/, "passOn"],
  ],
};

/** GCC gives up on response files that name each other, and so do we. */
const DEEPEST_RESPONSE_FILE = 16;

/** The compiler may follow a launcher, as in `ccache g++ -c a.cpp`. */
export function familyOf(args: readonly string[]): CompilerFamily {
  const firstOption = args.findIndex((arg) => arg.startsWith("-"));
  const programs = args.slice(0, firstOption < 0 ? undefined : firstOption);
  const runs = (name: RegExp) => programs.some((program) => name.test(program.split(/[/\\]/).at(-1) ?? ""));
  if (runs(/^(?:clang-)?cl(?:-\d+)?(?:\.exe)?$/i) || args.includes("--driver-mode=cl")) return "msvc";
  return runs(/^nvcc(?:\.exe)?$/i) ? "nvcc" : "gcc";
}

/** In the order in which the preprocessor gets them: what `-Wp,` and its like pass on comes after all the others. */
export function compilerOptions(
  args: readonly string[],
  family: CompilerFamily,
  wordsInFile: (name: string) => readonly string[],
): CompilerOption[] {
  const options: CompilerOption[] = [];
  const passedOn: string[] = [];
  const take = (words: readonly string[], as: CompilerFamily, depth: number) => {
    for (const { name, value } of optionsIn(words, as)) {
      if (name === "passOn") passedOn.push(value);
      else if (name === "passOnList") passedOn.push(...value.split(as === "nvcc" ? /[\s,]+/ : ","));
      else if (name !== "responseFile") options.push({ name, value });
      else if (depth < DEEPEST_RESPONSE_FILE) take(wordsInFile(value), as, depth + 1);
    }
  };
  take(args, family, 0);
  take(passedOn.splice(0), "gcc", 0);
  return options;
}

function* optionsIn(args: readonly string[], family: CompilerFamily): Iterable<CompilerOption> {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const [spelling, name] = SPELLINGS[family].find(([each]) => each.test(arg)) ?? [];
    if (!spelling || !name) continue;
    const value = arg.replace(spelling, "") || (args[++index] ?? "");
    if (family === "msvc" && name === "D") yield { name, value: value.replace(/^(\w+)#/, "$1=") };
    else if (family === "nvcc") yield* nvccList(value).map((item) => ({ name, value: item }));
    else yield { name, value };
  }
}

/** nvcc takes `-DA,B` for `-DA -DB`. A comma that is escaped, quoted or in brackets belongs to its item. */
function nvccList(value: string): string[] {
  return (value.match(/(?:\\,|"[^"]*"|\([^)]*\)|[^,])+/g) ?? []).map((item) => item.replaceAll("\\,", ","));
}
