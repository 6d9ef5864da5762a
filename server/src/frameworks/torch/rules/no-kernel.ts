import { lineStart, type Fix } from "../../../core/edit";
import { isBuiltIn } from "../../../core/fact";
import type { Fault } from "../../../core/finding";
import type { Registry } from "../../../core/registry";
import { kernels, type Definition } from "../facts";
import { textAt, underConditions } from "../generate/cpp-conditions";
import type { TorchOp } from "../op";
import { hasRefusal, isIncomplete } from "./evidence";
import { findGuardedCall } from "./guarded-text";

const REFUSED_KERNELS = ["key-mismatch", "namespace-mismatch", "unknown-dispatch-key", "invalid-schema"] as const;

/** Only a hint, since another package may bring the kernels. */
export function* noKernel(op: TorchOp, registry: Registry): Iterable<Fault> {
  const { definition } = op;
  if (!definition || isBuiltIn(definition) || definition.origin === "native_yaml" || op.kernels.length > 0) return;
  if (hasRefusal(op.name, REFUSED_KERNELS, registry) || isIncomplete("kernel", op.namespace, definition, registry))
    return;
  const off = registry.getAnywhere(kernels, op.name).find((kernel) => kernel.scope.off !== undefined);
  yield {
    code: "torch/no-kernel",
    severity: "hint",
    op: op.name,
    message: `These files register no kernel for ${op.name}, so every call raises unless another library does.`,
    at: definition,
    related: off && [{ span: off.span, message: `This kernel is compiled only under ${off.scope.off}.` }],
    fixes: () => [...guarding(op, definition, registry)],
  };
}

function guarding(op: TorchOp, { removal, origin }: Definition, registry: Registry): Fix[] {
  const conditions = origin === "cpp" ? findGuardedCall(op, "impl", registry)?.conditions : undefined;
  const text = removal && registry.text(removal.file);
  if (!conditions || !removal || !text) return [];
  const span = { ...removal, start: lineStart(text, removal.start) };
  const standsAlone = text.slice(span.start, removal.start).trim() === "";
  if (!standsAlone || !/^[ \t]*(\r?\n|\/\/)/.test(text.slice(removal.end, removal.end + 200))) return [];
  const title = `Put the definition under its kernel's ${conditions[0]?.lines[0]}`;
  return [{ title, edits: [{ span, text: underConditions(conditions, textAt(text, span)) }] }];
}
