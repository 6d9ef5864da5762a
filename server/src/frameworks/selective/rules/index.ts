import { forEachGroup, forEachKey, itself } from "../../../core/rule";
import { entries, graphFiles, listFiles, nodes } from "../model/facts";
import { gatherUses } from "../model/subjects";
import { duplicateEntry } from "./duplicate-entry";
import { listSyntax } from "./list-syntax";
import { missingEntry } from "./missing-entry";
import { noKernel } from "./no-kernel";
import { unknownKernel } from "./unknown-kernel";
import { unknownListedOp } from "./unknown-listed-op";
import { unknownNodeAttr } from "./unknown-node-attr";
import { unknownNodeOp } from "./unknown-node-op";

export const ruleSets = [
  forEachGroup(listFiles, [listSyntax, duplicateEntry]),
  forEachKey([entries, nodes], gatherUses, [unknownListedOp, unknownKernel, unknownNodeOp, unknownNodeAttr, noKernel]),
  forEachKey([graphFiles], itself, [missingEntry]),
];
