import { createEnvironment } from "../../../server/src/syntax/cpp/preprocess/environment";
import { Expander } from "../../../server/src/syntax/cpp/preprocess/expander";
import { drain } from "../../../server/src/syntax/cpp/lex/lexer";
import { preprocess } from "../../../server/src/syntax/cpp/preprocess/preprocessor";
import { EVERYTHING, SegmentSource } from "../../../server/src/syntax/cpp/parse/segment-source";
import { SourceFile } from "../../../server/src/syntax/cpp/preprocess/source-file";
import { Unit } from "../../../server/src/syntax/cpp/parse/unit";
import { Vocabulary } from "../../../server/src/syntax/cpp/prefilter/vocabulary";

function run(text, { headers = {}, defines = {}, widened = false } = {}) {
  const sources = new Map(
    Object.entries<string>(headers).map(([name, content]) => [name, new SourceFile(name, content)]),
  );
  const environment = createEnvironment(defines, [{ words: ["REG"], opaque: ["REG"], read() {} }]);
  return preprocess(new SourceFile("main.cc", text), environment, (path) => sources.get(path), { widened });
}

/** Every token that a compiler would see. */
export function expandAll(text, options?) {
  const { segments, macros } = run(text, options);
  return drain(new Expander(new SegmentSource(segments, EVERYTHING), macros));
}

export function expandedText(text, options?) {
  return expandAll(text, options)
    .map((token) => token.text)
    .join(" ");
}

/** The code as a reader gets it whose registration word is `REG`. */
export function codeOf(text, options?) {
  const preprocessed = run(text, options);
  const basic = new Vocabulary(new Set(["REG"]));
  const shared = new Vocabulary(basic.leadingMacrosIn(preprocessed.files.slice(1)), basic);
  const own = new Vocabulary(shared.leadingMacrosIn([preprocessed.main]), shared);
  return new Unit(preprocessed, { shared, own, hasUnlistedMacros: () => false }, () => []).code;
}
