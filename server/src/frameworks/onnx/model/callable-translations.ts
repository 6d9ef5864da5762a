import type { Topic } from "../../../core/fact";
import { translationTable } from "../editor/translations";
import type { Translation } from "./facts";

/** Translations of Python callables such as `operator.add`, by dotted name. They are no op's, so each has its own hover. */
export const callableTranslations: Topic<Translation> = {
  name: "onnx/callable-translation",
  describe: ({ op }, registry) => ({
    title: op,
    sections: [{ title: "ONNX translations", ...translationTable(registry.get(callableTranslations, op), "full") }],
  }),
};
