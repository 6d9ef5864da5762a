import type { CallParams } from "../../../server/src/lsp/protocol";

/** Reads a call as a person types it: `CUDA requires_grad`, `GPU T=half`, `opset=17`. */
export function parseCall(text: string): CallParams {
  // An attr's value may be a list, so a comma separates words only outside brackets.
  const words = text.replaceAll(/\s*=\s*/g, "=").match(/(?:\[[^\]]*\]|[^\s,])+/g) ?? [];
  const attrs: Record<string, string> = {};
  const devices: string[] = [];
  let requiresGrad = false;
  let opset: number | undefined;
  for (const word of words) {
    const [, name, value = ""] = /^([^=]+)=(.*)$/.exec(word) ?? [];
    if (/^requires[_-]grad(=true)?$/i.test(word)) requiresGrad = true;
    else if (/^requires[_-]grad=false$/i.test(word)) requiresGrad = false;
    else if (name === undefined) devices.push(word);
    else if (name === "opset" && /^\d+$/.test(value)) opset = Number(value);
    else attrs[name] = value;
  }
  // Two devices go to the server as one, to be refused, rather than one of them being dropped.
  return { device: devices.join(" ") || undefined, attrs, requiresGrad, opset };
}
