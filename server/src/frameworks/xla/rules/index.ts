import { forEachFact, forEachKey } from "../../../core/rule";
import { uses } from "../../tensorflow/model/uses";
import { lowerings } from "../model/facts";
import { gatherXlaOp } from "../model/op";
import { duplicateKernel } from "./duplicate-kernel";
import { incompatibleRegistrations } from "./incompatible-registrations";
import { infeasibleConstraint } from "./infeasible-constraint";
import { noLowering } from "./no-lowering";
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
  forEachFact(uses, [noLowering]),
];
