import { posix } from "node:path";
import { UserError } from "../../../core/errors";
import type { Generator } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { adding, freshName, indentUnit } from "../../../syntax/python/edit/module-text";
import { tensorflowCatalog } from "../model/catalog";
import { gradients } from "../model/gradients";
import { gatherOp, wholeOpDef } from "../model/op";
import type { OpDef } from "../model/op-def";
import { uses, wrapperName } from "../model/uses";

export const addGradient: Generator = {
  id: "tf/gradient",
  command: "addAutograd",
  title: "TensorFlow gradient",
  applies: ({ op }, registry) => op !== undefined && withoutGradient(op, registry) !== undefined,
  generate({ file, op = "" }, registry) {
    const opDef = withoutGradient(op, registry);
    if (!opDef) throw new UserError(`${op} has a gradient already, or has nothing to differentiate.`);
    const module = moduleFor(file, op, registry);
    const text = registry.text(module) ?? "";
    const alias = /^import tensorflow(?: as (\w+))?\s*$/m.exec(text);
    const tf = alias ? (alias[1] ?? "tensorflow") : freshName("tf", text);
    const code = printGradient(opDef, tf, text);
    return adding(module, text, code, { imports: alias ? "" : `import tensorflow as ${tf}\n` });
  },
};

function withoutGradient(op: string, registry: Registry): OpDef | undefined {
  const opDef = wholeOpDef(gatherOp(op, registry));
  const isTaken = registry.get(gradients, op).length > 0 || registry.releasedCatalog(tensorflowCatalog)?.gradientOf(op);
  return !isTaken && opDef?.inputArg?.length && opDef.outputArg?.length ? opDef : undefined;
}

/** A gradient counts only once its module is imported, so it goes where the op is called. */
function moduleFor(current: string, op: string, registry: Registry): string {
  const callers = registry.get(uses, wrapperName(op)).filter(({ scope }) => scope.role === "main");
  const chosen = callers.find(({ span }) => span.file === current) ?? callers[0];
  return (
    chosen?.span.file ?? (current.endsWith(".py") ? current : `${posix.dirname(current)}/${wrapperName(op)}_grad.py`)
  );
}

function printGradient({ name, inputArg = [], outputArg = [] }: OpDef, tf: string, text: string): string {
  const hasList = outputArg.some(({ numberAttr, typeListAttr }) => numberAttr ?? typeListAttr);
  const incoming = hasList
    ? "*grads"
    : outputArg.length === 1
      ? "grad"
      : outputArg.map((output) => `grad_${output.name}`).join(", ");
  const outgoing = inputArg.map((input) => `${(input.numberAttr ?? input.typeListAttr) ? "*" : ""}grad_${input.name}`);
  const indent = indentUnit(text);
  return [
    `@${tf}.RegisterGradient("${name}")`,
    `def ${freshName(`_${wrapperName(name)}_grad`, text)}(op, ${incoming}):`,
    `${indent}# TODO: return [${outgoing.join(", ")}], with None for an input that has no gradient.`,
    `${indent}raise NotImplementedError("gradient of ${name}")`,
    "",
  ].join("\n");
}
