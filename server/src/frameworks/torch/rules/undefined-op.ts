import { deletion, indentationAt, insertAt, replacing, textAt, type Fix } from "../../../core/edit";
import { isBuiltIn } from "../../../core/fact";
import type { Severity } from "../../../core/finding";
import { nearest } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { editableSpan } from "../../../core/text/source-string";
import { encloses, type Span } from "../../../core/span";
import { didYouMean, listed } from "../../../core/text/wording";
import { torchCatalog, traitsIn } from "../model/catalog";
import {
  definitions,
  unkeyedKernels,
  UNRESOLVED_NAMESPACE,
  type TorchDefinition,
  type TorchKernel,
} from "../model/facts";
import { withBareConditions } from "../generate/cpp-move";
import { EXPLICIT, IMPLICIT, isBackendKey } from "../model/keys";
import { namesDefinedIn, overloadsOf, schemaOf } from "../model/known-ops";
import { gatherOp, type TorchOp } from "../model/op";
import { splitOpName, withoutNamespace, withoutOverload } from "../model/op-name";
import { parsePrinted } from "../schema";
import { clashBetween, fits } from "../signature/compare";
import { definesOpsFor, hasRefusal, hasUnresolvedTwin, isIncomplete, isPartOfPyTorch, unreadByName } from "./evidence";
import { findGuardedCall } from "./guarded-text";

const MOST_SUGGESTIONS = 4;

/** PyTorch takes a kernel for any name, and the op that was meant goes without. */
export const undefinedOp = rule({
  code: "torch/undefined-op",
  severity: "error",
  summary: "A kernel or a call names an op or overload that has no schema.",
  *check(op: TorchOp, registry: Registry) {
    if (op.definitions.length > 0 || registry.getAnywhere(definitions, op.name).length > 0) return;
    if (mayBeDefined(op, registry)) return;
    const written = [...op.kernels, ...registry.get(unkeyedKernels, op.name)].filter(
      (kernel) => !isBuiltIn(kernel) && !kernel.implied && kernel.guard !== "op-exists" && !kernel.needsOp,
    );
    if (written.length === 0) return;

    const prefix = `${op.namespace}::`;
    const typo = nearest(withoutNamespace(op.name), namesDefinedIn(op.namespace, registry));
    const candidates = candidatesFor(op, typo && prefix + typo, registry);
    for (const kernel of written) {
      const severity = severityFor(kernel, op, typo && prefix + typo, registry);
      if (!severity) continue;
      const fitting = candidates.filter((name) => accepts(name, kernel, registry)).slice(0, MOST_SUGGESTIONS);
      const named = (fitting.length > 0 ? fitting : candidates.slice(0, MOST_SUGGESTIONS)).map(withoutNamespace);
      const advice = didYouMean(listed(named, "or"));
      yield {
        severity,
        op: op.name,
        message: `${claim(op, severity, registry)}. ${consequence(kernel)}.${advice}`,
        at: kernel,
        span:
          kernel.nameSpan && isTable(kernel.span) && encloses(kernel.span, kernel.nameSpan)
            ? kernel.nameSpan
            : undefined,
        fixes: () => [...fitting.flatMap((name) => renaming(kernel, name)), ...unguarding(op, registry)],
      };
    }
  },
});

/** One call may register a whole table of ops, and underlining all of that would say nothing. */
function isTable({ start, end }: Span): boolean {
  return end - start > 1000;
}

function mayBeDefined(op: TorchOp, registry: Registry): boolean {
  if (isPartOfPyTorch(registry) || hasRefusal(op.name, ["def-in-impl-block", "namespace-mismatch"], registry))
    return true;
  if (unreadByName("definition", op, registry).length > 0) return true;
  if (!isBuiltInNamespace(op.namespace, registry)) return hasUnresolvedTwin(definitions, op, registry);
  return traitsIn(registry).mayAlsoDefine(op.name);
}

