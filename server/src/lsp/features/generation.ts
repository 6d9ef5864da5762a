import type { CancellationToken, Location } from "vscode-languageserver";
import type { Edit } from "../../core/edit";
import { UserError } from "../../core/errors";
import { Positions } from "../../render/positions";
import { generatorsFor, generatorWithId, refusalOf } from "../../workspace/queries/edits/generators";
import type { Folder } from "../folder";
import type { GenerateParams, GenerateResult, GeneratorItem, GeneratorsParams, Question } from "../protocol";
import type { Session } from "../session";
import { requireFile } from "../uris";

export async function generators(
  session: Session,
  { command, uri, op }: GeneratorsParams,
  token: CancellationToken,
): Promise<GeneratorItem[]> {
  const [folder] = await session.settledFolders(uri, token);
  const workspace = await folder.inAllConfigurations();
  const request = { file: requireFile(uri), op };
  return generatorsFor(workspace, command, request).map((generator) => ({
    id: generator.id,
    title: generator.title,
    question: generator.question?.(request, workspace.registry),
  }));
}

export async function refusal(
  session: Session,
  { command, uri, op = "" }: GeneratorsParams,
  token: CancellationToken,
): Promise<string> {
  const [folder] = await session.settledFolders(uri, token);
  return refusalOf(await folder.inAllConfigurations(), command, op);
}

export async function followUp(
  session: Session,
  { id, uri, op, answer }: GenerateParams,
  token: CancellationToken,
): Promise<Question | null> {
  const [folder] = await session.settledFolders(uri, token);
  const workspace = await folder.inAllConfigurations();
  return generatorWithId(workspace, id).followUp?.({ file: requireFile(uri), op, answer }, workspace.registry) ?? null;
}

export async function generate(
  session: Session,
  { id, uri, op, answer, picked }: GenerateParams,
  token: CancellationToken,
): Promise<GenerateResult> {
  const [folder] = await session.settledFolders(uri, token);
  const { registry } = await folder.inAllConfigurations();
  const generator = generatorWithId(folder.workspace, id);
  const request = { file: requireFile(uri), op, answer, picked };
  if (!generator.applies(request, registry)) throw new UserError(`"${generator.title}" does not apply here.`);
  const edits = generator.generate(request, registry);
  return { edit: folder.converter().workspaceEdit(edits), reveal: startOfFirst(folder, edits) };
}

/** Where the first edit's code will start once all are applied. */
function startOfFirst(folder: Folder, [first, ...others]: readonly Edit[]): Location | undefined {
  if (!first) return undefined;
  const { file, start } = first.span;
  let before = (folder.workspace.registry.text(file) ?? "").slice(0, start) + /^\s*/.exec(first.text)?.[0];
  const earlier = others.filter(({ span }) => span.file === file && span.start < start);
  for (const { span, text } of earlier.sort((a, b) => a.span.start - b.span.start).reverse()) {
    before = before.slice(0, span.start) + text + before.slice(span.end);
  }
  const position = new Positions({ text: () => before }, folder.root).position(file, before.length);
  return { uri: folder.converter().uriOf(file), range: { start: position, end: position } };
}
