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

/** The lines of one exporter's table. */
export async function hover(fixture, op, options = {}, exporter = "TorchScript") {
  const { registry } = await openFixture(fixture, options);
  const { sections } = onnx.describe(op, "full", registry);
  return linesOf({ sections: sections.filter(({ title }) => title.includes(exporter)) });
}

/** What `resolve` says of the default exporter, and then of the other, without their names. */
export function verdicts(op, opset, registry) {
  return onnx.resolve(op, { opset }, registry).sections[0].notes.map((note) => plain(note).replace(/^.*?\) /, ""));
}
