import { verdict, type Verdict } from "../../../core/answers/readiness";
import { isShipped } from "../model/op";
import { withoutOverload } from "../model/op-name";
import { uses } from "../model/uses";
import { formulas, registeredFunctions } from "../read/python/facts";
import { formulaProblems } from "../rules/formula-arity";
import { miscountedResults } from "../rules/gradient-count";
import { definitionsFor } from "../rules/python-functions";
import { refusalOf } from "../rules/refused-call";
import { hasTensorArgument, isDispatchedOn } from "../schema";
import type { Subject } from "./subject";

export function backwardVerdict(subject: Subject): Verdict {
  const { op, schema, kernelAt, lacking } = subject;
  const autograd = kernelAt(/^Autograd/);
  if (autograd && !autograd.fallthrough) {
    const refusal = autograd.reusesSlot || autograd.origin === "custom_op" ? refusalOf(autograd, schema) : undefined;
    if (refusal !== undefined) return verdict("fails", `${refusal}.`, autograd.span);
    return faultInFormula(subject) ?? verdict("ok", "It has an autograd kernel.", autograd.span);
  }
  if (!hasTensorArgument(schema)) return verdict("not-needed", "It takes no tensor.");
  if (!schema.returns.some(({ type }) => isDispatchedOn(type))) return verdict("not-needed", "It returns no tensor.");
  if (isOnlyUsedBelowAutograd(subject))
    return verdict(
      "not-needed",
      "The files call it only inside an autograd.Function, a backward formula or another op's kernel.",
    );
  if (autograd)
    return verdict(
      "unknown",
      "Autograd falls through, so it records only the ops that the kernel calls.",
      autograd.span,
    );

  const composite = kernelAt(/^CompositeImplicitAutograd$/);
  if (composite && !kernelAt(/^(CPU|CUDA|CompositeExplicitAutograd)$/)) {
    const reason =
      "Its gradient follows from its composite kernel. That works if the kernel calls only differentiable ops.";
    return verdict("unknown", reason, composite.span);
  }
  return lacking(
    op.definition?.origin === "custom_op"
      ? verdict("fails", "It has no backward formula, so backward() raises. Add one with register_autograd.")
      : verdict(
          "unsafe",
          "It has no autograd kernel, so PyTorch warns, and the gradient may be wrong. Add one with register_autograd.",
        ),
  );
}

function faultInFormula({ op, registry }: Subject): Verdict | undefined {
  const formula = registry.get(formulas, op.name).at(-1);
  const met = formula && definitionsFor(op, formula);
  if (!formula || !met) return undefined;
  const [problem] = formulaProblems(op.name, formula, met, registry);
  if (problem) return verdict("fails", problem.message, problem.span);
  const [result] = miscountedResults(formula, met, registry);
  return (
    result &&
    verdict("fails", "Its backward formula does not return one gradient for each positional argument.", result.span)
  );
}

/** Tests call an op in every way, so they count only for a test's op. */
function isOnlyUsedBelowAutograd({ op, registry }: Subject): boolean {
  const isProduct = op.definitions.some(isShipped);
  const calls = registry
    .get(uses, withoutOverload(op.name))
    .filter((use) => use.form === "call" && (!isProduct || isShipped(use)));
  const isInRegistered = (within: string) =>
    registry.get(registeredFunctions, within).some((each) => !each.isComposite);
  return (
    calls.length > 0 &&
    calls.every(({ isInAutogradFunction, within }) => isInAutogradFunction || (within && isInRegistered(within)))
  );
}
