import type { Naming } from "../../../core/framework";
import { torchCatalog } from "../model/catalog";
import { PYTHON_ONLY_KEYWORDS } from "../generate/python-signature";
import { splitOpName } from "../model/op-name";
import { isKeyword } from "../schema";

export const naming: Naming = {
  split(op) {
    const { namespace, name } = splitOpName(op);
    return { namespace, base: name };
  },
  refuse(base) {
    if (!/^[A-Za-z_]\w*$/.test(base)) {
      return "An op's name has only ASCII letters, digits and underscores, and does not start with a digit.";
    }
    if (isKeyword(base)) return `PyTorch's schema parser takes "${base}" for a keyword.`;
    return PYTHON_ONLY_KEYWORDS.has(base)
      ? `"${base}" is a Python keyword, so torch.ops could not reach the op.`
      : undefined;
  },
  isRegisteredAfter(op, before, next) {
    const { namespace } = splitOpName(op);
    const call = /\.(?:def|impl)\(\s*(?:TORCH_SELECTIVE_\w+\(\s*)?"(?:(\w+)::)?$/.exec(before.slice(-200));
    const block = () => [...before.matchAll(/\bTORCH_LIBRARY\w*\(\s*(\w+)/g)].at(-1)?.[1];
    return call !== null && /["(.]/.test(next) && (call[1] ?? block()) === namespace;
  },
  isBuiltIn: (op, registry) => registry.catalog(torchCatalog)?.definition(op) !== undefined,
};
