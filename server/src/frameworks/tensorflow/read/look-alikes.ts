import type { FactSink } from "../../../core/fact";
import type { Expansion } from "../../../syntax/cpp/lex/token";
import { isWrittenInUnit, listUnread } from "../../../syntax/cpp/macro-calls";
import type { Code } from "../../../syntax/cpp/parse/code";
import { unreadKey } from "../model/facts";

/** `REGISTER_GPU_KERNELS` and `REGISTER_ASYNC_KERNEL_BUILDER`, but not `REGISTER_OP_GRADIENT`. */
export const LOOK_ALIKES = /REGISTER_(?:[A-Z\d]+_)*?(?:KERNELS?(?:_[A-Z\d]+)*|OPS?)\b/;
/** Other frameworks have such names too. */
const IS_TENSORFLOWS = /\btensorflow\b|\bOpKernel\b|\bTF_/;

/** Where a `Name("Op").Device(…)` starts that a plug-in's own macro was given, and that expands to none of TensorFlow's. */
export function ownBuildersIn(code: Code): number[] {
  return code
    .calls((name) => name === "Name")
    .filter((at) => {
      const isChain = code.text(code.after(at + 1)) === "." && code.text(code.after(at + 1) + 1) === "Device";
      if (!isChain || isInsideTrigger(code, at)) return false;
      const isMacroArgument =
        LOOK_ALIKES.test(code.text(at - 2)) ||
        hasLookAlike(code.tokens[code.after(at + 1)]?.expansion) ||
        hasLookAlike(code.tokens[code.parent(at)]?.expansion);
      return isMacroArgument && isWrittenInUnit(code, code.parent(at) - 1, LOOK_ALIKES);
    });
}

/** Lists each use of a macro that is named like a registration's, and that no header defines. */
export function listUnexpanded(code: Code, sink: FactSink): void {
  for (const at of code.calls(
    (name) => name.startsWith("REGISTER_") && LOOK_ALIKES.test(name) && !code.unit.isTrigger(name),
  )) {
    const isListed =
      code.text(at + 2) !== "Name" && !isInsideTrigger(code, at) && isWrittenInUnit(code, at, LOOK_ALIKES);
    if (!isListed || !IS_TENSORFLOWS.test(code.unit.main.text)) continue;
    const macro = code.text(at);
    const reason = `the macro \`${macro}\` is not defined in any header that was found`;
    listUnread(
      code.range(at, code.after(at + 1)),
      unreadKey(macro.includes("KERNEL") ? "kernel" : "definition"),
      reason,
      sink,
    );
  }
}

function isInsideTrigger(code: Code, at: number): boolean {
  for (let open = code.parent(at); code.text(open) === "("; open = code.parent(open))
    if (code.unit.isTrigger(code.text(open - 1))) return true;
  return false;
}

function hasLookAlike(expansion: Expansion | undefined): boolean {
  return expansion !== undefined && (LOOK_ALIKES.test(expansion.macro) || hasLookAlike(expansion.parent));
}
