import assert from "node:assert/strict";
import { closeEditors, openEditor } from "../../support/editor";
import { CONFLICT, DEFINITIONS, EVERY_LANGUAGE, kernel } from "../samples";

suite("hover", () => {
  teardown(closeEditors);

  test("shows the schema, links the kernel that wins and strikes out the other", async () => {
    const editor = await openEditor(CONFLICT);
    const text = await editor.hover("ops.cpp", "scale");
    assert.ok(text.includes("demo::scale(Tensor x, float by) -> Tensor"));
    assert.ok(text.includes(`[\`fast\`](${editor.uri("b.cpp")}#L2,3)`));
    assert.ok(text.includes(`~~[slow](${editor.uri("a.cpp")}#L2,3)~~`));
    assert.equal(await editor.hover("ops.cpp", "\n|}"), undefined);
  });

  test("answers in every language, for built-in ops too", async () => {
    const editor = await openEditor(EVERY_LANGUAGE);
    assert.match(
      await editor.hover("model.py", "demo.sc|ale"),
      /scale_cpu.*scale_fake.*scale_symbolic.*Also here: demo::scale\.out/s,
    );
    assert.match(await editor.hover("model.py", "aten.a|dd"), /aten::add\.Tensor\(/);
    assert.match(await editor.hover("model.py", "Bo|ost"), /BoostOp/);
    assert.match(await editor.hover("xla_native_functions.yaml", "a|bs"), /XLANativeFunctions::abs/);
    assert.match(await editor.hover("model.pbtxt", "Bo|ost"), /BoostOp<float>.*runs/);
    assert.match(await editor.hover("mobile.ops_list", "Bo|ost"), /BoostOp<float>.*runs/);
    assert.match(await editor.hover("boost.cc", "TF_CALL_float"), /BoostOp/);
  });

  test("follows an edit that has only just been typed", async () => {
    const editor = await openEditor(CONFLICT);
    await editor.type("b.cpp", kernel("just_typed", "CUDA"));
    assert.match(await editor.hover("b.cpp", "scale"), /just_typed/);
  });

  test("says why a branch is off, and why a registration is unread", async () => {
    const editor = await openEditor({
      "ops.cpp": `${DEFINITIONS}#ifdef USE_VULKAN\n${kernel("on_vulkan", "Vulkan")}#endif\n`,
      "gen.py": 'import torch, sys\ntorch.library.impl(sys.argv[1], "CPU", print)\n',
    });
    assert.match(await editor.hover("ops.cpp", "on_vulkan"), /This registration is off.*USE_VULKAN/);
    assert.match(await editor.hover("gen.py", "impl"), /could not read/);
  });

  test("is an aligned text for an editor that wants no Markdown", async () => {
    const editor = await openEditor(CONFLICT, {
      capabilities: { textDocument: { hover: { contentFormat: ["plaintext"] } } },
    });
    assert.match(await editor.hover("a.cpp", "scale"), /^ {2}CPU +fast \(b\.cpp:2\)/m);
  });
});
