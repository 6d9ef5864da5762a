import type { CancellationToken, SignatureHelp, SignatureHelpParams } from "vscode-languageserver";
import { typedCallAt } from "../../workspace/queries/typed-call";
import { documentOf } from "../document";
import type { Session } from "../session";

export const SIGNATURE_TRIGGERS = ["(", ","];

export async function signatureHelp(
  session: Session,
  params: SignatureHelpParams,
  token: CancellationToken,
): Promise<SignatureHelp | null> {
  const document = await documentOf(session, params.textDocument, token);
  if (!document?.folder.workspace.claims(document.file)) return null;
  const call = typedCallAt(document.folder.workspace, document.file, document.offsetOf(params.position));
  if (!call) return null;
  const signatures = call.forms.map(({ label, parameters, active }) => ({
    label,
    parameters: parameters.map(({ start, end }) => ({ label: [start, end] satisfies [number, number] })),
    // Past the end, no parameter is marked.
    activeParameter: active ?? parameters.length,
  }));
  // The user may have stepped to another overload with the arrow keys.
  const shown = params.context?.activeSignatureHelp;
  const chosen = signatures.findIndex(({ label }) => label === shown?.signatures[shown.activeSignature ?? 0]?.label);
  const activeSignature = call.forms[chosen]?.active === undefined ? call.fitting : chosen;
  return { signatures, activeSignature, activeParameter: signatures[activeSignature]?.activeParameter };
}
