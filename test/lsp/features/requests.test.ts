import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { LSPErrorCodes } from "vscode-languageserver/node";
import { closeEditors, openEditor } from "../../support/editor";
import { PYTORCH_BACKEND } from "../../support/models";
import { CONFLICT, EVERY_LANGUAGE } from "../samples";

const phrases = (page) => page.sections.flatMap(({ rows = [], notes = [] }) => [...rows.flat(), ...notes].flat());
const words = (page) =>
  phrases(page)
    .map(({ text }) => text)
    .join(" ");
const refusal = (message) => ({ code: LSPErrorCodes.RequestFailed, message });

suite("the extension's requests", () => {
  let editor;
  suiteSetup(async () => (editor = await openEditor(EVERY_LANGUAGE)));
  suiteTeardown(closeEditors);

  test("ops are listed with their files, and found under the cursor", async () => {
    const ops = await editor.request("oplens/ops", {});
    assert.deepEqual(
      ops.map(({ op, uri, framework }) => `${framework} ${op} ${editor.nameOf(uri)}`),
      [
        "PyTorch aten::abs xla_native_functions.yaml",
        "PyTorch demo::scale ops.cpp",
        "PyTorch demo::scale.out ops.cpp",
        "TensorFlow Boost boost.cc",
      ],
    );
    const { position } = editor.at("model.py", "Boost");
    assert.deepEqual(await editor.request("oplens/opAt", { uri: editor.uri("model.py"), position }), ops[3]);
  });

  test("a table links its kernels, and a wrong name gets a suggestion", async () => {
    const page = await editor.request("oplens/table", { op: "demo::scale.out" });
    assert.match(page.signature, /^demo::scale\.out\(/);
    assert.match(editor.show(phrases(page).find(({ text }) => text === "scale_out_cpu").location), /^ops\.cpp:7 /);
    await assert.rejects(editor.request("oplens/table", { op: "demo::scael" }), refusal(/Did you mean demo::scale\?/));
  });

  test("a call is resolved, and a what-if table computed or refused", async () => {
    assert.match(
      words(await editor.request("oplens/resolve", { op: "demo::scale", call: "cpu requires_grad" })),
      /scale_cpu/,
    );
    assert.match(
      words(await editor.request("oplens/resolve", { op: "Boost", device: "CPU", attrs: { T: "double" } })),
      /BoostOp<double>/,
    );
    assert.match(words(await editor.request("oplens/whatIf", { keys: ["CPU"] })), /CPU fn_CPU \[kernel\]/);
    await assert.rejects(editor.request("oplens/whatIf", { keys: ["CPU", "CPU"] }), refusal(/CPU/));
  });

  test("the outline goes from framework to registration, with findings marked", async () => {
    const own = await openEditor(CONFLICT);
    const walk = async (parent, indent) => {
      const lines = [];
      for (const { id, kind, label, warnings, hasChildren, location } of await own.request("oplens/outline", {
        parent,
      })) {
        lines.push(`${indent}${kind} ${label} ${warnings} ${location ? own.show(location) : ""}`.trimEnd());
        if (hasChildren) lines.push(...(await walk(id, `${indent} `)));
      }
      return lines;
    };
    assert.deepEqual(await walk(undefined, ""), [
      "framework PyTorch 1",
      " namespace demo 1",
      "  op scale 1 ops.cpp:2 scale",
      "   definition definition 0 ops.cpp:2 scale",
      "   implementation CPU 1 a.cpp:2 scale",
      "   implementation CPU 1 b.cpp:2 scale",
    ]);
  });

  test("the status names the configuration and the catalog, and leads to what was unread", async () => {
    const files = { ...CONFLICT, "gen.py": 'import torch, sys\ntorch.library.impl(sys.argv[1], "CPU", print)\n' };
    const own = await openEditor(files, { settings: { configuration: "cuda", catalog: "none" } });
    const { bundledReleases, ...status } = await own.request("oplens/status", {});
    assert.ok(bundledReleases.some(({ name, version }) => name === "torch-2.7" && version === "2.7.1"));
    assert.deepEqual(status, {
      active: true,
      indexing: false,
      folder: own.uri(""),
      configuration: "cuda",
      configurations: ["default", "cuda", "rocm"],
      catalog: "none",
      releases: [],
      judgedBy: "",
      ops: 1,
      unread: 1,
    });
    assert.match(own.show((await own.request("oplens/unread", {}))[0].location), /^gen\.py:2 /);
  });

  test("coverage has a matrix for each framework, with places and totals", async () => {
    const [torch, tensorflow] = await editor.request("oplens/coverage", {});
    const cell = torch.rows.find(({ op }) => op === "demo::scale").cells[torch.backends.indexOf("CPU")];
    assert.deepEqual([cell.state, editor.show(cell.location)], ["own", 'ops.cpp:6 m.impl("scale", scale_cpu)']);
    const aten = torch.totals.find(({ namespace }) => namespace === "aten");
    // The entry for abs also gives abs_ and abs.out their kernels.
    assert.deepEqual([aten.ops, aten.counts[torch.backends.indexOf("XLA")].own], [torch.rows.length - 2, 3]);
    assert.deepEqual(tensorflow.rows[0].cells[tensorflow.backends.indexOf("CPU")].types, ["float", "double"]);
  });

  test("a model is checked against the workspace's backend, and a bad one is refused", async () => {
    const own = await openEditor({
      ...PYTORCH_BACKEND,
      "model ops.txt": "aten::sin\naten::_fft_c2c",
      "cut.pt2": "PK\x03\x04",
    });
    const model = own.uri("model ops.txt");
    assert.deepEqual((await own.request("oplens/modelDevices", { model })).slice(0, 2), ["PrivateUse1", "CPU"]);
    const { title, sections } = await own.request("oplens/model", { model, device: "PrivateUse1" });
    assert.deepEqual(
      [title, ...sections.slice(1).map((section) => `${section.title}: ${section.rows[0][0][0].text}`)],
      ["model ops.txt on PrivateUse1", "Falls back to the CPU: aten::_fft_c2c", "Native: aten::sin"],
    );
    assert.match(own.show(sections[2].rows[0].at(-1).at(-1).location), /m\.impl\("sin", sin\)/);
    await assert.rejects(own.request("oplens/modelDevices", { model: own.uri("cut.pt2") }), /truncated or damaged/);
  });

  test("a generator asks its question and gives one edit, or says what is wrong with the answer", async () => {
    const own = await openEditor({ "ops.cpp": "" });
    const uri = own.uri("ops.cpp");
    const offered = await own.request("oplens/generators", { command: "newOperator", uri });
    const { id, question } = offered.find(({ title }) => title.includes("PyTorch"));
    await assert.rejects(own.request("oplens/generate", { id, uri, answer: "(" }), {
      code: LSPErrorCodes.RequestFailed,
    });
    await own.apply((await own.request("oplens/generate", { id, uri, answer: question.example })).edit);
    assert.deepEqual(await own.problems(), []);
    assert.equal((await own.request("oplens/ops", {})).length, 1);
  });

  test("a selection takes the kernels of the workspace's own ops", async () => {
    const models = [editor.uri("model.pbtxt")];
    const { text, leftOut } = await editor.request("oplens/selection", { output: "opsList", models, defaultOps: "" });
    assert.deepEqual([JSON.parse(text), leftOut], [[["Boost", "BoostOp<float>"]], []]);
    assert.match(
      (await editor.request("oplens/selection", { output: "header", models })).text,
      /SHOULD_REGISTER_OP_KERNEL/,
    );
    await assert.rejects(
      editor.request("oplens/selection", { output: "header", models: [editor.uri("gone.pb")] }),
      refusal(/gone\.pb/),
    );
  });

  test("a snapshot runs nothing until the workspace is trusted", async () => {
    const own = await openEditor(CONFLICT, { init: { trusted: false } });
    const params = { python: own.file("no-python"), out: own.uri("catalog.json") };
    await assert.rejects(own.request("oplens/snapshot", params), refusal(/trusted workspace/));
    await own.notify("oplens/didGrantTrust", {});
    await assert.rejects(own.request("oplens/snapshot", params), refusal(/no-python/));
    assert.equal(existsSync(own.file("catalog.json")), false);
  });
});
