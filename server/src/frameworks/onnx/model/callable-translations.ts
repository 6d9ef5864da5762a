import type { Topic } from "../../../core/fact";
import { translationSections } from "../editor/describe";
import type { Translation } from "./facts";

/** Translations of Python callables such as `operator.add`, by dotted name. They are no op's, so each has its own hover. */
export const callableTranslations: Topic<Translation> = {
  name: "onnx/callable-translation",
  describe: ({ op }, registry) => ({
    title: op,
    sections: translationSections(registry.get(callableTranslations, op)),
  }),
};
