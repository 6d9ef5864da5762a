import { forEachGroup, forEachKey } from "../../../core/rule";
import { gatherGroup } from "../dispatch/table";
import { refusedNames, symbolics } from "../model/facts";
import { arityMismatch } from "./arity-mismatch";
import { duplicateSymbolic } from "./duplicate-symbolic";
import { invalidName } from "./invalid-name";
import { overriddenSymbolic } from "./overridden-symbolic";
import { shadowedSymbolic } from "./shadowed-symbolic";

export const ruleSets = [
  forEachKey([symbolics], gatherGroup, [duplicateSymbolic, overriddenSymbolic, shadowedSymbolic, arityMismatch]),
  forEachGroup(refusedNames, [invalidName]),
];
