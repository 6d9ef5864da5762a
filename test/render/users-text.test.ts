import assert from "node:assert/strict";
import { coverageAsCsv, coverageAsMarkdown, coverageAsText } from "../../server/src/render/coverage";
import { findingAsText } from "../../server/src/render/findings-text";
import { Positions } from "../../server/src/render/positions";
import { reportAsMarkdown } from "../../server/src/render/report-markdown";
import { reportsAsText } from "../../server/src/render/report-text";
import { findingsAsSarif } from "../../server/src/render/sarif";
import { palette } from "../../server/src/render/terminal";

const PLAIN = palette(false);
const positionsOf = (text) => new Positions({ text: () => text }, "/");
const findingAt = (text, word, message = "Wrong.") => {
  const start = text.indexOf(word);
  return {
    code: "a/b",
    severity: "error",
    message,
    span: { file: "/f.cc", start, end: start + word.length },
    related: [],
  };
};
const matrixOf = (op) => [
  {
    family: "torch",
    title: "PyTorch",
    backends: ["CPU"],
    rows: [{ op, builtIn: false, cells: [{ state: "own", how: "native", only: ["cuda"] }] }],
    totals: [
      {
        ops: 3,
        counts: [
          {
            own: 1,
            inherited: 1,
            none: 1,
            unknown: 0,
            how: { native: 1, decomposes: 1, "falls-back": 1, raises: 0, unknown: 0 },
          },
        ],
      },
    ],
  },
];

suite("users' text stays text", () => {
  const markdown = (phrase, signature?) =>
    reportAsMarkdown({ title: "t", signature, sections: [{ notes: [[phrase]] }] }, { linkTo: () => "file:///f" });
  const note = (phrase) => markdown(phrase).split("\n").at(-1);

  test("in Markdown", () => {
    assert.equal(
      note("[a](command:b) <i> https://c __d__ e_f"),
      String.raw`\[a\](command:b) \<i\> https\://c \_\_d\_\_ e_f`,
    );
    assert.equal(note({ text: "Op<a, b>", style: "code" }), "`Op<a, b>`");
    assert.equal(note({ text: "a`|[b](c)", style: "code" }), "a\\`\\|\\[b\\](c)");
    assert.equal(note({ text: " old\n# one", style: "struck", link: {} }), " ~~[old \\# one](file:///f)~~");
    assert.ok(markdown("", "f(\n```\n)").includes("````cpp\nf(\n```\n)\n````"));
    assert.ok(coverageAsMarkdown(matrixOf("a|[b](c)")).includes(String.raw`| a\|\[b\](c) | native \[cuda only\] |`));
  });

  test("in a spreadsheet", () => {
    const record = (op) => coverageAsCsv(matrixOf(op)).split("\n")[1];
    assert.equal(record('=SUM(1,"2")'), `torch,"'=SUM(1,""2"")",own [cuda only],native`);
    for (const start of ["+", "-", "@", "\t="]) assert.match(record(`${start}1`), /^torch,'/);
  });

  test("on a terminal", () => {
    const name = "a\x1b[2J\x9b\u202Eb";
    const report = {
      title: name,
      signature: name,
      sections: [{ title: name, columns: [name], rows: [[name]], notes: [name] }],
    };
    const outputs = [
      reportsAsText([report], positionsOf("")),
      findingAsText(findingAt(name, "b", name), positionsOf(name), PLAIN),
      coverageAsText(matrixOf(name), PLAIN),
    ];
    for (const output of outputs) assert.doesNotMatch(output.replaceAll("\n", ""), /[\p{Cc}\p{Bidi_Control}]/u);
  });

  test("in SARIF", () => {
    const tool = { version: "1", rules: new Map(), findingsPage: "/p.md" };
    const sarif = findingsAsSarif([findingAt("x", "x", "{0} [a](b) int[]")], [], positionsOf("x"), tool);
    assert.equal(JSON.parse(sarif).runs[0].results[0].message.text, String.raw`{{0}} \[a\](b) int[]`);
  });
});

suite("layout", () => {
  const excerpt = (text, word) =>
    findingAsText(findingAt(text, word), positionsOf(text), PLAIN).split("\n").slice(1, 3);

  test("carets stand under their word after tabs and wide characters", () => {
    assert.deepEqual(excerpt("\t漢 bad;\r\n", "bad"), ["    1 |     漢 bad;", "      |        ^^^"]);
  });

  test("a very long line is shown only around the place", () => {
    const [line, carets] = excerpt(`${"x".repeat(5000)}bad${"y".repeat(5000)}`, "bad");
    assert.ok(line.length < 200);
    assert.equal(line.indexOf("bad"), carets.indexOf("^^^"));
  });

  test("a hover in VS Code shortens long names", () => {
    const rows = ["space::LongClass::a_rather_long_kernel_name", `${"x".repeat(30)}<float>`].map((text) => [
      [{ text, style: "code" }],
    ]);
    const text = reportAsMarkdown({ title: "t", sections: [{ rows }] }, { forVsCode: true });
    assert.deepEqual(text.match(/`.*`/g), ["`…a_rather_long_kernel_name`", "`xxxxxxxxxxxxxxxx…xxxxxxxx<float>`"]);
  });

  test("a share is rounded down", () => {
    assert.match(coverageAsText(matrixOf("a"), PLAIN), /^CPU +█{8}▓{8}░{8} +66% /m);
  });
});
