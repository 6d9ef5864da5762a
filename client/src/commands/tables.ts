import { activeWorkspaceFile } from "../editor";
import { askUntilAccepted } from "../prompts";
import { pickOp, type OpArgument } from "./pick-op";
import type { Services } from "./services";

export async function showDispatchTable({ server, panels }: Services, given: OpArgument): Promise<void> {
  const picked = await pickOp(server, "Show Dispatch Table", given);
  if (!picked) return;
  const load = () => server.request("oplens/table", { op: picked.op, uri: picked.uri });
  panels.showPage(await load(), load);
}

export async function resolveCall({ server, panels }: Services, given: OpArgument): Promise<void> {
  const picked = await pickOp(server, "Resolve a Call", given);
  if (!picked) return;
  const value = await server.request("oplens/exampleCall", { op: picked.op, uri: picked.uri });
  const question = {
    title: `Resolve a Call of ${picked.op}`,
    prompt: picked.op.includes("::")
      ? 'The device of each tensor, and any of requires_grad, autocast and inference_mode. Or "opset=18" for an ONNX export.'
      : "The device and what else decides, such as each type attr.",
    value,
  };
  const shown = await askUntilAccepted(question, async (call) => {
    const load = () => server.request("oplens/resolve", { op: picked.op, uri: picked.uri, call });
    return { page: await load(), load };
  });
  if (shown) panels.showPage(shown.page, shown.load);
}

export async function whatIfTable({ server, panels }: Services): Promise<void> {
  const uri = activeWorkspaceFile()?.toString();
  const question = {
    title: "What-If Table",
    prompt: "The PyTorch dispatch keys that would have a kernel, separated by commas.",
    value: "CPU, CompositeImplicitAutograd",
  };
  const page = await askUntilAccepted(question, (keys) =>
    server.request("oplens/whatIf", { uri, keys: keys.split(/[\s,]+/).filter(Boolean) }),
  );
  if (page) panels.showPage(page);
}

export async function showCoverage({ server, panels }: Services): Promise<void> {
  const load = () => server.request("oplens/coverage", {});
  panels.showCoverage(await load(), load);
}

export async function showReadiness({ server, panels }: Services): Promise<void> {
  const load = () => server.request("oplens/readiness", {});
  panels.showReadiness(await load(), load);
}
