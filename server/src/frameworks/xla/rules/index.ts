import { forEachKey } from "../../../core/rule";
import { lowerings } from "../model/facts";
import { gatherXlaOp } from "../model/op";
import { duplicateKernel } from "./duplicate-kernel";
import { incompatibleRegistrations } from "./incompatible-registrations";
import { infeasibleConstraint } from "./infeasible-constraint";
import { overriddenKernel } from "./overridden-kernel";
import { undefinedOp } from "./undefined-op";
import { unknownAttr } from "./unknown-attr";

export const ruleSets = [
  forEachKey([lowerings], gatherXlaOp, [
    duplicateKernel,
    incompatibleRegistrations,
    overriddenKernel,
    infeasibleConstraint,
    unknownAttr,
    undefinedOp,
  ]),
];
