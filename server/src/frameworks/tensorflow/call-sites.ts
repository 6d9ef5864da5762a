import type { CallSite, CallSiteFinder } from "../../core/framework";
import { WRAPPER_PREFIX } from "./names";

const RAW_OP = /\b(?:tf\.(?:compat\.v[12]\.)?|tensorflow\.)?raw_ops\.([A-Z]\w*)/g;
/** `lib = tf.load_op_library(…)`, or a project's own loader that is handed the library's file. */
const LOADED_LIBRARY = /\b(\w+) *= *(?:[\w.]*load_op_library\(|[\w.]+\(\s*["'][^"'\n]*\.so["'])/g;

/** Python calls an op through `tf.raw_ops`, a generated `gen_*` module, or the library that was loaded for it. */
export const callSites: CallSiteFinder = {
  words: ["raw_ops.", "gen_", "load_op_library", '.so"', ".so'"],
  find(file, text) {
    if (!/\.pyi?$/.test(file)) return [];
    const libraries = [...text.matchAll(LOADED_LIBRARY)].map(([, name]) => name);
    const modules = [...(text.includes("tensorflow") ? [String.raw`gen_\w+`] : []), ...new Set(libraries)];
    const wrapper = new RegExp(String.raw`\b(?:${modules.join("|")})\.(?:ops\.)?([A-Za-z]\w*)`, "g");
    const matches = [...text.matchAll(RAW_OP), ...(modules.length > 0 ? text.matchAll(wrapper) : [])];
    return matches.map(({ 0: whole, 1: name = "", index }): CallSite => {
      const end = index + whole.length;
      return {
        name: /^[A-Z]/.test(name) ? name : WRAPPER_PREFIX + name,
        span: { file, start: index, end },
        nameSpan: { file, start: end - name.length, end },
      };
    });
  },
};
