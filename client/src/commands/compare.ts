import { activeWorkspaceFile } from "../editor";
import { askUntilAccepted } from "../prompts";
import type { Services } from "./services";

let lastRevision = "HEAD";

export async function compareWithRevision({ server, panels }: Services): Promise<void> {
  const question = {
    title: "Compare with Revision",
    prompt:
      'A commit, branch or tag. "HEAD" shows what is not committed yet, and "main..." all that this branch changes.',
    value: lastRevision,
  };
  const within = activeWorkspaceFile()?.toString();
  const shown = await askUntilAccepted(question, async (revision) => ({
    revision,
    ...(await server.request("oplens/changes", { uri: within, revision })),
  }));
  if (!shown) return;
  const { page, ...params } = shown;
  lastRevision = shown.revision;
  panels.showChanges(page, async () => (await server.request("oplens/changes", params)).page);
}
