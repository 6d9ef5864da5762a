import { onnx } from "../../../server/src/frameworks/onnx";
import { openFixture } from "../../support/fixture";

const IMPORTS = `import functools, torch
from torch.onnx import register_custom_op_symbolic, unregister_custom_op_symbolic, symbolic_helper
from torch.onnx._internal.torchscript_exporter import registration
from torch.onnx._internal.torchscript_exporter.registration import custom_onnx_symbolic, onnx_symbolic
def f(g, *args): ...
def h(g, *args): ...
`;

/** A fixture of one module, with the exporter's API imported and two functions, `f` and `h`, at hand. */
export function script(body: string) {
  const indent = /^\n( *)/.exec(body)?.[1] ?? "";
  return `//- export.py\n${IMPORTS}${body.replaceAll(`\n${indent}`, "\n")}`;
}

const plain = (line) => (typeof line === "string" ? line : line.map((part) => part.text ?? part).join(""));

/** A report's rows and notes as plain lines. */
export function linesOf(report) {
  return report.sections.flatMap(({ rows = [], notes = [] }) => [
    ...rows.map((row) => row.map(plain).filter(Boolean).join(" | ")),
    ...notes.map(plain),
  ]);
}

export async function hover(fixture, op, options = {}) {
  const { registry } = await openFixture(fixture, options);
  return linesOf(onnx.describe(op, "full", registry));
}
