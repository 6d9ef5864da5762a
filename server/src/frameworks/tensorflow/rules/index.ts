import { forEachKey } from "../../../core/rule";
import { definitions, kernels } from "../model/facts";
import { gatherOp } from "../model/op";
import { duplicateKernel } from "./duplicate-kernel";
import { duplicateOp } from "./duplicate-op";
import { infeasibleConstraint } from "./infeasible-constraint";
import { invalidSpec } from "./invalid-spec";
import { overriddenKernel } from "./overridden-kernel";
import { shadowedOp } from "./shadowed-op";
import { undefinedOp } from "./undefined-op";
import { unknownAttr } from "./unknown-attr";
import { unknownHostMemoryArg } from "./unknown-host-memory-arg";

export const ruleSets = [
  forEachKey([definitions, kernels], gatherOp, [
    duplicateOp,
    shadowedOp,
    invalidSpec,
    undefinedOp,
    duplicateKernel,
    overriddenKernel,
    infeasibleConstraint,
    unknownAttr,
    unknownHostMemoryArg,
  ]),
];
