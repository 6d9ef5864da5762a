import type { GeneratorItem, GeneratorsParams, Question } from "../../../server/src/lsp/protocol";
import { activeFile, reveal } from "../editor";
import { askUntilAccepted, pickOne, pickOrType, pickSeveral } from "../prompts";
import { isRefusal, type Server } from "../server";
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
  if (!offer) throw new Error(await server.request("oplens/refusal", places[0] ?? { command, uri: "", op: picked.op }));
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
  const request = { uri: place.uri, op: place.op, id };
  const generated = (answer: string, picked?: readonly string[]) =>
    server.request("oplens/generate", { ...request, answer, picked });
  const first = await answer(title, question, async (text) => {
    const next = await server.request("oplens/followUp", { ...request, answer: text });
    return { text, next, result: next ? undefined : await generated(text) };
  });
  const picked = first?.next && (await pick(title, first.next));
  const result = first && picked ? await generated(first.text, picked) : first?.result;
  if (!result) return;
  if (!(await server.applyEdit(result.edit))) throw new Error("The edit could not be applied to the file.");
  if (result.reveal) await reveal(result.reveal);
}

async function answer<T>(
  title: string,
  question: Question | undefined,
  use: (answer: string) => Promise<T>,
): Promise<T | undefined> {
  if (!question) return use("");
  const { prompt, choices, example } = question;
  if (!choices) return askUntilAccepted({ title, prompt, value: example }, use);
  const choice = await pickOrType(
    { title, placeHolder: prompt },
    choices.map((label) => ({ label })),
  );
  if (typeof choice !== "string") return choice && use(choice.label);
  return use(choice).catch((error: unknown) => {
    if (isRefusal(error)) return askUntilAccepted({ title, prompt, value: choice }, use, error);
    throw error;
  });
}

async function pick(title: string, { prompt, choices = [], takesSeveral }: Question): Promise<string[] | undefined> {
  const [items, options] = [choices.map((label) => ({ label })), { title, placeHolder: prompt }];
  if (takesSeveral) return (await pickSeveral(items, options))?.map(({ label }) => label);
  const choice = await pickOne(items, options);
  return choice && [choice.label];
}
