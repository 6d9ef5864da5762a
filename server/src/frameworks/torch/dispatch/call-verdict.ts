import type { Registry } from "../../../core/registry";
import type { Phrase } from "../../../core/report";
import { catalogName, eitherFallback, linked } from "../editor/phrases";
import { torchCatalog } from "../model/catalog";
import type { TorchOp } from "../model/op";
import { lacksMetaKernel } from "./dispatch";
import { firstWrittenLayer, type DispatchStep } from "./walk";

export type Sentences = (string | Phrase)[];

/** How a walk ends: with the kernel that runs, the error that PyTorch raises, or "Unknown". */
export function verdictOf(op: TorchOp, steps: readonly DispatchStep[], backend: string, registry: Registry): Sentences {
  const last = steps.at(-1);
  if (!last) return [];
  if (isRefusedByFactory(op, steps, backend)) {
    return [
      `Raises RuntimeError: ${op.name} has no kernel registered for this device. With no tensor argument and a kernel for some device type, a custom_op runs neither its default kernel nor its fake.`,
    ];
  }
  const catalog = registry.catalog(torchCatalog);
  const isUnknown =
    catalog?.definition(op.name) !== undefined && !catalog.knows(op.name, last.key.replace(/^Autocast/, ""));
  const error = errorAt(op, last);
  if (error && isUnknown && !last.entry) {
    return [
      `Unknown: ${last.key} is outside the catalog, ${catalogName(catalog)}. Unless that backend brings a kernel, the call raises ${error}`,
    ];
  }
  const caveats = layerCaveat(steps);
  if (!last.entry && last.key.startsWith("Autocast"))
    caveats.push(` This holds unless the backend's own package registers a fallback for ${last.key}, as most do.`);
  if (error || !last.entry) return [`Raises ${error}`, ...caveats];
  if (isUnknown && last.entry.label !== "kernel")
    caveats.push(` A ${last.key} kernel that the catalog's ${catalog.build} build lacks would win.`);
  if (last.servesWhole) caveats.push(` It is taken to serve the whole call, since ${backend} has no kernel below it.`);
  const { fallbacks } = last;
  if (!fallbacks) return ["Runs ", linked(last.entry.source), ` at ${last.key}.`, ...caveats];
  const verb = fallbacks.every(({ onlyThrows }) => onlyThrows) ? "Raises in " : "Runs ";
  const choice = fallbacks.length > 1 ? " Which of these fallbacks is registered is chosen at run time." : "";
  return [verb, ...eitherFallback(fallbacks), ` at ${last.key}.${choice}`, ...caveats];
}

/** A sentence to append where someone's own kernel stands above the backend. */
export function layerCaveat(steps: readonly DispatchStep[]): Sentences {
  const layer = firstWrittenLayer(steps);
  return layer ? [" This holds only if ", linked(layer), " passes the call on."] : [];
}

export function errorAt(op: TorchOp, { key, entry }: DispatchStep): string | undefined {
  if (!entry) {
    return key === "Undefined"
      ? `NotImplementedError: there were no tensor arguments to dispatch on, and ${op.name} has no composite kernel.`
      : `NotImplementedError: Could not run '${op.name}' with arguments from the '${key}' backend.`;
  }
  if (entry.label === "ambiguous autogradother") {
    return "RuntimeError: an internal assertion fails, as a composite kernel and a backend kernel both claim AutogradOther.";
  }
  if (entry.source.fallthrough) return "RuntimeError: an internal assertion fails, as every key falls through.";
  if (!lacksMetaKernel(op, entry)) return undefined;
  const type = entry.label === "backend fallback" ? "NotImplementedError" : "RuntimeError";
  return `${type}: ${op.name} has no fake impl or Meta kernel.`;
}

/** The `BackendSelect` kernel of a `custom_op` looks only among the kernels that were registered for a device type. */
function isRefusedByFactory(op: TorchOp, steps: readonly DispatchStep[], backend: string): boolean {
  const selects = steps.some(({ key, entry }) => key === "BackendSelect" && entry?.source.origin === "custom_op");
  return (
    selects &&
    !op.kernels.some(({ key, origin, fake, implied }) => key === backend && origin === "custom_op" && !fake && !implied)
  );
}
