// Says how a backend runs an op, which takes more than the backend's row of the dispatch table: a structured op's wrapper
// is as good as its delegate, a fallback as good as the CPU's kernel, and a kernel above the backend may do all the work.
import { ensure } from "../../../core/collections";
import { HOWS_BEST_FIRST, type CoverageCell, type How } from "../../../core/answers/coverage";
import { isBuiltIn, placeOf, unread, type Fact } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { listed } from "../../../core/text/wording";
import { catalogName, linked } from "../editor/phrases";
import { torchCatalog } from "../model/catalog";
import { kernels, unkeyedKernels, unreadKey, type Fallback, type TorchKernel } from "../model/facts";
import { autogradKeyOf, backendOf } from "../model/keys";
import { gatherFallbacks, gatherOp, isShipped, keySpaceIn, type TorchOp } from "../model/op";
import { withoutNamespace } from "../model/op-name";
import { delegateOf } from "./delegate";
import { dispatchesOf, lacksMetaKernel, type Dispatch, type KernelOrFallback } from "./dispatch";
import { hasNoKernel, servingLayer } from "./serving-layer";
import { computeTable, type DispatchEntry } from "./table";

export type TorchCell = CoverageCell & Required<Pick<CoverageCell, "how" | "reason">>;

/** One op on one backend, in the configurations that agree on it. */
interface Question {
  readonly op: TorchOp;
  readonly key: string;
  readonly dispatch: Dispatch;
}

/** A backend's list implements an op under `autograd` just as under `supported`. */
export function backendServedBy({ key, origin }: TorchKernel): string {
  return origin === "backend_yaml" ? (backendOf(key) ?? key) : key;
}

export class BackendSupport {
  private readonly fallbacks: readonly Fallback[];
  private readonly ops = new Map<string, { op: TorchOp; dispatches: Dispatch[] }>();

  /** `served` has the backend keys that the files bring for each namespace. */
  constructor(
    private readonly registry: Registry,
    private readonly served: ReadonlyMap<string, ReadonlySet<string>>,
  ) {
    this.fallbacks = gatherFallbacks(registry);
  }

  /** The best that any configuration has, with those that have it where not all do. */
  cellOf(name: string, key: string): TorchCell {
    const { op, dispatches } = ensure(this.ops, name, () => {
      const op = gatherOp(name, this.registry);
      return { op, dispatches: dispatchesOf(op, this.fallbacks, this.registry) };
    });
    const cells = dispatches.map((dispatch) => ({ cell: this.judge({ op, key, dispatch }), dispatch }));
    const rank = (how: How) => HOWS_BEST_FIRST.indexOf(how);
    const { cell } = cells.reduce((best, each) => (rank(each.cell.how) < rank(best.cell.how) ? each : best));
    const alike = cells.filter((each) => each.cell.how === cell.how);
    if (alike.length === cells.length) return cell;
    return { ...cell, only: alike.flatMap(({ dispatch }) => dispatch.configurations ?? []) };
  }

  private judge(question: Question): TorchCell {
    const cell = this.judgeWhatWasRead(question);
    const doubt = cell.how === "raises" || cell.how === "falls-back" ? this.doubtOver(question) : undefined;
    return doubt ? { ...cell, how: "unknown", ...doubt } : cell;
  }

  private judgeWhatWasRead(question: Question): TorchCell {
    const { op, key, dispatch } = question;
    const entry = this.entryAt(key, dispatch);
    const isEmpty = hasNoKernel(op, entry);
    const isListed = (kernel: TorchKernel) => kernel.key === autogradKeyOf(key) && backendServedBy(kernel) === key;
    const layer =
      (entry?.label === "kernel" ? undefined : dispatch.active.find(isListed)) ??
      (isEmpty ? servingLayer(op, key, dispatch) : undefined);
    if (layer) return servedAbove(layer, key, op);
    if (!entry || lacksMetaKernel(op, entry)) return this.withNothing(question);

    const { text, link } = linked(entry.source, op);
    const own = { state: "own", detail: text, link } as const;
    const inherited = { state: "inherited", detail: isEmpty ? entry.label : entry.source.key, link } as const;
    const cell = entry.label === "kernel" ? own : inherited;
    if (entry.source.fallthrough) {
      const isComposite = this.entryAt("Undefined", dispatch) !== undefined;
      if (isComposite) return { ...cell, how: "decomposes", reason: `${key} falls through to the composite kernel.` };
      return { ...cell, how: "raises", reason: `${key} falls through, and no kernel lies below it.` };
    }
    const fallbacks = fallbacksRunBy(entry, dispatch);
    if (fallbacks.length > 0) return { ...cell, ...this.throughFallback(question, fallbacks) };
    if (cell === own) return { ...own, how: "native", reason: `${key} has a kernel of its own.` };

    const delegate = delegateOf(entry.source, this.registry);
    if (delegate === undefined) return { ...cell, how: "decomposes", reason: "A composite kernel calls other ops." };
    const { how, reason, link: delegateLink } = this.cellOf(delegate, key);
    return { ...cell, how, link: delegateLink ?? link, reason: `It runs as ${delegate}. ${reason}` };
  }

