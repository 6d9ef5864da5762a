import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import * as vscode from "vscode";
import {
  assertPageShows,
  closeEverything,
  eventually,
  executeCommand,
  fixture,
  open,
  takeCodeAction,
  workbench,
} from "./support";

/** `generate` adds code that matches, and one undo takes all of it back. */
async function assertGenerates(document: vscode.TextDocument, generate: () => Promise<void>, ...patterns: RegExp[]) {
  const before = document.getText();
  for (const pattern of patterns) assert.doesNotMatch(before, pattern);
  await generate();
  await eventually(() => patterns.forEach((pattern) => assert.match(document.getText(), pattern)));

  await vscode.window.showTextDocument(document);
  await executeCommand("undo");
  await eventually(() => assert.equal(document.getText(), before));
}

function untitledText(language: string, path: string): Promise<string> {
  return eventually(() => {
    const { document } = vscode.window.visibleTextEditors.find(({ document }) => document.isUntitled);
    assert.deepEqual([document.languageId, document.uri.path], [language, fixture(path).path]);
    return document.getText();
  });
}

suite("Generation:", () => {
  teardown(closeEverything);

  test("New Operator writes a PyTorch op from its schema, after refusing a wrong one", async () => {
    const { document } = await open("pytorch/ops.cpp");
    const generate = async () => {
      await workbench.runFromPalette("OpLens: New Operator");
      await workbench.pick("New Operator", /PyTorch/);
      await workbench.answer(/schema/i, "demo::tile(Tensor x, int64_t times) -> Tensor");
      await workbench.answer(/int64_t/, "demo::tile(Tensor x, int times) -> Tensor");
    };
    await assertGenerates(document, generate, /m\.def\("tile\(Tensor x, int times\)/, /Tensor& x, int64_t times/);
  });

  test("Add Kernel writes the signature that the schema demands", async () => {
    const { document } = await open("pytorch/ops.cpp");
    const generate = async () => {
      await workbench.runFromPalette("OpLens: Add Kernel");
      await workbench.pick("Pick an op", "demo::scale");
      await workbench.pick("Add Kernel to demo::scale", "PyTorch kernel in C++");
      await workbench.pick("Add Kernel to demo::scale", "XPU");
    };
    await assertGenerates(
      document,
      generate,
      /TORCH_LIBRARY_IMPL\(demo, XPU/,
      /scale_xpu\(const at::Tensor& x, double factor\)/,
    );
  });

  test("Add Kernel for TensorFlow refuses a type as the device, and then has the missing types ticked", async () => {
    const { document } = await open("tensorflow/ops.cc");
    const generate = async () => {
      await workbench.runFromPalette("OpLens: Add Kernel");
      await workbench.pick("Pick an op", "Squash");
      await workbench.pick("Add Kernel to Squash", "TensorFlow kernel");
      await workbench.answer("The device for the new kernel", "double");
      await workbench.answer(/"double" is not a device/, "default");
      await workbench.pick("Tick those to register", /^float$/);
      await workbench.pressOk();
    };
    await assertGenerates(document, generate, /\n(?!.*double)REGISTER_SQUASH_DEFAULT_OP\(float\);\n#undef/);
  });

  test("Add Fake works from the palette, and as a code action on the definition", async () => {
    const { document } = await open("pytorch/ops.py", "glue::blend");
    const fromPalette = async () => {
      await workbench.runFromPalette("OpLens: Add Fake");
      await workbench.pick("Pick an op", "glue::blend");
    };
    await assertGenerates(document, fromPalette, /register_fake/);
    await open("pytorch/ops.py", "glue::blend");
    await assertGenerates(document, () => takeCodeAction(/Add .*fake/i), /register_fake/);
  });

  test("Generate Selective Registration Header opens the header, and what was left out", async () => {
    await workbench.runFromPalette("OpLens: Generate Selective Registration Header");
    await workbench.pick("Tick the graphs", "small.pbtxt");
    await workbench.pick("Tick the graphs", "lossy.pbtxt");
    await workbench.pressOk();

    assert.match(
      await untitledText("cpp", "selective/ops_to_register.h"),
      /SHOULD_REGISTER_OP[^]*Softmax|Softmax[^]*SHOULD_REGISTER_OP/,
    );
    await assertPageShows(/Left out/, /strange/, /NeverHeardOf/);
    assert.ok(!existsSync(fixture("selective/ops_to_register.h").fsPath));

    await executeCommand("oplens.generateHeader", fixture("selective/small.pbtxt"));
    const tabs = () => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label));
    await eventually(() => assert.ok(!tabs().includes("About the header")));
  });

  test("Generate Ops List works from the palette", async () => {
    await workbench.runFromPalette("OpLens: Generate Ops List");
    await workbench.pick("Tick the graphs", "small.pbtxt");
    await workbench.pressOk();
    await eventually(async () => {
      const { uri, positionAt, getText } = vscode.window.activeTextEditor.document;
      const at = positionAt(getText().indexOf("Softmax") + 4);
      const { items } = await executeCommand("vscode.executeCompletionItemProvider", uri, at);
      assert.ok(items.some(({ label }) => label === "Softplus"));
    });
    const pairs = JSON.parse(await untitledText("tensorflow-ops-list", "selective/small.ops_list"));
    assert.match(new Map(pairs).get("Softmax"), /SoftmaxOp<.*float>/);
  });

  test("the explorer's menu has both for a model", async () => {
    await executeCommand("revealInExplorer", fixture("selective/small.pbtxt"));
    await workbench.treeItem("small.pbtxt").click({ button: "right" });
    await workbench.page.getByRole("menuitem", { name: "Generate Selective Registration Header" }).waitFor();
    await workbench.pickFromMenu("Generate Ops List");
    assert.match(await untitledText("tensorflow-ops-list", "selective/small.ops_list"), /"Softmax"/);
  });
});
