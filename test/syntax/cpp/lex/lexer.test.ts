import assert from "node:assert/strict";
import { editableSpan } from "../../../../server/src/core/text/source-string";
import { tokenize } from "../../../../server/src/syntax/cpp/lex/lexer";
import { stringValue } from "../../../../server/src/syntax/cpp/lex/literals";

const texts = (source) => tokenize("a.cc", source).map((token) => token.text);
const valueOf = (source) => stringValue(tokenize("a.cc", source), { file: "a.cc", start: 0, end: source.length });

suite("C++ lexer", () => {
  test("a raw string holds quotes, comments and line breaks", () => {
    assert.deepEqual(texts('f(u8R"x(a)" // \n)x", 1)'), ["f", "(", 'u8R"x(a)" // \n)x"', ",", "1", ")"]);
  });

  test("digit separators and exponents stay in their number", () => {
    assert.deepEqual(texts("1'000'000 + 1e-3f - 'a'"), ["1'000'000", "+", "1e-3f", "-", "'a'"]);
  });

  test("a continuation joins words, strings and line comments", () => {
    assert.deepEqual(texts('RE\\\nG "a\\\r\nb" // c \\\n hidden\nend'), ["REG", '"ab"', "end"]);
  });

  test("an unclosed literal ends with its line", () => {
    assert.deepEqual(texts('"open\nnext'), ['"open', "next"]);
    assert.equal(valueOf('"open'), undefined);
  });

  test("adjacent literals are one value that maps back to its pieces", () => {
    const source = '"a\\n" /* c */ "double x" R"(\\q)"';
    const value = valueOf(source);
    assert.equal(value.value, "a\ndouble x\\q");
    const { start, end } = editableSpan(value, 2, 8);
    assert.equal(source.slice(start, end), "double");
    assert.equal(editableSpan(value, 0, 3), undefined);
  });

  test("a raw string reads the same with Windows line endings", () => {
    assert.equal(valueOf('R"(a\r\nb)"').value, "a\nb");
  });
});
