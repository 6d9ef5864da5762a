import type { TokenRange } from "../parse/code";
import { lookUp } from "./look-up";

const KEYWORD = /^(const|volatile|typename|struct|unsigned|signed|int|long|short|char|float|double|bool|void|auto)$/;
const MOST_ALIASES = 200;

/**
 * A type with its `using` and `typedef` aliases replaced, as in `const std::vector<at::Tensor>&`: no leading `::`, and
 * spaces only between words. Names for which `isKnown` holds stay, with no search for them.
 */
export function typeText(type: TokenRange, isKnown: (path: readonly string[]) => boolean): string {
  let aliases = 0;
  const words = ({ code, from, to }: TokenRange): string[] => {
    const result: string[] = [];
    for (let at = from; at < to; at++) {
      const text = code.text(at);
      const isNested = code.text(at - 1) === ">" || (code.text(at - 1) === "::" && code.text(at - 2) === ">");
      if (text === "typename" || (text === "::" && !isNested)) continue;
      if (!code.isIdentifier(at) || KEYWORD.test(text) || isNested) {
        result.push(text);
        continue;
      }
      const path = [text];
      for (; at + 2 < to && code.text(at + 1) === "::" && code.isIdentifier(at + 2); at += 2)
        path.push(code.text(at + 2));
      const alias = isKnown(path) || code.text(at + 1) === "<" ? undefined : lookUp(path, code.range(at, at + 1))[0];
      const isPlainAlias = alias?.kind === "alias" && !alias.isTemplate && ++aliases <= MOST_ALIASES;
      result.push(...(isPlainAlias ? words(alias.type) : [path.join("::")]));
    }
    return result;
  };
  return words(type).reduce(
    (text, word) => (/\w$/.test(text) && /^\w/.test(word) ? `${text} ${word}` : text + word),
    "",
  );
}
