import type { SourceString } from "../../../../core/text/source-string";
import type { Call } from "../../../../syntax/python/reader";
import { outcomeOf, type Test, type Value } from "../../../../syntax/python/values/values";
import type { TorchKernel } from "../../model/facts";
import { leadingName } from "../register";

const KEY_TAKEN = "torch: the key has a kernel";
const OP_DEFINED = "torch: the op is defined";
const OPS = /^torch\.(_ops\.)?ops\b/;

/** The functions with which code asks what is registered already. */
export const PROBES: Readonly<Record<string, () => Value>> = {
  "torch._C._dispatch_has_kernel_for_dispatch_key": () => outcomeOf(KEY_TAKEN, []),
  "torch._C._dispatch_has_kernel_for_any_dispatch_key": () => outcomeOf(KEY_TAKEN, []),
  "torch._C._dispatch_has_computed_kernel_for_dispatch_key": () => outcomeOf(KEY_TAKEN, []),
  "torch._C._dispatch_has_kernel": () => outcomeOf(OP_DEFINED, []),
  "torch._C._dispatch_get_all_op_names": () => ({ kind: "reference", name: "torch.library._defs" }),
};

/** Whether a definition is made only where the op has none yet, or its failure is caught. */
export function isGuarded(call: Call, written: SourceString): boolean {
  return call.tests().some((test) => findsNoOp(test) || catchesRefusal(test) || mentions(test, written));
}

/** Whether PyTorch's refusal of the call is caught. */
export function isCaught(call: Call): boolean {
  return call.tests().some(catchesRefusal);
}

/** `raises` is false for a call that takes any name without complaint, so that a `try` around it guards nothing. */
export function kernelGuards(call: Call, written: SourceString, raises = true): Pick<TorchKernel, "guard" | "needsOp"> {
  const tests = call.tests();
  const needsOp = tests.some(
    (test) =>
      (raises && catchesRefusal(test)) ||
      names(test, "try", /AttributeError$/) ||
      (asksForOp(test) && test.holds) ||
      mentions(test, written),
  );
  const isKeyFree = tests.some((test) => findsNoOp(test) || (asksForKernel(test) && !test.holds));
  if (isKeyFree) return { guard: "key-free", needsOp: needsOp || undefined };
  return { guard: needsOp ? "op-exists" : undefined };
}

function findsNoOp(test: Test): boolean {
  return (asksForOp(test) && !test.holds) || names(test, "except", /\.(AttributeError|RuntimeError)$/);
}

function asksForOp(test: Test): boolean {
  return test.name === OP_DEFINED || names(test, "hasattr", OPS) || names(test, "in", /^torch\.library\._defs$/);
}

/** Projects ask for an op in many ways of their own, such as `has_op("scale")`, but each has to name it. */
function mentions(test: Test, written: SourceString): boolean {
  if ((test.name !== "call" && test.name !== "in") || asksForOp(test) || asksForKernel(test)) return false;
  const name = leadingName(written.value)?.name;
  return test.operands.some(
    (each) => each.kind === "string" && each.text.value.split(/\W+/).some((word) => word === name),
  );
}

function asksForKernel(test: Test): boolean {
  return test.name === KEY_TAKEN || names(test, "in", /^torch\.library\._impls$/);
}

function catchesRefusal(test: Test): boolean {
  return names(test, "try", /^builtins\.(RuntimeError|Exception|BaseException)$/);
}

function names({ name, operands }: Test, wanted: string, pattern: RegExp): boolean {
  return name === wanted && operands.some((operand) => operand.kind === "reference" && pattern.test(operand.name));
}
