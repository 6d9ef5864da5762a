import { judge } from "../../../core/judge";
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

export const codes = {
  "tf/duplicate-op": "Two REGISTER_OP calls have one name, so the library fails to load.",
  "tf/shadowed-op": "An op has the name of a built-in one, so its definition is dropped.",
  "tf/invalid-spec": "An op's name or an Attr, Input or Output spec is one that TensorFlow refuses.",
  "tf/undefined-op": "A kernel names an op that neither the files nor the catalog define.",
  "tf/duplicate-kernel": "Two kernels match one call equally well, so that call throws.",
  "tf/overridden-kernel": "A kernel of a higher priority runs in place of another.",
  "tf/infeasible-constraint": "A kernel is constrained to types that its op does not allow.",
  "tf/unknown-attr": "A kernel constrains an attr that its op lacks, or has with another kind.",
  "tf/unknown-host-memory-arg": "HostMemory names no input or output of the op.",
};

export const opJudge = judge([definitions, kernels], gatherOp, [
  duplicateOp,
  shadowedOp,
  invalidSpec,
  undefinedOp,
  duplicateKernel,
  overriddenKernel,
  infeasibleConstraint,
  unknownAttr,
  unknownHostMemoryArg,
]);
