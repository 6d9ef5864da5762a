import { unread, type Fact } from "../../../core/fact";
import { verdict, type Verdict, type Verdicts } from "../../../core/answers/readiness";
import type { Registry } from "../../../core/registry";
import type { TensorFlowDefinition } from "../model/facts";
import { gradientFunctions, gradients, miscountedResults, UNREAD_GRADIENT } from "../model/gradients";
import { gatherOp } from "../model/op";
import { allowedValuesOf, type ArgDef, type OpDef } from "../model/op-def";
import { uses, wrapperName } from "../model/uses";

const DIFFERENTIABLE = /^DT_(B?FLOAT|HALF|DOUBLE|COMPLEX|VARIANT)/;

export function readiness(name: string, registry: Registry): Verdicts {
  const { definition } = gatherOp(name, registry);
  return definition ? { backward: backwardVerdict(definition, registry), shapes: shapesVerdict(definition) } : {};
}

function shapesVerdict({ opDef, incomplete, lacksShapeFunction }: TensorFlowDefinition): Verdict {
  if (incomplete) return verdict("unknown", "A part of its definition could not be read.");
  if (!opDef.outputArg) return verdict("not-needed", "It has no output.");
  return lacksShapeFunction
    ? verdict("fails", "It has no shape function, so its outputs have unknown rank in a tf.function. Add SetShapeFn.")
    : verdict("ok", "It has a shape function.");
}

function backwardVerdict(definition: TensorFlowDefinition, registry: Registry): Verdict {
  const { op, opDef, incomplete } = definition;
  const isShipped = ({ scope }: Fact) => scope.role === "main" || definition.scope.role !== "main";
  const gradient = registry.get(gradients, op).find(isShipped);
  if (gradient) {
    if (gradient.function === undefined)
      return verdict("not-needed", "It is declared not to be differentiable.", gradient.span);
    const [wrong] = incomplete ? [] : miscountedResults(gradient, opDef, registry);
    if (wrong) return verdict("fails", "Its gradient does not return one value for each input.", wrong.span);
    return verdict("ok", "It has a gradient.", gradient.span);
  }
  if (incomplete) return verdict("unknown", "A part of its definition could not be read.");
  if (!mayBeDifferentiable(opDef.inputArg, opDef) || !mayBeDifferentiable(opDef.outputArg, opDef))
    return verdict("not-needed", "It does not both take and give floating-point tensors.");
  const calls = registry.get(uses, wrapperName(op)).filter(isShipped);
  if (
    calls.length > 0 &&
    calls.every(
      ({ isInCustomGradient, within }) =>
        isInCustomGradient || (within && registry.get(gradientFunctions, within).length > 0),
    )
  )
    return verdict("not-needed", "The files call it only inside a gradient or under tf.custom_gradient.");
  if (registry.get(unread, UNREAD_GRADIENT).some(isShipped))
    return verdict("unknown", "It has no gradient among those that could be read.");
  return verdict("fails", "It has no gradient, so taking one raises LookupError. Add one with tf.RegisterGradient.");
}

function mayBeDifferentiable(all: readonly ArgDef[] | undefined, { attr }: OpDef): boolean {
  return (all ?? []).some(({ type, typeAttr, typeListAttr }) => {
    const typed = attr?.find(({ name }) => name === (typeAttr ?? typeListAttr));
    const types = type ? [type] : typed && allowedValuesOf(typed);
    return !types || types.some((each) => DIFFERENTIABLE.test(String(each)));
  });
}
