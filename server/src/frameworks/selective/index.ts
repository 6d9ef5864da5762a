import { plugin } from "../plugin";
import { complete } from "./editor/complete";
import { entries, nodes } from "./model/facts";
import { sortActions } from "./editor/list-edits";
import { graphReader, opsListReader } from "./read/documents";
import { ruleSets } from "./rules";

export const selective = plugin({
  id: "selective",
  title: "Selective registration",
  family: "tensorflow",
  topics: [entries, nodes],
  ruleSets,
  documents: [opsListReader, graphReader],
  complete,
  readModel: async (path, files) => (await import("./model-check")).readModel(path, files),
  actions: sortActions,
});
