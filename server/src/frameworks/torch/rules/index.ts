import { forEachFact, forEachGroup, forEachKey, itself } from "../../../core/rule";
import { definitions, fallbacks, kernels, libraries, refusals, unkeyedKernels } from "../model/facts";
import { lazyConversions } from "../model/lazy-conversions";
import { gatherOp } from "../model/op";
import { gatherPacket } from "../model/packet";
import { uses } from "../model/uses";
import { dispatcherCalls } from "../read/python/dispatcher";
import {
  customOpProblems,
  decompositions,
  formulas,
  kernelFunctions,
  localLibraries,
  refusedCalls,
} from "../read/python/facts";
import { featureUses } from "../read/features";
import { listings } from "../read/yaml/facts";
import { aliasedResult } from "./aliased-result";
import { ambiguousAutogradOther } from "./ambiguous-autograd-other";
import { arityMismatch } from "./arity-mismatch";
import { backendYamlConflict } from "./backend-yaml-conflict";
import { callMismatch } from "./call-mismatch";
import { compositeConflict } from "./composite-conflict";
import { cppMutation } from "./cpp-mutation";
import { cppParameterOrder } from "./cpp-parameter-order";
import { defInImplBlock } from "./def-in-impl-block";
import { discardedLibrary } from "./discarded-library";
import { dispatcherRefusalRules } from "./dispatcher-refusal";
import { duplicateDecomposition } from "./duplicate-decomposition";
import { duplicateDefinition } from "./duplicate-definition";
import { duplicateFake } from "./duplicate-fake";
import { duplicateFallback } from "./duplicate-fallback";
import { duplicateLibrary } from "./duplicate-library";
import { fakeOnComposite } from "./fake-on-composite";
import { formulaArity } from "./formula-arity";
import { gradientCount } from "./gradient-count";
import { invalidCustomOp } from "./invalid-custom-op";
import { invalidSchema } from "./invalid-schema";
import { keyMismatch } from "./key-mismatch";
import { lazyDevice } from "./lazy-device";
import { missingFake } from "./missing-fake";
import { missingFeatureRules } from "./missing-feature";
import { namespaceMismatch } from "./namespace-mismatch";
import { noKernel } from "./no-kernel";
import { notFunctionalizable } from "./not-functionalizable";
import { overriddenKernel } from "./overridden-kernel";
import { parameterOrder } from "./parameter-order";
import { refusedCall, refusedForOp } from "./refused-call";
import { resultMismatch } from "./result-mismatch";
import { signatureMismatch } from "./signature-mismatch";
import { undeclaredMutation } from "./undeclared-mutation";
import { undefinedOp } from "./undefined-op";
import { undefinedUse } from "./undefined-use";
import { unknownDispatchKey } from "./unknown-dispatch-key";
import { unreachableKernel } from "./unreachable-kernel";
import { usedBeforeDefinition } from "./used-before-definition";

export const ruleSets = [
  forEachKey([definitions, kernels, unkeyedKernels], gatherOp, [
    duplicateDefinition,
    overriddenKernel,
    duplicateFake,
    fakeOnComposite,
    compositeConflict,
    ambiguousAutogradOther,
    undefinedOp,
    noKernel,
    unreachableKernel,
    signatureMismatch,
    cppMutation,
    cppParameterOrder,
    usedBeforeDefinition,
    refusedForOp,
  ]),
  forEachKey([uses], gatherPacket, [undefinedUse, callMismatch, missingFake, notFunctionalizable]),
  forEachKey([libraries], itself, [duplicateLibrary]),
  forEachKey([fallbacks], itself, [duplicateFallback]),
  forEachFact(refusals, [invalidSchema, unknownDispatchKey, keyMismatch, namespaceMismatch, defInImplBlock]),
  forEachGroup(featureUses, missingFeatureRules),

  // Facts that only C++ gives.
  forEachGroup(lazyConversions, [lazyDevice]),

  // Facts that only Python gives.
  forEachKey([kernelFunctions], gatherOp, [
    arityMismatch,
    resultMismatch,
    parameterOrder,
    undeclaredMutation,
    aliasedResult,
  ]),
  forEachKey([formulas], gatherOp, [formulaArity, gradientCount]),
  forEachKey([decompositions], itself, [duplicateDecomposition]),
  forEachGroup(refusedCalls, [refusedCall]),
  forEachKey([customOpProblems], itself, [invalidCustomOp]),
  forEachKey([localLibraries], itself, [discardedLibrary]),
  forEachGroup(dispatcherCalls, dispatcherRefusalRules),

  // Facts that only YAML gives.
  forEachGroup(listings, [backendYamlConflict]),
];
