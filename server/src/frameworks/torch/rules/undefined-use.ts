import { unique } from "../../../core/collections";
import { replacing, type Fix } from "../../../core/edit";
import type { Severity } from "../../../core/finding";
import { nearest, typoDistanceFrom } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { Stage } from "../../../core/scope";
import { encloses } from "../../../core/span";
import { didYouMean, listed } from "../../../core/text/wording";
import { torchCatalog, traitsIn } from "../model/catalog";
import { definitions, kernels, UNRESOLVED_NAMESPACE } from "../model/facts";
import { namesDefinedIn, overloadsOf, schemaOf } from "../model/known-ops";
import { splitOpName, withoutNamespace } from "../model/op-name";
import type { Packet } from "../model/packet";
import type { TorchUse } from "../model/uses";
import { parsePrinted } from "../schema";
import { misfitOf } from "../signature/python-call";
import { definesOpsFor, hasRefusal, hasUnresolvedTwin, isIncomplete, isPartOfPyTorch, unreadByName } from "./evidence";
import { mayUseAnotherBuild, ownsNamespace } from "./namespace-owner";

const MOST_OVERLOADS = 5;

/** `torch.ops` raises an AttributeError for a name that it does not have. */
export const undefinedUse = rule({
  code: "torch/undefined-op",
  severity: "error",
  summary: "A kernel or a call names an op or overload that has no schema.",
  *check(packet: Packet, registry: Registry) {
    const unknown = packet.uses.filter((use) => !mayExist(use, packet));
    if (unknown.length === 0 || isPartOfPyTorch(registry)) return;
    // Code that asks for an op in one place knows that it may be missing, and may keep the answer in a variable.
    const doubted = new Set(unknown.filter(isDoubt).map(({ name }) => name));
    if (doubted.has(packet.name) || (doubted.size > 0 && packet.overloads.length === 0)) return;
    for (const use of unknown) {
      const op = { name: use.name.replace(/\.default$/, ""), namespace: packet.namespace };
      if (doubted.has(use.name) || mayBeDefined(op, registry) || hasKernelAt(use, op.name, registry)) continue;
      const meant = packet.overloads.length > 0 ? undefined : meantPacket(packet, registry);
      const severity = severityFor(use, packet, isSlip(packet.name, meant), registry);
      if (!severity) continue;
      const isSure = severity === "error" || packet.overloads.length > 0;
      yield {
        severity,
        op: op.name,
        at: use,
        message: `${claim(op.name, packet, severity, registry)}. This ${outcome(use, isSure)}.${advice(packet, meant)}`,
        fixes: () => [...renaming(use, meant, registry), ...choosingOverload(use, packet, registry)],
      };
    }
  },
});

function outcome({ scope }: TorchUse, isSure: boolean): string {
  if (scope.stage === Stage.build) return `look-up ${isSure ? "throws" : "may throw"}`;
  return `${isSure ? "raises" : "may raise"} an AttributeError`;
}

function mayExist({ name }: TorchUse, packet: Packet): boolean {
  const known = [...packet.overloads, ...packet.others.map(({ op }) => op)];
  return (
    packet.mayHaveMore || (name === packet.name ? known.length > 0 : known.includes(name.replace(/\.default$/, "")))
  );
}

function isDoubt({ form, isCaught }: TorchUse): boolean {
  return form === "probe" || form === "store" || isCaught === true;
}

function mayBeDefined(op: Pick<Packet, "name" | "namespace">, registry: Registry): boolean {
  if (hasRefusal(op.name, ["def-in-impl-block", "namespace-mismatch"], registry)) return true;
  if (unreadByName("definition", op, registry).length > 0 || hasUnresolvedTwin(definitions, op, registry)) return true;
  return traitsIn(registry).mayAlsoDefine(op.name);
}

/** An op object that names a kernel's op is reported with that kernel. */
function hasKernelAt({ span }: TorchUse, op: string, registry: Registry): boolean {
  return registry.get(kernels, op).some(({ nameSpan }) => nameSpan && encloses(span, nameSpan));
}

