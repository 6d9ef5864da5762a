import assert from "node:assert/strict";
import { closeEditors, openEditor } from "../../support/editor";
import { EVERY_LANGUAGE } from "../samples";

suite("navigation", () => {
  let editor;
  suiteSetup(async () => (editor = await openEditor(EVERY_LANGUAGE)));
  suiteTeardown(closeEditors);

  const go = async (method, name, piece, includeDeclaration = true) => {
    const locations = await editor.request(`textDocument/${method}`, {
      ...editor.at(name, piece),
      context: { includeDeclaration },
    });
    return locations && locations.map((location) => editor.show(location));
  };

  test("a call site leads to the schemas and the kernels of all its overloads", async () => {
    assert.deepEqual(await go("definition", "model.py", "demo.sc|ale"), ["ops.cpp:2 scale", "ops.cpp:3 scale"]);
    assert.deepEqual(await go("implementation", "model.py", "demo.sc|ale"), [
      "export.py:4 scale",
      "fakes.py:2 scale",
      "ops.cpp:6 scale",
      "ops.cpp:7 scale",
    ]);
  });

  test("a kernel's string leads to its own overload, from any part of the name", async () => {
    for (const piece of ['"de|mo::scale.out"', '"demo::scale.o|ut"']) {
      assert.deepEqual(await go("definition", "ops.cpp", piece), ["ops.cpp:3 scale"]);
    }
  });

  test("the rest of a registration is left to the language's own server", async () => {
    assert.equal(await go("definition", "ops.cpp", "scale_c|pu"), null);
    assert.equal(await go("definition", "boost.cc", "TF_CALL_float"), null);
  });

  test("a raw op, a graph node and an ops list entry lead to the definition and the macro uses", async () => {
    for (const name of ["model.py", "model.pbtxt", "mobile.ops_list"]) {
      assert.deepEqual(await go("definition", name, "Bo|ost"), ["boost.cc:1 Boost"]);
      assert.deepEqual(await go("implementation", name, "Bo|ost"), [
        "boost.cc:4 TF_CALL_float(REGISTER)",
        "boost.cc:5 TF_CALL_double(REGISTER)",
      ]);
    }
  });

  test("a YAML entry leads to its schema in native_functions.yaml", async () => {
    const own = await openEditor({
      "native_functions.yaml": "- func: blur(Tensor self) -> Tensor\n",
      "xla_native_functions.yaml": "backend: XLA\ncpp_namespace: torch_xla\nsupported:\n  - blur\n",
    });
    const [location] = await own.request("textDocument/definition", own.at("xla_native_functions.yaml", "blur"));
    assert.equal(own.show(location), "native_functions.yaml:1 blur");
  });

  test("references take in call sites, graphs and lists, and the definition only when asked", async () => {
    const files = async (withDefinition) =>
      (await go("references", "boost.cc", '"Bo|ost"', withDefinition)).map((place) => place.split(" ")[0]);
    const uses = ["boost.cc:4", "boost.cc:5", "mobile.ops_list:1", "model.pbtxt:1", "model.py:4"];
    assert.deepEqual(await files(false), uses);
    assert.deepEqual(await files(true), ["boost.cc:1", ...uses]);
  });

  test("workspace symbols match by letters in order", async () => {
    const search = async (query) =>
      (await editor.request("workspace/symbol", { query })).map(
        ({ name, location }) => `${name} ${editor.show(location)}`,
      );
    assert.deepEqual(await search("demo::scale"), ["demo::scale ops.cpp:2 scale", "demo::scale.out ops.cpp:3 scale"]);
    assert.deepEqual(await search("bst"), ["Boost boost.cc:1 Boost"]);
  });
});
