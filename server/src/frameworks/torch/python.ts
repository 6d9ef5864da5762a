import type { FrameworkPlugin } from "../plugin";
import type { Part } from "./part";

export const pythonPart: Part & Pick<FrameworkPlugin, "python"> = { codes: {}, topics: [], judges: [], generators: [] };
