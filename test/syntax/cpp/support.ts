import { drain } from "../../../server/src/syntax/cpp/lex/lexer";
import { Environments } from "../../../server/src/syntax/cpp/preprocess/environment";
import { Expander } from "../../../server/src/syntax/cpp/preprocess/expander";
import { preprocess } from "../../../server/src/syntax/cpp/preprocess/preprocessor";
import { SegmentTokens } from "../../../server/src/syntax/cpp/preprocess/segment";
import { SourceFile } from "../../../server/src/syntax/cpp/preprocess/source-file";
import { triggersOf } from "../../../server/src/syntax/cpp/triggers";
import { Unit } from "../../../server/src/syntax/cpp/unit";

const READERS = [{ triggers: ["REG"], opaque: ["REG"], read() {} }];

function run(text, { headers = {}, defines = {}, takesOffBranches = false } = {}) {
  const sources = new Map(
    Object.entries<string>(headers).map(([name, content]) => [name, new SourceFile(name, content)]),
  );
  const find = (written) => {
    const source = sources.get(written.slice(1, -1));
    return source && { path: source.path, isGuess: false, load: () => source };
  };
  const includes = { find, targetsOf: ({ directives }) => directives.map(({ name }) => find(name)) };
  return preprocess(new SourceFile("main.cc", text), new Environments(READERS).create(defines), includes, {
    takesOffBranches,
  });
}

/** Every token that a compiler would see. */
export function expandAll(text, options?) {
  const { segments, macros } = run(text, options);
  return drain(new Expander(new SegmentTokens(segments), macros));
}

export function expandedText(text, options?) {
  return expandAll(text, options)
    .map((token) => token.text)
    .join(" ");
}

/** The code as the plain reader gives it to a framework whose trigger is `REG`. */
export function codeOf(text, options?) {
  return new Unit(run(text, options), triggersOf(READERS), () => []).code;
}