/** An overload that PyTorch has dropped is not a slip for one of those that remain. */
function candidatesFor(op: TorchOp, typo: string | undefined, registry: Registry): string[] {
  const packet = withoutOverload(op.name);
  const mayBeDropped = packet !== op.name && isBuiltInNamespace(op.namespace, registry);
  const overloads = mayBeDropped ? [] : overloadsOf(packet, registry);
  return overloads.length > 0 ? overloads : typo ? [typo] : [];
}

function severityFor(
  kernel: TorchKernel,
  op: TorchOp,
  typo: string | undefined,
  registry: Registry,
): Severity | undefined {
  const { namespace } = op;
  if (isBuiltInNamespace(namespace, registry)) return "warning";
  // `conv3d` is a sibling of `conv2d`, and no slip for it.
  const isTypo = typo !== undefined && typo.replace(/\d+/g, "0") !== op.name.replace(/\d+/g, "0");
  if (UNRESOLVED_NAMESPACE.test(namespace)) {
    const isBeside = ({ scope }: TorchDefinition) => scope.unit === kernel.scope.unit;
    const lacksKernel = isTypo && !gatherOp(typo, registry).kernels.some(({ key }) => key === kernel.key);
    return lacksKernel && registry.get(definitions, typo).some(isBeside) ? "warning" : undefined;
  }
  if (!definesOpsFor(kernel, namespace, registry)) return undefined;
  if (!isIncomplete("definition", op, kernel, registry)) return "error";
  return isTypo ? "warning" : "hint";
}

function isBuiltInNamespace(namespace: string, registry: Registry): boolean {
  return (registry.catalog(torchCatalog)?.opsIn(namespace).length ?? 0) > 0;
}

function claim(op: TorchOp, severity: Severity, registry: Registry): string {
  if (isBuiltInNamespace(op.namespace, registry))
    return `PyTorch ${registry.catalog(torchCatalog)?.release.version} has no ${op.name}`;
  return severity === "error"
    ? `${op.name} is not defined`
    : `${op.name} is not among the definitions that could be read`;
}

function consequence(kernel: TorchKernel): string {
  if (kernel.reusesSlot && !isBackendKey(kernel.key) && kernel.key !== EXPLICIT) return "This registration raises";
  if (kernel.origin === "backend_yaml") return "torchgen refuses this entry";
  return kernel.fake ? "Registering its fake raises" : "This kernel never runs";
}

/** Whether the kernel could move to that op without a new fault. */
function accepts(name: string, kernel: TorchKernel, registry: Registry): boolean {
  const { signature, key } = kernel;
  const collides = (other: TorchKernel) =>
    (other.key === key && !other.implied) ||
    (other.key === IMPLICIT && key === "Meta" && kernel.origin !== "cpp") ||
    (signature && other.signature && clashBetween(signature, other.signature));
  return fits(parsePrinted(schemaOf(name, registry)), signature) && !gatherOp(name, registry).kernels.some(collides);
}

function renaming(kernel: TorchKernel, op: string): Fix[] {
  const title = `Change to ${withoutNamespace(op)}`;
  const [from, to] = [splitOpName(kernel.op), splitOpName(op)];
  if (from.overload === to.overload) return replacing(title, kernel.nameSpan, to.name);
  const { written } = kernel;
  const start = written ? written.value.lastIndexOf(withoutNamespace(kernel.op)) : -1;
  return written && start >= 0 ? replacing(title, editableSpan(written, start), withoutNamespace(op)) : [];
}

function unguarding(op: TorchOp, registry: Registry): Fix[] {
  const guarded = findGuardedCall(op, "def", registry);
  const outermost = guarded?.conditions[0];
  if (!guarded || !outermost || guarded.conditions.some(({ lines }) => lines.length > 1)) return [];
  const { span, text } = guarded;
  const line = `${indentationAt(text, span.start)}${textAt(text, span)}\n`;
  const removal = deletion(withBareConditions(span, text), registry);
  const inPlace = removal.span.start <= outermost.start;
  const edits = inPlace ? [{ ...removal, text: line }] : [insertAt(span.file, outermost.start, line), removal];
  return [{ title: `Move the definition out of ${outermost.lines[0]}`, edits }];
}
