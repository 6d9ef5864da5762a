import type { FrameworkPlugin } from "../plugin";
import type { Part } from "./part";

export const cppPart: Part & Pick<FrameworkPlugin, "cpp"> = { codes: {}, topics: [], judges: [], generators: [] };
