import { forEachFact, forEachKey, itself } from "../../../core/rule";
import { definitions, kernels } from "../model/facts";
import { gradients } from "../model/gradients";
import { gatherOp } from "../model/op";
import { uses } from "../model/uses";
import { duplicateGradient } from "./duplicate-gradient";
import { duplicateKernel } from "./duplicate-kernel";
import { duplicateOp } from "./duplicate-op";
import { gradientCount } from "./gradient-count";
import { gradientWithoutKernel } from "./gradient-without-kernel";
import { indexOutOfRange } from "./index-out-of-range";
import { infeasibleConstraint } from "./infeasible-constraint";
import { invalidSpec } from "./invalid-spec";
import { noShapeFunction } from "./no-shape-function";
import { overriddenKernel } from "./overridden-kernel";
import { shadowedOp } from "./shadowed-op";
import { undefinedGradient } from "./undefined-gradient";
import { undefinedOp } from "./undefined-op";
import { unknownAttr } from "./unknown-attr";
import { unknownHostMemoryArg } from "./unknown-host-memory-arg";

export const ruleSets = [
  forEachKey([definitions, kernels], gatherOp, [
    duplicateOp,
    shadowedOp,
    invalidSpec,
    noShapeFunction,
    undefinedOp,
    duplicateKernel,
    overriddenKernel,
    infeasibleConstraint,
    unknownAttr,
    indexOutOfRange,
    unknownHostMemoryArg,
  ]),
  forEachKey([gradients], itself, [duplicateGradient, undefinedGradient, gradientCount]),
  forEachFact(uses, [gradientWithoutKernel]),
];
