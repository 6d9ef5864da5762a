import { groupBy, unique } from "../../../core/collections";
import { isBuiltIn, unread } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { code, type Detail, type Line, type Phrase, type Report, type Section } from "../../../core/report";
import { counted, withShortFloats } from "../../../core/text/wording";
import { torchCatalog, type BuiltInKernel } from "../model/catalog";
import { conditionOf, dispatchesOf, isEmptySlot, type Dispatch } from "../dispatch/dispatch";
import { UNRESOLVED_NAMESPACE, definitions, kernels, unreadKey, type TorchKernel } from "../model/facts";
import { ALL_KEYS, EXPLICIT, IMPLICIT, isAlias, isBackendKey } from "../model/keys";
import { schemaOf } from "../model/known-ops";
import { gatherFallbacks, gatherOp, isShipped, keySpaceIn, type TorchOp } from "../model/op";
import { withoutNamespace } from "../model/op-name";
import { catalogName, onlyIn, registered, struck } from "./phrases";
import { computeTable } from "../dispatch/table";
import { tableRows } from "./table-rows";

const MAX_LISTED = 3;

/** An op's schema and dispatch table; in full, also every registration. */
export function describe(name: string, detail: Detail, registry: Registry): Report | undefined {
  const op = gatherOp(name, registry);
  const off = registry.getAnywhere(kernels, name).filter(({ scope }) => scope.off !== undefined);
  const isDefinedSomewhere = op.definition !== undefined || registry.getAnywhere(definitions, name).length > 0;
  if (!isDefinedSomewhere && op.kernels.length + off.length === 0) return undefined;

  const dispatches = dispatchesOf(op, gatherFallbacks(registry), registry);
  const { cells, omitted } = tableRows(op, dispatches, detail, registry);
  const notes = [
    ...(omitted > 0 ? [`The full table has ${counted(omitted, "more key")} with a kernel.`] : []),
    ...definitionNotes(op, registry),
    ...idleKernelNotes(dispatches, registry),
    ...leftOutNotes(op, off, dispatches),
    ...gapNotes(op, registry),
    ...catalogNotes(op, detail, registry),
  ];
  const table = { columns: ["key", "kernel", "why"], rows: cells, notes };
  return {
    title: name,
    signature: withShortFloats(op.definition?.schema ?? schemaOf(name, registry) ?? "") || undefined,
    sections:
      detail === "brief" ? [table] : [registrations(op, off, dispatches), { title: "Dispatch table", ...table }],
  };
}

/** `CPU`, `CUDA`, `Meta`, `autograd`: what the op has kernels for. */
export function summarize(name: string, registry: Registry): string[] {
  const active = dispatchesOf(gatherOp(name, registry), [], registry).flatMap((dispatch) => dispatch.active);
  const isPlumbing = (kernel: TorchKernel) => kernel.implied && /^(BackendSelect|ADInplaceOrView)$/.test(kernel.key);
  const keys = new Set(active.filter((kernel) => !isEmptySlot(kernel) && !isPlumbing(kernel)).map(({ key }) => key));
  const ordered = [...ALL_KEYS].filter((key) => keys.has(key));
  const composites = ordered.filter((key) => key.startsWith("Composite"));
  return unique([...ordered.filter(isBackendKey), ...composites, ...ordered].map(shortName));
}

function shortName(key: string): string {
  if (key.startsWith("Composite")) return "composite";
  if (key.startsWith("FuncTorchBatched")) return "vmap";
  return /^Auto(grad|cast)/.exec(key)?.[0].toLowerCase() ?? key;
}

function registrations(op: TorchOp, off: readonly TorchKernel[], dispatches: readonly Dispatch[]): Section {
  const overridden = dispatches.filter((dispatch) => dispatch.overridden.size > 0);
  const skipped = new Set(op.skipped);
  const rank = new Map([...ALL_KEYS].map((key, at) => [key, at]));
  const all = [...op.kernels, ...op.skipped, ...off].sort((a, b) => (rank.get(a.key) ?? 0) - (rank.get(b.key) ?? 0));
  const rows = all.map((kernel: BuiltInKernel): Line[] => {
    const lostIn = overridden.filter((dispatch) => dispatch.overridden.has(kernel));
    const lostConfigurations = lostIn.flatMap((dispatch) => dispatch.configurations ?? []);
    const hasIt = (dispatch: Dispatch) =>
      dispatch.configurations?.some((name) => kernel.scope.only?.includes(name) ?? true);
    const isLost = lostIn.length > 0 && lostIn.length >= dispatches.filter(hasIt).length;
    const remarks = [
      isBuiltIn(kernel) && (kernel.declared ? "PyTorch's, by native_functions.yaml" : "PyTorch's"),
      kernel.fake && "fake",
      kernel.implied && "implied",
      !isShipped(kernel) && `in ${kernel.scope.role === "test" ? "a test" : "an example"}`,
      kernel.scope.only && kernel.scope.off === undefined && onlyIn(kernel.scope.only),
      conditionOf(kernel),
      kernel.scope.off !== undefined && `off: needs ${kernel.scope.off}`,
      skipped.has(kernel) && "skipped: the key is taken",
      lostIn.length > 0 && (isLost ? "overridden" : `overridden ${onlyIn(lostConfigurations)}`),
    ];
    const key = isAlias(kernel.key) ? `${kernel.key}[alias]` : kernel.key;
    return [key, [isLost ? struck(kernel) : registered(kernel)], remarks.filter(Boolean).join(", ")];
  });
  const notes = op.definitions.flatMap((definition): Line[] => {
    return isBuiltIn(definition) ? [] : [["Defined as ", { ...code(op.name), link: definition.span }]];
  });
  if (rows.length === 0) notes.push("No kernel is registered.");
  return { title: "Registrations", columns: ["key", "kernel", "notes"], rows, notes };
}