function severityFor(use: TorchUse, packet: Packet, isSlip: boolean, registry: Registry): Severity | undefined {
  const { namespace } = packet;
  if (isBuiltInNamespace(namespace, registry)) {
    // Other builds and later imports add to each of PyTorch's namespaces but `aten`.
    return (namespace === "aten" || packet.overloads.length > 0) && !use.isOptional ? "warning" : undefined;
  }
  if (UNRESOLVED_NAMESPACE.test(namespace) || !definesOpsFor(use, namespace, registry)) return undefined;
  const isSure =
    !use.isOptional &&
    !mayUseAnotherBuild(use, registry) &&
    !isIncomplete("definition", packet, use, registry) &&
    (packet.overloads.length > 0 || ownsNamespace(namespace, registry));
  if (isSure) return "error";
  return isSlip && !use.isOptional ? "warning" : "hint";
}

function isBuiltInNamespace(namespace: string, registry: Registry): boolean {
  return (registry.releasedCatalog(torchCatalog)?.opsIn(namespace).length ?? 0) > 0;
}

/** A name that differs by a slip, or else the same name in the one other namespace of the files that has it. */
function meantPacket({ name: packet, namespace }: Packet, registry: Registry): string | undefined {
  const { name } = splitOpName(packet);
  const withoutDigits = (text: string) => text.replace(/\d+/g, "0");
  const typo = nearest(name, unique(namesDefinedIn(namespace, registry).map((each) => splitOpName(each).name)));
  if (typo !== undefined && withoutDigits(typo) !== withoutDigits(name)) return `${namespace}::${typo}`;
  const elsewhere = registry.keysBy(definitions, withoutNamespace, name);
  return elsewhere.length === 1 ? elsewhere[0] : undefined;
}

/** One wrong letter, but not the underscore that tells `f_` and `_f` from `f`. */
function isSlip(written: string, meant: string | undefined): boolean {
  const bare = (packet: string) => packet.replace(/(?<=::)_+|_+$/g, "");
  return meant !== undefined && typoDistanceFrom(bare(written))(bare(meant)) <= 1;
}

function claim(op: string, packet: Packet, severity: Severity, registry: Registry): string {
  const { overload } = splitOpName(op);
  const catalog = registry.catalog(torchCatalog);
  if (packet.overloads.length > 0) return `${packet.name} has no overload ${overload || "default"}`;
  if (catalog && isBuiltInNamespace(packet.namespace, registry))
    return `PyTorch ${catalog.release.version} has no ${packet.name}`;
  return severity === "error"
    ? `${packet.name} is not defined`
    : `${packet.name} is not among the definitions that could be read`;
}

function advice({ overloads }: Packet, meant: string | undefined): string {
  const names = overloads.map((op) => splitOpName(op).overload || "default");
  return names.length > 0 && names.length <= MOST_OVERLOADS ? ` It has ${listed(names)}.` : didYouMean(meant);
}

function renaming(use: TorchUse, meant: string | undefined, registry: Registry): Fix[] {
  const [from, to] = [splitOpName(use.name), splitOpName(meant ?? "")];
  if (meant === undefined || from.namespace !== to.namespace || !use.nameSpan || !encloses(use.span, use.nameSpan))
    return [];
  const overloads = overloadsOf(meant, registry).filter(
    (op) => !from.overload || (splitOpName(op).overload || "default") === from.overload,
  );
  return overloads.some((op) => fits(use, op, registry))
    ? replacing(`Change to ${to.name}`, use.nameSpan, to.name)
    : [];
}

/** Only where one overload alone takes the call. */
function choosingOverload(use: TorchUse, { overloads }: Packet, registry: Registry): Fix[] {
  const { overload } = splitOpName(use.name);
  const [only, second] = overloads.filter((op) => fits(use, op, registry));
  const span = { ...use.span, start: use.span.end - overload.length };
  const isWritten = registry.text(span.file)?.slice(span.start - 1, span.end) === `.${overload}`;
  if (only === undefined || second !== undefined || !isWritten) return [];
  const name = splitOpName(only).overload || "default";
  return replacing(`Change to ${name}`, span, name);
}

function fits({ call }: TorchUse, op: string, registry: Registry): boolean {
  const schema = parsePrinted(schemaOf(op, registry));
  return !call || (schema !== undefined && !misfitOf(call, schema));
}
