import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../support/fixture";

const HEADER = 'import torch\nfrom torch import Tensor\nlib = torch.library.Library("demo", "DEF")\n';

/** A fixture of one module, which has `torch`, `Tensor`, and `lib`, the defining library of `demo`. */
export function pythonModule(body: string): string {
  const indent = /^\n( *)/.exec(body)?.[1] ?? "";
  return `//- ops.py\n${HEADER}${body.replaceAll(`\n${indent}`, "\n")}`;
}

/** As `checkFindings`, but ops need no kernel. */
export function checkModule(body: string, options = {}) {
  return checkFindings(`${pythonModule(body)}\n//- oplens.json\n{"severity": {"torch/no-kernel": "off"}}`, options);
}

/** Applies a fix, and asserts that the module then has this text. */
export async function checkFix(body: string, code: string, wanted: string) {
  const { "ops.py": text } = await applyFix(pythonModule(body), code);
  assert.ok(text.includes(wanted), text);
}
