import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createProtocolConnection, ErrorCodes } from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import { OPLENS } from "../support/command";
import { closeEditors, openEditor } from "../support/editor";
import { writeFixture } from "../support/fixture";

const TYPO = `TORCH_LIBRARY(demo, m) { m.def("scale(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(demo, CPU, m) { m.impl("scael", f); }`;

suite("a client gets only what it declares", () => {
  teardown(closeEditors);

  test("without code action literals, a fix is a command that sends the edit", async () => {
    const editor = await openEditor({ "ops.cpp": TYPO }, { capabilities: { workspace: { applyEdit: true } } });
    const [{ command, arguments: args }] = await editor.actions("ops.cpp", "sc|ael");
    await editor.request("workspace/executeCommand", { command, arguments: args });
    assert.equal(editor.text("ops.cpp"), TYPO.replace("scael", "scale"));
  });

  test("without create, no file is created", async () => {
    const editor = await openEditor({ "ops.cpp": TYPO }, { capabilities: {} });
    const params = { id: "torch/fake", uri: editor.uri("ops.cpp"), op: "demo::scale", answer: "" };
    await assert.rejects(editor.request("oplens/generate", params), /cannot create files/);
  });

  test("the life cycle has the specified errors, and rootUri stands in for no folders", async () => {
    const server = spawn(process.execPath, [OPLENS, "lsp", "--stdio"]);
    const connection = createProtocolConnection(server.stdout, server.stdin);
    connection.listen();
    const symbols = () => connection.sendRequest("workspace/symbol", { query: "scale" });
    try {
      await assert.rejects(symbols(), { code: ErrorCodes.ServerNotInitialized });
      const rootUri = URI.file(writeFixture({ "ops.cpp": TYPO })).toString();
      const { capabilities } = await connection.sendRequest("initialize", {
        rootUri,
        workspaceFolders: [],
        capabilities: {},
      });
      assert.deepEqual([capabilities.renameProvider, capabilities.codeActionProvider], [true, true]);
      await connection.sendNotification("initialized", {});
      assert.equal((await symbols())[0].name, "demo::scale");
      await connection.sendRequest("shutdown");
      await assert.rejects(symbols(), { code: ErrorCodes.InvalidRequest });
    } finally {
      await connection.sendNotification("exit");
      await once(server, "exit");
      connection.dispose();
    }
  });
});
