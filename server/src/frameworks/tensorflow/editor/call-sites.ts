import type { OpCallSite, CallSiteFinder } from "../../../core/framework";
import { languageOf } from "../../../syntax/half-typed";
import { WRAPPER_PREFIX } from "./naming";

const RAW_OP = /\b(?:tf\.(?:compat\.v[12]\.)?|tensorflow\.)?raw_ops\.([A-Z]\w*)/g;
const GRADIENT = /(?<=\b(?:RegisterGradient|no_gradient|NoGradient|NotDifferentiable)\(\s*["'])([A-Z][\w>]*)(?=["'])/g;
/** `lib = tf.load_op_library(…)`, or a project's own loader that is handed the library's file. */
const LOADED_LIBRARY = /\b(\w+) *= *(?:[\w.]*load_op_library\(|[\w.]+\(\s*["'][^"'\n]*\.so["'])/g;

/** Python names an op in its gradient, and calls it through `tf.raw_ops`, a `gen_*` module or a loaded library. */
export const callSites: CallSiteFinder = {
  words: ["raw_ops.", "gen_", "load_op_library", "radient(", "NotDifferentiable", '.so"', ".so'"],
  find(file, text) {
    if (languageOf(file) !== "python") return [];
    const libraries = [...text.matchAll(LOADED_LIBRARY)].map(([, name]) => name);
    const modules = [...(text.includes("tensorflow") ? [String.raw`gen_\w+`] : []), ...new Set(libraries)];
    const wrapper = new RegExp(String.raw`\b(?:${modules.join("|")})\.(?:ops\.)?([A-Za-z]\w*)`, "g");
    const matches = [RAW_OP, GRADIENT, ...(modules.length > 0 ? [wrapper] : [])].flatMap((form) => [
      ...text.matchAll(form),
    ]);
    return matches.map(({ 0: whole, 1: name = "", index }): OpCallSite => {
      const end = index + whole.length;
      return {
        name: /^[A-Z]/.test(name) ? name : WRAPPER_PREFIX + name,
        span: { file, start: index, end },
        nameSpan: { file, start: end - name.length, end },
      };
    });
  },
};
