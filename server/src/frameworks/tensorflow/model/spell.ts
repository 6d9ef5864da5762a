import { cppDeviceOf, cppTypeOf } from "./cpp-names";
import type { Constraint, TensorFlowKernel } from "./facts";
import type { AttrScalar } from "./op-def";

/** `DT_FLOAT`, or `{DT_FLOAT, DT_HALF}`. */
export function spellValues(values: readonly AttrScalar[]): string {
  return values.length === 1 ? values.join("") : `{${values.join(", ")}}`;
}

function spellConstraint({ attr, kind, values }: Constraint): string {
  if (kind === "type") {
    const [only] = values;
    return values.length === 1
      ? `.TypeConstraint<${cppTypeOf(String(only))}>("${attr}")`
      : `.TypeConstraint("${attr}", ${spellValues(values)})`;
  }
  const type = { string: "std::string", int: "int64_t", bool: "bool" }[kind];
  return `.AttrConstraint<${type}>("${attr}", ${spellValues(values.map((value) => JSON.stringify(value)))})`;
}

/** A registration written out, with no macro but TensorFlow's own. */
export function spellKernel({
  op,
  device,
  constraints,
  hostMemory,
  label,
  priority,
  className,
}: TensorFlowKernel): string {
  const calls = [
    `Name(${JSON.stringify(op)}).Device(${cppDeviceOf(device)})`,
    ...constraints.map(spellConstraint),
    ...hostMemory.map(({ name }) => `.HostMemory(${JSON.stringify(name)})`),
    label && `.Label(${JSON.stringify(label)})`,
    priority === 0 ? "" : `.Priority(${priority})`,
  ];
  return `REGISTER_KERNEL_BUILDER(${calls.join("")}, ${className});`;
}

export interface Specs {
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  readonly attrs: readonly string[];
}

/** `shapeFn` names a shape function. Without one, the op needs no further header. */
export function spellDefinition(op: string, { inputs, outputs, attrs }: Specs, shapeFn?: string): string {
  const calls = (method: string, specs: readonly string[]) =>
    specs.map((spec) => `.${method}(${JSON.stringify(spec)})`);
  const chain = [...calls("Input", inputs), ...calls("Output", outputs), ...calls("Attr", attrs)];
  return `${[`REGISTER_OP(${JSON.stringify(op)})`, ...chain, ...(shapeFn ? [`.SetShapeFn(${shapeFn})`] : [])].join("\n    ")};`;
}
