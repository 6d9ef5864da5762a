import { lineStart, textAt, type Fix } from "../../../core/edit";
import { UserError } from "../../../core/errors";
import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { kernels, UNRESOLVED_NAMESPACE, type TorchDefinition } from "../model/facts";
import { addCppKernel } from "../generate/cpp";
import { underConditions } from "../../../syntax/cpp/conditions-text";
import { addPythonKernel } from "../generate/python";
import { firstKeyFor } from "../generate/schemas";
import type { TorchOp } from "../model/op";
import { parsePrinted } from "../schema";
import { hasRefusal, isIncomplete } from "./evidence";
import { findGuardedCall } from "./guarded-text";

const REFUSED_KERNELS = ["key-mismatch", "namespace-mismatch", "unknown-dispatch-key", "invalid-schema"] as const;

/** Only a hint, since another package may bring the kernels. */
export const noKernel = rule({
  code: "torch/no-kernel",
  severity: "hint",
  summary: "An op is defined, and the files give it no kernel.",
  *check(op: TorchOp, registry: Registry) {
    const { definition } = op;
    if (!definition || isBuiltIn(definition) || definition.origin === "native_yaml" || op.kernels.length > 0) return;
    if (UNRESOLVED_NAMESPACE.test(op.namespace)) return;
    if (hasRefusal(op.name, REFUSED_KERNELS, registry) || isIncomplete("kernel", op, definition, registry)) return;
    const off = registry.getAnywhere(kernels, op.name).find((kernel) => kernel.scope.off !== undefined);
    yield {
      op: op.name,
      message: `These files register no kernel for ${op.name}. Every call raises unless another library does.`,
      at: definition,
      related: off && [{ span: off.span, message: `This kernel is compiled only under ${off.scope.off}.` }],
      fixes: () => [...guarding(op, definition, registry), ...addingKernel(definition, registry)],
    };
  },
});

function guarding(op: TorchOp, { removal, origin }: TorchDefinition, registry: Registry): Fix[] {
  const conditions = origin === "cpp" ? findGuardedCall(op, "impl", registry)?.conditions : undefined;
  const text = removal && registry.text(removal.file);
  if (!conditions || !removal || !text) return [];
  const span = { ...removal, start: lineStart(text, removal.start) };
  const standsAlone = text.slice(span.start, removal.start).trim() === "";
  if (!standsAlone || !/^[ \t]*(\r?\n|\/\/)/.test(text.slice(removal.end, removal.end + 200))) return [];
  const title = `Put the definition under its kernel's ${conditions[0]?.lines[0]}`;
  return [{ title, edits: [{ span, text: underConditions(conditions, textAt(text, span)) }] }];
}

function addingKernel({ op, schema, span }: TorchDefinition, registry: Registry): Fix[] {
  const parsed = parsePrinted(schema);
  const generator = [addCppKernel, addPythonKernel].find((each) => each.applies({ file: span.file, op }, registry));
  if (!parsed || !generator) return [];
  const answer = firstKeyFor(parsed);
  try {
    return [{ title: `Add a ${answer} kernel`, edits: generator.generate({ file: span.file, op, answer }, registry) }];
  } catch (error) {
    // Some schemas have a type that no generator can spell.
    if (error instanceof UserError) return [];
    throw error;
  }
}
