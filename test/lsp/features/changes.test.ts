import assert from "node:assert/strict";
import { LSPErrorCodes } from "vscode-languageserver/node";
import { closeEditors, openEditor } from "../../support/editor";
import { commit } from "../../support/repository";

const DEFINITION = 'TORCH_LIBRARY(demo, m) { m.def("scale(Tensor x) -> Tensor"); }\n';
const CUDA = 'TORCH_LIBRARY_IMPL(demo, CUDA, m) { m.impl("scale", scale_cuda); }\n';
const rowsOf = ({ page }) => page.sections.flatMap(({ rows = [] }) => rows.map((row) => row.flat()));

suite("comparing with a revision", () => {
  teardown(closeEditors);

  test("the page follows unsaved text, links the op, and keeps to its commit", async () => {
    const editor = await openEditor({ "ops.cpp": DEFINITION + CUDA });
    commit(editor.root);
    const first = await editor.request("oplens/changes", { revision: "HEAD" });
    assert.deepEqual(rowsOf(first), []);

    await editor.type("ops.cpp", `\n${DEFINITION}`);
    await editor.write("ops.cpp", `\n${DEFINITION}`);
    commit(editor.root);
    const again = { revision: "HEAD", commit: first.commit, uri: first.uri };
    const [[op, change], ...others] = rowsOf(await editor.request("oplens/changes", again));
    assert.match(editor.show(op.location), /^ops\.cpp:2 /);
    assert.deepEqual([change.text, others], ["CUDA kernel scale_cuda lost. Calls on CUDA now raise.", []]);

    await editor.type("ops.cpp", DEFINITION + CUDA);
    assert.match(rowsOf(await editor.request("oplens/changes", { revision: "HEAD" }))[0][1].text, /gained/);
  });

  test("a folder with no history, and a wrong name, are refused with the reason", async () => {
    const editor = await openEditor({ "ops.cpp": DEFINITION });
    const refusal = (message) => ({ code: LSPErrorCodes.RequestFailed, message });
    await assert.rejects(editor.request("oplens/changes", { revision: "HEAD" }), refusal(/not in a git repository/));
    commit(editor.root);
    await assert.rejects(editor.request("oplens/changes", { revision: "mian" }), refusal(/no revision "mian"/));
  });
});
