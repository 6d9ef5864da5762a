import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagedFile } from "../../server/src/workspace/files/paths";
import { commandIn } from "../support/command";

const read = (file) => readFileSync(packagedFile(file), "utf8");
const pagesIn = (folder) => readdirSync(packagedFile(folder)).map((name) => `${folder}/${name}`);
const captured = (text, pattern) => [...text.matchAll(pattern)].map(([, first]) => first);

suite("the manual", () => {
  const { contributes } = JSON.parse(read("package.json"));

  test("each link leads to a file, and to a heading that it has", () => {
    const anchorOf = (heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-");
    const broken = ["README.md", ...pagesIn("docs"), ...pagesIn("media/walkthrough")].flatMap((page) =>
      captured(read(page), /\]\((?!https?:)([\w./#-]+)\)/g).flatMap((link) => {
        const [path, anchor] = link.split("#");
        const file = path ? join(dirname(page), path) : page;
        const isThere = existsSync(packagedFile(file));
        const isWhole =
          isThere &&
          (!anchor ||
            captured(read(file), /^#+ (.*)/gm)
              .map(anchorOf)
              .includes(anchor));
        return isWhole ? [] : `${page}: ${link}`;
      }),
    );
    assert.deepEqual(broken, []);
  });

  test("each command that the extension registers is in the palette, and on the editor's page with each setting", () => {
    const [table] = captured(read("client/src/commands/index.ts"), /^const COMMANDS.*\n([^]*?)^};/gm);
    const registered = captured(table, /^ {2}(\w+)/gm);
    const contributed = contributes.commands.map(({ command }) => command.replace("oplens.", ""));
    assert.deepEqual(contributed.toSorted(), registered.toSorted());
    const names = [...contributed, ...Object.keys(contributes.configuration.properties)];
    const missing = names.filter((name) => !read("docs/editor.md").includes(`\`${name}\``));
    assert.deepEqual(missing, ["showStatusMenu"]);
  });

  test("the README's findings are what the example gives", () => {
    const sources = readdirSync(packagedFile("examples/pytorch"), { recursive: true, encoding: "utf8" });
    const files = sources.filter((file) => /\.\w+$/.test(file)).map((file) => [file, read(`examples/pytorch/${file}`)]);
    const { stdout } = commandIn(Object.fromEntries(files))("check");
    const [shown] = captured(read("README.md"), /^\$ oplens check.*\n([^`]*)\n```/gm);
    assert.deepEqual(
      shown.split("\n"),
      stdout.split("\n").filter((line) => /error|warning/.test(line)),
    );
  });
});
