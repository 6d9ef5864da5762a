// Holds the C++ shortcuts to the plain reader, on workspaces that are made up at random.
import assert from "node:assert/strict";
import fc from "fast-check";
import { openFixture, openFolder, removeFile, writeFiles } from "../../../support/fixture";
import { fuzzRuns } from "../../../support/fuzz";
import { everythingIn } from "../../../support/same-answers";

const HEADERS = ["a.h", "b.h", "sub/c.h", "list.inc", "third_party/d.h"];
const SOURCES = ["one.cc", "two.cc", "sub/c.cc"];
const macro = fc.constantFrom("M0", "M1", "M2", "DO_X", "DO_Y");
const op = fc.constantFrom('"A"', '"B"', '"C"', "kName");
const kernel = (name) => `REGISTER_KERNEL_BUILDER(Name(${name}).Device(DEVICE_CPU), K);`;
const spelled = (template, ...parts) => fc.tuple(...parts).map((values) => template(...values));

const body = fc.oneof(
  fc.constantFrom(
    kernel("x"),
    "TORCH_LIBRARY_FRAGMENT(demo, m) { m.def(x); }",
    "CAT(REGISTER_, OP)(x);",
    "REGISTER_##OP(x);",
    "CALL(X, x)",
    "CALL(Y, x)",
    "CAT(M, 1)(x)",
    "int unused;",
    "",
  ),
  spelled((name) => `${name}(x)`, macro),
  spelled((name) => `APPLY(${name}, x)`, macro),
);
const include = spelled((name) => `#include "${name}"`, fc.constantFrom(...HEADERS, ...HEADERS, "two.cc"));
const definition = spelled((name, text) => `#undef ${name}\n#define ${name}(x) ${text}`, macro, body);
const use = spelled((name, text) => `${name}(${text})`, macro, op);
const line = fc.oneof(
  { weight: 4, arbitrary: include },
  { weight: 4, arbitrary: definition },
  { weight: 4, arbitrary: use },
  op.map(kernel),
  use.map((text) => `void f() { ${text} }`),
  spelled((which, text) => `CALL(${which}, ${text})`, fc.constantFrom("X", "Y"), op),
  spelled((name) => `#undef PATH\n#define PATH "${name}"\n#include PATH`, fc.constantFrom(...HEADERS)),
  spelled((name) => `#include STANDARD(${name})`, fc.constantFrom(...HEADERS)),
  spelled((name) => `#undef STANDARD\n#define STANDARD(name) "${name}"`, fc.constantFrom(...HEADERS)),
  fc.constantFrom('const char kName[] = "D";', 'const char kName[] = "E";', "extern const char kName[];", "// M0(x)"),
);
const conditional = spelled(
  (test, then, otherwise) => `#if ${test}\n${then}\n#else\n${otherwise}\n#endif`,
  fc.constantFrom("GOOGLE_CUDA", "defined(UNDECIDED)", "!defined(M1)"),
  line,
  line,
);
const lines = fc.array(fc.oneof(line, line, line, conditional), { maxLength: 6 }).map((all) => all.join("\n"));
const HELPERS =
  "#define CAT(a, b) a##b\n#define CALL(which, x) DO_##which(x)\n#define APPLY(f, x) f(x)\n#define STANDARD(name) <name>";
const text = spelled(
  (isGuarded, own) => `${isGuarded ? "#pragma once\n" : ""}#include "helpers.h"\n${own}\n`,
  fc.boolean(),
  lines,
);
const files = fc.record(Object.fromEntries([...HEADERS, ...SOURCES].map((name) => [name, text])));
const defines = fc.option(
  spelled((name, replacement) => [`${name}(x)=${replacement}`], macro, body),
  { nil: [], freq: 2 },
);

suite("the C++ prefilter", () => {
  test("changes no answer", async () => {
    let withFacts = 0;
    const property = fc.asyncProperty(files, defines, async (contents, defines) => {
      const { root, workspace } = await openFixture(
        { ...contents, "helpers.h": `#pragma once\n${HELPERS}` },
        { defines },
      );
      const plain = everythingIn(await openFolder(root, { defines, exhaustive: true }));
      assert.deepEqual(everythingIn(workspace), plain);
      if (plain.facts.length > 0) withFacts++;
    });
    await fc.assert(property, { seed: 21, numRuns: fuzzRuns(250) });
    assert.ok(withFacts > 100);
  });

  test("follows a computed include by its macro, unless the unit gives that another meaning", async () => {
    const shared = {
      "paths.h": "#pragma once\n#ifndef PATH\n#define PATH(name) <name.inc>\n#endif\n#include PATH(plain)",
      "plain.inc": "int plain;",
      "ops.inc": kernel('"A"'),
    };
    for (const [before, expected] of [
      ["", 0],
      ["#define plain ops", 1],
      ['#define PATH(name) "ops.inc"', 1],
    ]) {
      const { workspace } = await openFixture({ ...shared, "one.cc": `${before}\n#include "paths.h"` });
      const own = workspace.factsIn(`${workspace.sources().find((file) => file.endsWith("ops.inc"))}`);
      assert.equal(own.filter(({ fact }) => fact.scope.unit.endsWith("one.cc")).length, expected, before);
    }
  });

  test("finds a name that a header's macro pastes together and only the unit defines", async () => {
    const { workspace } = await openFixture({
      "helpers.h": `#pragma once\n${HELPERS}\n#define DO_Y(x) ${kernel("x")}`,
      "third_party/list.inc": 'CALL(X, "A")',
      "one.cc": `#include "helpers.h"\n#define DO_X(x) ${kernel("x")}\n#include "third_party/list.inc"`,
    });
    assert.equal(everythingIn(workspace).facts.length, 1);
  });

  test("nor after an edit, or when a file goes", async () => {
    const change = fc.tuple(fc.constantFrom(...HEADERS, ...SOURCES), fc.option(text));
    const property = fc.asyncProperty(files, fc.array(change, { maxLength: 3 }), async (contents, changes) => {
      const { root, workspace } = await openFixture({ ...contents, "helpers.h": `#pragma once\n${HELPERS}` });
      for (const [name, content] of changes) {
        if (content === null) removeFile(`${root}/${name}`);
        else writeFiles(root, { [name]: content });
        workspace.changedOnDisk(`${root}/${name}`);
        await workspace.refresh();
      }
      assert.deepEqual(everythingIn(workspace), everythingIn(await openFolder(root, { exhaustive: true })));
    });
    await fc.assert(property, { seed: 22, numRuns: fuzzRuns(120) });
  });
});
