import { FRAMEWORKS } from "../../../server/src/frameworks";
import { openFixture } from "../../support/fixture";

export const tensorflow = FRAMEWORKS.find(({ id }) => id === "tensorflow");
export const xla = FRAMEWORKS.find(({ id }) => id === "xla");

/** One file, `ops.cc`, whose lines may be indented by any amount. Markers work as in any fixture. */
export function cc(code: string) {
  const indent = /^ */.exec(code.split("\n").find((line) => line.trim()))[0];
  return `${indent}//- ops.cc\n${code.replace(/^\n/, "")}`;
}

export const SCALE =
  'REGISTER_OP("Scale").Input("x: T").Output("y: T").Attr("T: {float, double, int32}").SetShapeFn(Same);';

export function kernel(calls: string, className = "ScaleOp", op = "Scale") {
  return `REGISTER_KERNEL_BUILDER(Name("${op}").Device(DEVICE_CPU)${calls}, ${className});`;
}

export function plain(line) {
  return typeof line === "string" ? line : line.map((part) => part.text ?? part).join("");
}

export function rowsOf(report, section = 0) {
  return report.sections[section].rows.map((row) => row.map(plain).join(" | "));
}

/** Both frameworks' dumps, with the reasons of what was left unread. */
export async function read(fixture, options = {}) {
  const { workspace, registry } = await openFixture(fixture, { catalog: "none", ...options });
  const nowhere = () => ({});
  const ops = tensorflow.dump(registry, nowhere);
  return {
    ops,
    kernels: ops.flatMap(({ op, kernels }) => kernels.map((each) => ({ op, ...each }))),
    xla: xla.dump(registry, nowhere).flatMap(({ kernels }) => kernels),
    unread: workspace.unread().map(({ reason }) => reason),
  };
}

export async function fixTitles(fixture, code) {
  const { workspace } = await openFixture(fixture);
  const finding = workspace.findings().find((each) => each.code === code);
  return finding.fixes().map(({ title }) => title);
}