  private entryAt(key: string, { active, fallbacks }: Dispatch): DispatchEntry<KernelOrFallback> | undefined {
    return computeTable<KernelOrFallback>(active, fallbacks, { ...keySpaceIn(this.registry), rows: [key] }).get(key);
  }

  private withNothing({ op, key }: Question): TorchCell {
    const catalog = this.registry.catalog(torchCatalog);
    // Files that bring a backend's kernels for a namespace are that backend, so what they lack is missing.
    if (catalog?.definition(op.name) && !catalog.knows(op.name, key) && !this.served.get(op.namespace)?.has(key))
      return { state: "unknown", how: "unknown", reason: `${key} is outside the catalog, ${catalogName(catalog)}.` };
    if (op.definitions.length === 0) {
      return catalog?.opsIn(op.namespace).length
        ? { state: "none", how: "raises", reason: `${catalogName(catalog)} has no such op.` }
        : { state: "none", how: "unknown", reason: "Another library defines it, and may bring a kernel." };
    }
    const reason = key === "Meta" ? "It has no fake and no Meta kernel." : `${key} has no kernel and no fallback.`;
    return { state: "none", how: "raises", reason };
  }

  private throughFallback({ op, key }: Question, fallbacks: readonly Fallback[]): Pick<TorchCell, "how" | "reason"> {
    const names = listed(
      fallbacks.map(({ kernel }) => kernel),
      "or",
    );
    const lead = `${key} has only its fallback, ${names}`;
    const refusing = fallbacks.filter((each) => each.onlyThrows || each.fallthrough).map(({ kernel }) => kernel);
    if (refusing.length === fallbacks.length) return { how: "raises", reason: `${lead}, which only throws.` };

    const cpu = key.replace(backendOf(key) ?? key, "CPU");
    const onCpu = key === cpu ? "native" : this.cellOf(op.name, cpu).how;
    if (onCpu === "raises") return { how: "raises", reason: `${lead}, and ${cpu} has no kernel to fall back to.` };
    if (onCpu === "unknown") return { how: "unknown", reason: `${lead}, and ${cpu} may have no kernel.` };
    if (refusing.length === 0) return { how: "falls-back", reason: `${lead}.` };
    return { how: "unknown", reason: `${lead}. Which one is chosen at run time, and ${listed(refusing)} only throws.` };
  }

  /** A kernel that may be there for all that was read. */
  private doubtOver({ op, key }: Question): Pick<TorchCell, "reason" | "link"> | undefined {
    const { registry } = this;
    const mayServe = (other = "?") => ["?", key, autogradKeyOf(key)].includes(other) || other.startsWith("Composite");
    const off = registry
      .getAnywhere(kernels, op.name)
      .find((each) => each.scope.off !== undefined && mayServe(each.key));
    if (off) return { reason: `It has a kernel when ${off.scope.off} is set.`, link: off.span };
    const gaps = [op.namespace, undefined].flatMap((namespace) =>
      [withoutNamespace(op.name), undefined].flatMap((name) =>
        registry.get(unread, unreadKey("kernel", namespace, name)),
      ),
    );
    // torchgen fills PyTorch's own templates from `native_functions.yaml`, which was read.
    const counts = (each: Fact) => isShipped(each) && !(each.scope.template && registry.isOwnSource(torchCatalog));
    const gap = [...registry.get(unkeyedKernels, op.name), ...gaps].find((each) => counts(each) && mayServe(each.key));
    return gap && { reason: "A registration that could not be read may be its kernel.", link: gap.span };
  }
}

/** The fallbacks that the entry may be. A backend may also register its fallback's function for single ops. */
function fallbacksRunBy({ label, source }: DispatchEntry<KernelOrFallback>, dispatch: Dispatch): Fallback[] {
  const atKey = dispatch.possibleFallbacks.filter(({ key }) => key === source.key);
  if (label === "backend fallback") return atKey;
  const isSameFunction = ({ kernel }: Fallback) => kernel === source.kernel && !/lambda/.test(kernel);
  return label === "kernel" && !isBuiltIn(source) ? atKey.filter(isSameFunction) : [];
}

function servedAbove(layer: TorchKernel, key: string, op: TorchOp): TorchCell {
  const reason = `Its ${layer.key} kernel, ${linked(layer, op).text}, serves the whole call.`;
  const place = { detail: `at ${layer.key}`, link: placeOf(layer), reason };
  // A kernel that all backends share can only be made of other ops, as a composite one is.
  return backendOf(layer.key) === backendOf(key)
    ? { state: "own", how: "native", ...place }
    : { state: "inherited", how: "decomposes", ...place };
}
