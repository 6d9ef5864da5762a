import { judge } from "../../../core/judge";
import { lowerings } from "../model/facts";
import { gatherXlaOp } from "../model/op";
import { duplicateKernel } from "./duplicate-kernel";
import { incompatibleRegistrations } from "./incompatible-registrations";
import { infeasibleConstraint } from "./infeasible-constraint";
import { overriddenKernel } from "./overridden-kernel";
import { undefinedOp } from "./undefined-op";
import { unknownAttr } from "./unknown-attr";

export const codes = {
  "xla/duplicate-kernel": "Two lowerings of an op are both generic or name one backend, so the process aborts.",
  "xla/incompatible-registrations":
    "Two lowerings of an op differ in a flag or a constant input, so the process aborts.",
  "xla/overridden-kernel": "A backend's own lowering replaces the generic one there.",
  "xla/infeasible-constraint": "A lowering, its op and its backends share no type, so XLA makes no kernel.",
  "xla/unknown-attr": "A lowering constrains a name that is no type attr of its op.",
  "xla/undefined-op": "A lowering names an op that neither the files nor the catalog define.",
};

export const loweringJudge = judge([lowerings], gatherXlaOp, [
  duplicateKernel,
  incompatibleRegistrations,
  overriddenKernel,
  infeasibleConstraint,
  unknownAttr,
  undefinedOp,
]);