/** What keeps an op from being defined, where something does. */
export function definitionNotes(op: TorchOp, registry: Registry): Line[] {
  if (op.definitions.length === 0) {
    const [off] = registry.getAnywhere(definitions, op.name);
    if (off?.scope.off === undefined)
      return ["Neither the files nor the catalog define this op. A call needs a definition."];
    return [
      [{ text: "Its definition", link: off.span }, " is in a branch that is off: it needs ", code(off.scope.off), "."],
    ];
  }
  const only = op.definitions.map(({ scope }) => scope.only);
  const configurations = unique(only.flatMap((names) => names ?? registry.configurations));
  return configurations.length < registry.configurations.length ? [`Defined ${onlyIn(configurations)}.`] : [];
}

/** Kernels that are in force at their key and yet fill no row. */
function idleKernelNotes(dispatches: readonly Dispatch[], registry: Registry): Line[] {
  const idle = dispatches.flatMap(({ active }) => {
    const used = new Set([...computeTable(active, [], keySpaceIn(registry)).values()].map(({ source }) => source));
    const hasExplicit = active.some(({ key }) => key === EXPLICIT);
    return active.filter((kernel) => !used.has(kernel)).map((kernel) => ({ kernel, hasExplicit }));
  });
  return [...groupBy(idle, ({ kernel }) => kernel)].map(([kernel, [first]]): Line => {
    const reason =
      kernel.key === IMPLICIT && first?.hasExplicit
        ? `: ${EXPLICIT} wins. If it is registered first, calls still reach it through autograd.`
        : ".";
    return [struck(kernel), ` at ${kernel.key} fills no row${reason}`];
  });
}

function leftOutNotes(op: TorchOp, off: readonly TorchKernel[], dispatches: readonly Dispatch[]): Line[] {
  const counting = new Set(dispatches.flatMap((dispatch) => dispatch.kernels));
  const inTests = op.kernels.filter((kernel) => !counting.has(kernel));
  const byCondition = [...groupBy(off, ({ scope }) => scope.off ?? "")].slice(0, MAX_LISTED);
  const notes = byCondition.map(([condition, group]): Line => {
    return ["In a branch that is off, as it needs ", code(condition), ": ", ...kernelList(group), "."];
  });
  if (op.skipped.length > 0) notes.push(["Skipped, since the key is taken: ", ...kernelList(op.skipped), "."]);
  if (inTests.length > 0) notes.push(["Only in tests and examples: ", ...kernelList(inTests), "."]);
  return notes;
}

function kernelList(list: readonly TorchKernel[]): (string | Phrase)[] {
  const shown = list
    .slice(0, MAX_LISTED)
    .flatMap((kernel, at) => [`${at > 0 ? ", " : ""}${kernel.key} `, registered(kernel)]);
  return [...shown, ...(list.length > MAX_LISTED ? [` and ${list.length - MAX_LISTED} more`] : [])];
}

/** Why the op may have kernels that were not seen. */
export function gapNotes(op: TorchOp, registry: Registry): Line[] {
  const notes: Line[] = [];
  if (UNRESOLVED_NAMESPACE.test(op.namespace)) {
    notes.push([
      code(op.namespace),
      " is a macro with no value here. Until it is defined, each file may mean another op.",
    ]);
  }
  const missed = [undefined, withoutNamespace(op.name)]
    .flatMap((name) => registry.get(unread, unreadKey("kernel", op.namespace, name)))
    .filter(isShipped);
  const [first] = missed;
  if (first) {
    const count = { text: counted(missed.length, "registration"), link: first.span };
    notes.push([count, ` for ${op.namespace} could not be read, so there may be more kernels.`]);
  }
  if (registry.catalog(torchCatalog)) return notes;
  if (op.definition?.origin === "native_yaml")
    notes.push("The build adds kernels for autograd, tracing and BackendSelect.");
  else if (!registry.isOwnSource(torchCatalog)) notes.push("Without a catalog, PyTorch's own fallbacks are not known.");
  return notes;
}

function catalogNotes(op: TorchOp, detail: Detail, registry: Registry): Line[] {
  const catalog = registry.catalog(torchCatalog);
  if (!catalog?.definition(op.name)) return [];
  const caveat = " A device outside that build may have a kernel of its own where the table shows a composite one.";
  return [`Built into ${catalogName(catalog)}.${detail === "full" ? caveat : ""}`];
}
