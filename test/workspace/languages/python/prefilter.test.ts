// Holds the Python shortcuts to the plain reader, and both to the right answer, on chains of wrappers made up at random.
import assert from "node:assert/strict";
import fc from "fast-check";
import { definitions } from "../../../../server/src/frameworks/torch/model/facts";
import { openFixture, openFolder } from "../../../support/fixture";
import { fuzzRuns } from "../../../support/fuzz";
import { everythingIn } from "../../../support/same-answers";

/** Each gives an import of the module's `wrap`, and the name to call it by. */
const IMPORTS = [
  (module) => [`from pk.${module} import wrap as inner`, "inner"],
  (module) => [`from pk.${module} import (  # noqa (re-exported); import x\n    wrap as inner,\n)`, "inner"],
  (module) => [`from pk.${module} \\\n    import wrap as inner`, "inner"],
  (module) => [`import os; import pk.${module}`, `pk.${module}.wrap`],
  (module) => [`if True: from pk import ${module}`, `${module}.wrap`],
  (module) => [`import pk.${module} as other`, "other.wrap"],
];
const WRAPPERS = [
  (inner) => `def wrap(name):\n    ${inner}(name)`,
  (inner) => `def helper(name):\n    full = name\n    ${inner}(full)\ndef wrap(*args):\n    helper(*args)`,
  (inner) => `wrap = ${inner}`,
  (inner) => `class Adder:\n    def add(self, name):\n        ${inner}(name)\nwrap = Adder().add`,
];
const layer = fc.record({
  imports: fc.constantFrom(...IMPORTS),
  wraps: fc.constantFrom(...WRAPPERS),
  padding: fc.constantFrom(0, 0, 600),
  importsTheTop: fc.boolean(),
});

suite("the Python prefilter", () => {
  test("changes no answer, however deep and long the wrappers, and however many the files", async () => {
    const layers = fc.array(layer, { maxLength: 9, size: "max" });
    const property = fc.asyncProperty(
      layers,
      layer,
      fc.constantFrom(0, 250),
      fc.boolean(),
      async (layers, user, others, onlyUser) => {
        const files = {
          "pk/__init__.py": "",
          "pk/m0.py": 'import torch\ndef wrap(name):\n    torch.library.define(name, "(Tensor x) -> Tensor")\n',
        };
        for (const [at, { imports, wraps, padding, importsTheTop }] of layers.entries()) {
          const [statement, inner] = imports(`m${at}`);
          const circle = importsTheTop ? `def later():\n    from pk.m${layers.length} import wrap as top\n` : "";
          files[`pk/m${at + 1}.py`] = `${statement}\n${"unused = 12345\n".repeat(padding)}${wraps(inner)}\n${circle}`;
        }
        const [statement, inner] = user.imports(`m${layers.length}`);
        files["pk/sub/use.py"] = `${statement}\n${inner}("demo::found")\n`;
        for (let number = 0; number < others; number++) files[`pk/sub/f${number}.py`] = "";

        const options = { paths: [onlyUser ? "pk/sub" : "."] };
        const { root, workspace } = await openFixture(files, options);
        assert.deepEqual(workspace.registry.keys(definitions), ["demo::found"]);
        assert.deepEqual(
          everythingIn(workspace),
          everythingIn(await openFolder(root, { ...options, exhaustive: true })),
        );
      },
    );
    await fc.assert(property, { seed: 23, numRuns: fuzzRuns(150) });
  });
});
