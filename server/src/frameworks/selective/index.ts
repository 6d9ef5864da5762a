import { itself, judge } from "../../core/judge";
import type { FrameworkPlugin } from "../plugin";
import { complete } from "./editor/complete";
import { entries, graphFiles, listFiles, nodes } from "./model/facts";
import { sortActions } from "./editor/list-edits";
import { graphReader, opsListReader } from "./read/documents";
import { duplicateEntry } from "./rules/duplicate-entry";
import { listSyntax } from "./rules/list-syntax";
import { missingEntry } from "./rules/missing-entry";
import { noKernel } from "./rules/no-kernel";
import { unknownKernel } from "./rules/unknown-kernel";
import { unknownListedOp } from "./rules/unknown-listed-op";
import { unknownNodeOp } from "./rules/unknown-node-op";
import { gatherUses } from "./model/subjects";

export const selective: FrameworkPlugin = {
  id: "selective",
  title: "Selective registration",
  family: "tensorflow",
  codes: {
    "ops-list/syntax": "An ops list is empty, is not JSON, or is not a list of pairs of strings.",
    "ops-list/duplicate-entry": "An ops list has the same pair twice.",
    "ops-list/unknown-op": "An ops list names an op that nothing defines.",
    "ops-list/unknown-kernel": "An ops list names a class that none of the op's kernels has.",
    "ops-list/missing-entry": "A graph needs an op or a kernel that the ops list beside it lacks.",
    "graph/unknown-op": "A node names neither a known op nor a library function.",
    "graph/no-kernel": "No kernel matches a node's device and attrs.",
  },
  topics: [entries, nodes],
  judges: [
    judge([listFiles], (file, registry) => registry.get(listFiles, file), [listSyntax, duplicateEntry]),
    judge([entries, nodes], gatherUses, [unknownListedOp, unknownKernel, unknownNodeOp, noKernel]),
    judge([graphFiles], itself, [missingEntry]),
  ],
  documents: [opsListReader, graphReader],
  complete,
  actions: sortActions,
};
