import assert from "node:assert/strict";
import { definitions } from "../../../server/src/frameworks/torch/model/facts";
import { checkFindings, openFixture } from "../../support/fixture";

const guarded = (condition) =>
  `#if ${condition}\nTORCH_LIBRARY(demo, m) { m.def("f(Tensor x) -> Tensor", f); }\n#endif\n`;
const scopesOf = async (files, options?) =>
  (await openFixture(files, options)).registry.get(definitions, "demo::f").map(({ scope }) => scope.only ?? "all");
const refuses = async (files, message, options?) =>
  assert.match(
    (await openFixture(files, { ...options, mayHaveProblems: true })).workspace.problems.join("\n"),
    message,
  );

suite("settings", () => {
  test("a format 1 file with every key opens whole", async () => {
    const { workspace, registry } = await openFixture({
      "oplens.json": `\ufeff{ // comments are allowed
        "version": 1,
        "exclude": ["old"],
        "defines": { "LEVEL": 2, "ON": true, "OFF": false },
        "includePaths": ["third_party/include"],
        "configurations": { "rocm": null, "xpu": { "USE_XPU": 1 } },
        "targets": { "one": ["a.cpp"], "two": ["b.cpp"] },
        "catalog": "none",
        "compileCommands": false,
        "severity": { "torch/no-kernel": "error" },
      }`,
      "third_party/include/name.h": "#define FOUND 1",
      "a.cpp": `#include <name.h>\n${guarded("FOUND && LEVEL == 2 && ON && !defined(OFF) && USE_XPU")}`,
      "b.cpp": 'TORCH_LIBRARY(demo, m) { m.def("g(Tensor x) -> Tensor"); }',
      "old/c.cpp": guarded("1"),
    });
    assert.deepEqual([workspace.configurations, workspace.catalog], [["default", "cuda", "xpu"], "none"]);
    assert.deepEqual(
      registry.get(definitions, "demo::f").map(({ scope }) => scope.only),
      [["xpu"]],
    );
    assert.deepEqual(
      workspace.findings().map(({ code, severity }) => [code, severity]),
      [["torch/no-kernel", "error"]],
    );
  });

  test("the file of the folder that is checked applies, and flags win over it", async () => {
    const files = { "p/oplens.json": '{"defines": {"ON": 1}}', "p/src/a.cpp": guarded("ON") };
    assert.deepEqual(await scopesOf(files, { paths: ["p/src"] }), ["all"]);
    assert.deepEqual(await scopesOf(files, { paths: ["p/src"], undefines: ["ON"] }), []);
  });

  test("each mistake is named, with its line", async () => {
    await refuses(
      { "oplens.json": '{\n"excludes": []}' },
      /oplens.json:2: unknown key "excludes"; did you mean "exclude"\?/,
    );
    await refuses({ "oplens.json": '{"severity": {"torch/no-kernl": "off"}}' }, /did you mean "torch\/no-kernel"/);
    await refuses({ "oplens.json": '{"exclude": "build"}' }, /"exclude": .*expected array/);
    await refuses({ "oplens.json": '{\n\n"exclude" []}' }, /:3: this is not valid JSON/);
    await refuses({}, /no configuration "gpu"; use default, cuda or rocm/, { configuration: "gpu" });
    await refuses({}, /-D 1x does not name a macro/, { defines: ["1x"] });
    await refuses({}, /no file or folder absent/, { paths: ["absent"] });
    await refuses({ "c.json": "[]" }, /is not a catalog/, { catalog: "c.json" });
    await refuses({ "c.json": '{"format": 2}' }, /needs a newer OpLens/, { catalog: "c.json" });
  });

  test("a compilation database gives each file its own -D and -I", async () => {
    const files = {
      "a.cpp": `#include <v.h>\n${guarded("MODE == 3 && VENDORED")}`,
      "b.cpp": guarded("MODE == 3"),
      "third_party/my dir/v.h": "#define VENDORED 1",
      "build/compile_commands.json": JSON.stringify([
        { directory: ".", file: "../a.cpp", command: 'c++ -DMODE=3 -isystem "../third_party/my dir" -c ../a.cpp' },
        { directory: ".", file: "../b.cpp", arguments: ["c++", "-D", "MODE=4", "../b.cpp"] },
      ]),
    };
    assert.deepEqual(await scopesOf(files), ["all"]);
  });

  test("a broken database is a mistake where the settings name it, and otherwise a warning", async () => {
    const files = { "compile_commands.json": "{}", "a.cpp": guarded("1") };
    const named = { ...files, "oplens.json": '{"compileCommands": "compile_commands.json"}' };
    await refuses(named, /compile_commands.json is not a list of commands/);
    const { workspace, registry } = await openFixture(files);
    assert.deepEqual(
      [registry.keys(definitions), workspace.findings().map(({ code, severity }) => `${severity} ${code}`)],
      [["demo::f"], ["warning workspace/broken-compile-commands"]],
    );
  });

  test("a wrong value costs only itself", async () => {
    const files = {
      "oplens.json": `{
        "exclud": ["a.cpp"],
        "exclude": [1, "old/", 2],
        "defines": { "ON": 1, "LIST": [] },
        "targets": { "one": { "files": ["a.cpp"], "define": {} }, "two": 2 },
        "configurations": { "default": null, "cuda": null, "rocm": null },
        "severity": { "torch/no-kernl": "off", "torch/no-kernel": "error", "tf/undefined-op": "loud" }
      }`,
      "a.cpp": '#if ON && ALSO\nTORCH_LIBRARY(demo, m) { m.def("g(Tensor x) -> Tensor"); }\n#endif',
      "old/b.cpp": guarded("1"),
    };
    const options = { catalog: "none", defines: ["1x", "ALSO"], configuration: "tpu", mayHaveProblems: true };
    const { workspace, registry } = await openFixture(files, options);
    assert.equal(workspace.problems.length, 11, workspace.problems.join("\n"));
    assert.deepEqual(
      [workspace.catalog, registry.keys(definitions), workspace.findings().map(({ severity }) => severity)],
      ["none", ["demo::g"], ["error"]],
    );
  });

  test("what stands before a syntax error still counts", async () => {
    const files = { "oplens.json": '{"defines": {"ON": 1}, "exclude": [', "a.cpp": guarded("ON") };
    assert.deepEqual(await scopesOf(files, { mayHaveProblems: true }), ["all"]);
  });

  test("an oplens-ignore comment hides its codes on its line, or on the next", () =>
    checkFindings(`
      //- ops.cpp
      TORCH_LIBRARY(demo, m) {
        m.def("a(Tensor x) -> Tensor");  // oplens-ignore torch/no-kernel
        m.def("b(Tensor x) -> Tensor");
      //^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ hint torch/no-kernel
        // oplens-ignore torch/invalid-schema, torch/no-kernel
        // The plug-in has the kernel.
        m.def("c(Tensor x) -> Tensor");
        /* oplens-ignore torch/no-kernel */ m.def("d(Tensor x) -> Tensor");
        m.def("e(Tensor x) -> Tensor");  // oplens-ignore torch/invalid-schema
      //^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ hint torch/no-kernel
      }`));
});
