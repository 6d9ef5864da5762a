import { forEachFact, forEachGroup, forEachKey, itself } from "../../../core/rule";
import { definitions, fallbacks, kernels, libraries, refusals, unkeyedKernels } from "../model/facts";
import { lazyConversions } from "../model/lazy-conversions";
import { gatherOp } from "../model/op";
import { gatherPacket } from "../model/packet";
import { uses } from "../model/uses";
import { dispatcherCalls } from "../read/python/dispatcher";
import { customOpProblems, kernelFunctions, localLibraries } from "../read/python/facts";
import { listings } from "../read/yaml/facts";
import { ambiguousAutogradOther } from "./ambiguous-autograd-other";
import { arityMismatch } from "./arity-mismatch";
import { backendYamlConflict } from "./backend-yaml-conflict";
import { callMismatch } from "./call-mismatch";
import { compositeConflict } from "./composite-conflict";
import { defInImplBlock } from "./def-in-impl-block";
import { discardedLibrary } from "./discarded-library";
import { dispatcherRefusalRules } from "./dispatcher-refusal";
import { duplicateDefinition } from "./duplicate-definition";
import { duplicateFake } from "./duplicate-fake";
import { duplicateFallback } from "./duplicate-fallback";
import { duplicateLibrary } from "./duplicate-library";
import { fakeOnComposite } from "./fake-on-composite";
import { invalidCustomOp } from "./invalid-custom-op";
import { invalidSchema } from "./invalid-schema";
import { keyMismatch } from "./key-mismatch";
import { lazyDevice } from "./lazy-device";
import { namespaceMismatch } from "./namespace-mismatch";
import { noKernel } from "./no-kernel";
import { overriddenKernel } from "./overridden-kernel";
import { signatureMismatch } from "./signature-mismatch";
import { undefinedOp } from "./undefined-op";
import { undefinedUse } from "./undefined-use";
import { unknownDispatchKey } from "./unknown-dispatch-key";
import { unreachableKernel } from "./unreachable-kernel";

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
  ]),
  forEachKey([uses], gatherPacket, [undefinedUse, callMismatch]),
  forEachKey([libraries], itself, [duplicateLibrary]),
  forEachKey([fallbacks], itself, [duplicateFallback]),
  forEachFact(refusals, [invalidSchema, unknownDispatchKey, keyMismatch, namespaceMismatch, defInImplBlock]),

  // Facts that only C++ gives.
  forEachGroup(lazyConversions, [lazyDevice]),

  // Facts that only Python gives.
  forEachKey([kernelFunctions], itself, [arityMismatch]),
  forEachKey([customOpProblems], itself, [invalidCustomOp]),
  forEachKey([localLibraries], itself, [discardedLibrary]),
  forEachGroup(dispatcherCalls, dispatcherRefusalRules),

  // Facts that only YAML gives.
  forEachGroup(listings, [backendYamlConflict]),
];
