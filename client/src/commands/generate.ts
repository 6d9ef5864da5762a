import type { GenerateResult, GeneratorItem, GeneratorsParams } from "../../../server/src/lsp/protocol";
import { activeFile, reveal } from "../editor";
import { askUntilAccepted, pickOne, pickOrType } from "../prompts";
import type { Server } from "../server";
import { pickOp, type OpArgument } from "./pick-op";
import type { Services } from "./services";

export async function newOperator({ server }: Services): Promise<void> {
  const uri = activeFile()?.toString();
  const offer = uri && (await findGenerators(server, [{ command: "newOperator", uri }]));
  if (!offer) throw new Error("Open the saved C++ or Python file that the new operator should go into.");
  await generate(server, "New Operator", offer);
}

export const addKernel = (services: Services, given: OpArgument) => addTo(services, "addKernel", "Kernel", given);
export const addFake = (services: Services, given: OpArgument) => addTo(services, "addFake", "Fake", given);
export const addAutograd = (services: Services, given: OpArgument) => addTo(services, "addAutograd", "Autograd", given);

async function addTo({ server }: Services, command: GeneratorsParams["command"], what: string, given: OpArgument) {
  const picked = await pickOp(server, `Add ${what}`, given);
  if (!picked) return;
  // From the palette, the code goes where the user is working if it can; from an op's own menu, beside the op.
  const files = given ? [picked.uri, activeFile()?.toString()] : [activeFile()?.toString(), picked.uri];
  const places = files.flatMap((uri) => (uri ? [{ command, uri, op: picked.op }] : []));
  const offer = await findGenerators(server, places);
  if (!offer) throw new Error(`No ${what.toLowerCase()} can be added to ${picked.op} in this file or in the op's own.`);
  await generate(server, `Add ${what} to ${picked.op}`, offer);
}

interface Offer {
  readonly place: GeneratorsParams;
  readonly generators: readonly GeneratorItem[];
}

async function findGenerators(server: Server, places: readonly GeneratorsParams[]): Promise<Offer | undefined> {
  for (const place of places) {
    const generators = await server.request("oplens/generators", place);
    if (generators.length > 0) return { place, generators };
  }
  return undefined;
}

async function generate(server: Server, title: string, { place, generators }: Offer): Promise<void> {
  const choices = generators.map((generator) => ({ label: generator.title, generator }));
  const chosen = choices.length === 1 ? choices[0] : await pickOne(choices, { title });
  if (!chosen) return;

  const { id, question } = chosen.generator;
  const result = await answer(title, question, (text) =>
    server.request("oplens/generate", { uri: place.uri, op: place.op, id, answer: text }),
  );
  if (!result) return;
  if (!(await server.applyEdit(result.edit))) throw new Error("The edit could not be applied to the file.");
  if (result.reveal) await reveal(result.reveal);
}

async function answer(
  title: string,
  question: GeneratorItem["question"],
  use: (answer: string) => Promise<GenerateResult>,
): Promise<GenerateResult | undefined> {
  if (!question) return use("");
  if (!question.choices) return askUntilAccepted({ title, prompt: question.prompt, value: question.example }, use);
  const items = question.choices.map((label) => ({ label }));
  const choice = await pickOrType({ title, placeHolder: question.prompt }, items);
  if (choice === undefined) return undefined;
  return use(typeof choice === "string" ? choice : choice.label);
}
