import { itself, judge, type Rule } from "../../../core/judge";
import type { Registry } from "../../../core/registry";
import { definitions, fallbacks, kernels, libraries, refusals, type Refusal } from "../model/facts";
import { gatherOp } from "../model/op";
import type { Part } from "../part";
import { ambiguousAutogradOther } from "./ambiguous-autograd-other";
import { compositeConflict } from "./composite-conflict";
import { defInImplBlock } from "./def-in-impl-block";
import { duplicateDefinition } from "./duplicate-definition";
import { duplicateFake } from "./duplicate-fake";
import { duplicateFallback } from "./duplicate-fallback";
import { duplicateLibrary } from "./duplicate-library";
import { fakeOnComposite } from "./fake-on-composite";
import { invalidSchema } from "./invalid-schema";
import { keyMismatch } from "./key-mismatch";
import { namespaceMismatch } from "./namespace-mismatch";
import { noKernel } from "./no-kernel";
import { overriddenKernel } from "./overridden-kernel";
import { undefinedOp } from "./undefined-op";
import { unknownDispatchKey } from "./unknown-dispatch-key";
import { unreachableKernel } from "./unreachable-kernel";

const OP_RULES = [
  duplicateDefinition,
  overriddenKernel,
  duplicateFake,
  fakeOnComposite,
  compositeConflict,
  ambiguousAutogradOther,
  undefinedOp,
  noKernel,
  unreachableKernel,
];

const REFUSAL_RULES: readonly Rule<Refusal>[] = [
  invalidSchema,
  unknownDispatchKey,
  keyMismatch,
  namespaceMismatch,
  defInImplBlock,
];

function* refusedCalls(kind: string, registry: Registry) {
  for (const refusal of registry.get(refusals, kind)) for (const rule of REFUSAL_RULES) yield* rule(refusal, registry);
}

/** The rules that hold whichever language a registration is written in. */
export const sharedPart: Part = {
  codes: {
    "torch/duplicate-library": "Two libraries define one namespace.",
    "torch/duplicate-definition": "One name and overload is defined twice.",
    "torch/overridden-kernel": "A second kernel for one op and key replaces the first.",
    "torch/duplicate-fake": "A fake replaces an op's earlier fake or Meta kernel.",
    "torch/fake-on-composite": "Python gives a fake or Meta kernel to an op with a CompositeImplicitAutograd kernel.",
    "torch/composite-conflict": "One op has both a CompositeImplicitAutograd and a CompositeExplicitAutograd kernel.",
    "torch/ambiguous-autograd-other":
      "A composite kernel beside a sparse, quantized or similar one leaves AutogradOther ambiguous.",
    "torch/undefined-op": "A kernel names an op or overload that has no schema.",
    "torch/no-kernel": "An op is defined, and the files give it no kernel.",
    "torch/unreachable-kernel": "An op with no tensor argument has only device kernels.",
    "torch/invalid-schema": "PyTorch cannot parse a schema or an op's name.",
    "torch/unknown-dispatch-key": "A name is given as a dispatch key, and is none.",
    "torch/key-mismatch": "A call gives a key other than its library's.",
    "torch/namespace-mismatch": "A name has a namespace other than its library's.",
    "torch/def-in-impl-block": "An IMPL library defines an op.",
    "torch/duplicate-fallback": "One key has two fallbacks.",
  },
  topics: [],
  judges: [
    judge([definitions, kernels], gatherOp, OP_RULES),
    judge([libraries], itself, [duplicateLibrary]),
    judge([fallbacks], itself, [duplicateFallback]),
    judge([refusals], itself, [refusedCalls]),
  ],
  generators: [],
};
