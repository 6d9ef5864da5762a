import { isBuiltIn, placeOf } from "../../../core/fact";
import { code, muted, type Phrase } from "../../../core/report";
import type { Link } from "../../../core/span";
import { listed } from "../../../core/text/wording";
import { UNNAMED, type TorchCatalog } from "../model/catalog";
import type { Fallback } from "../model/facts";
import { shapeOf, type TorchOp } from "../model/op";
import { isEmptySlot, type KernelOrFallback } from "../dispatch/dispatch";

/** A kernel or fallback by name, leading to its function where that was found, and else to its registration. */
export function linked(registration: KernelOrFallback, op?: TorchOp): Phrase {
  const phrase = registered(registration);
  if (!("op" in registration) || !phrase.link) return phrase;
  const { kernel, kernelSpan = phrase.link, isPrototype, origin, signature } = registration;
  const isMethod = origin === "backend_yaml";
  const parameters = () => signature?.parameters.length ?? shapeOf(op?.definition)?.arguments.length;
  const name = /[\w:]+(?=\)*$)/.exec(kernel)?.[0];
  const body = name && (isMethod || isPrototype) ? { name, isMethod, parameters: parameters() } : undefined;
  const link: Link = { ...kernelSpan, body };
  return { ...phrase, link };
}

/** The same, always leading to the registration. */
export function registered(registration: KernelOrFallback): Phrase {
  const link = placeOf(registration);
  if (registration.fallthrough) return { text: "fallthrough", link };
  if (isEmptySlot(registration)) return { text: "custom_op's default", link };
  return isBuiltIn(registration) && registration.kernel === UNNAMED
    ? { text: UNNAMED }
    : { ...code(registration.kernel), link };
}

/** The fallbacks that one key may have, by the path that the code takes. */
export function eitherFallback(fallbacks: readonly Fallback[]): (string | Phrase)[] {
  return fallbacks.flatMap((fallback, at) => [
    ...(at > 0 ? [" or "] : []),
    registered(fallback),
    ...(fallback.onlyThrows ? [muted(" (only throws)")] : []),
  ]);
}

export function struck(registration: KernelOrFallback): Phrase {
  return { ...registered(registration), style: "struck" };
}

export function onlyIn(configurations: readonly string[]): string {
  return `only in ${listed(configurations)}`;
}

export function catalogName({ release: { version }, build }: TorchCatalog): string {
  return `PyTorch ${version} (${build} build)`;
}
