import type { DocumentReader } from "../../plugin";
import { joinOpName } from "../model/op-name";
import { leadingName, markUnread } from "./register";

/** An added line of `native_functions.yaml`, or an added `m.def(`, whose schema may start on the next added line. */
const ADDED_DEFINITION = /^\+\s*(?:- func:|\w+\.def\((?:TORCH_SELECTIVE_SCHEMA\()?(?:\s*\n\+)?\s*")\s*(.*\(.*)/gm;

/** A backend may patch PyTorch before it builds. The ops that a patch adds exist, though their schemas are not checked. */
export const patchReader: DocumentReader = {
  claims: (file) => /\.(patch|diff)$/.test(file),
  read(file, text, sink) {
    for (const { 0: line, 1: schema = "", index } of text.matchAll(ADDED_DEFINITION)) {
      const name = leadingName(schema);
      if (!name || !schema.startsWith(`${joinOpName(name)}(`)) continue;
      const namespace = name.namespace || (line.includes("- func:") ? "aten" : undefined);
      const site = { sink, span: { file, start: index, end: index + line.length } };
      markUnread(
        site,
        "definition",
        { namespace, name: joinOpName({ ...name, namespace: "" }) },
        "a patch adds this op",
      );
    }
  },
};
