import { ensure } from "../../core/collections";
import type { Finding } from "../../core/finding";
import { identityOf, withoutEarlier } from "../../core/finding-identity";
import type { Workspace } from "../workspace";

/** Of the workspace's findings, those that its revision does not have. It rewinds the workspace, unless there are none. */
export async function newFindings<F extends Finding>(findings: readonly F[], workspace: Workspace): Promise<F[]> {
  if (findings.length === 0) return [];
  const now = identitiesOf(findings, workspace);
  const past = await workspace.rewind();
  return withoutEarlier(now, identitiesOf(past.findings(), past)).map(({ finding }) => finding);
}

function identitiesOf<F extends Finding>(findings: readonly F[], { registry }: Workspace) {
  const texts = new Map<string, string | undefined>();
  const textOf = (file: string) => ensure(texts, file, () => registry.text(file));
  return findings.map((finding) => ({ ...identityOf(finding, textOf), finding }));
}
