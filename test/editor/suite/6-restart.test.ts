import assert from "node:assert/strict";
import { assertFindings, closeEverything, eventually, open, workbench } from "./support";

/** The tests share the extension's process, so the server is one of this process's children. */
function runningServer() {
  const servers = process
    ._getActiveHandles()
    .filter(({ spawnargs }) => spawnargs?.some((word) => /oplens\.js$/.test(word)));
  assert.equal(servers.length, 1);
  return servers[0];
}

/** A new server comes, and it judges the text in the editor rather than the one on disk. */
async function assertRestarts(cause: () => Promise<unknown>) {
  const editor = await open("pytorch/ops.cpp");
  await editor.edit((edit) => edit.delete(editor.document.lineAt(15).rangeIncludingLineBreak));
  await assertFindings("pytorch/ops.cpp", []);

  const { pid } = runningServer();
  await cause();
  await eventually(() => assert.notEqual(runningServer().pid, pid));

  await editor.edit((edit) => edit.replace(editor.document.lineAt(13).range, '  m.impl("scael", &scale_cpu);'));
  await assertFindings("pytorch/ops.cpp", ["14 torch/undefined-op", "9 torch/no-kernel"]);
}

suite("The server:", () => {
  teardown(closeEverything);

  test("starts again after a crash", () => assertRestarts(async () => runningServer().kill("SIGKILL")));

  test("starts again on Restart Server", () =>
    assertRestarts(() => workbench.runFromPalette("OpLens: Restart Server")));
});
