import { isBuiltIn, placeOf } from "../../../core/fact";
import { code, type Phrase } from "../../../core/report";
import { listed } from "../../../core/wording";
import { UNNAMED, type TorchCatalog } from "../model/catalog";
import { isEmptySlot, type KernelOrFallback } from "../dispatch/dispatch";

/** A kernel or fallback by name, leading to its function where that was found, and else to its registration. */
export function linked(registration: KernelOrFallback): Phrase {
  const declared = "kernelSpan" in registration ? registration.kernelSpan : undefined;
  return { ...registered(registration), link: declared ?? placeOf(registration) };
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

export function struck(registration: KernelOrFallback): Phrase {
  return { ...registered(registration), style: "struck" };
}

export function onlyIn(configurations: readonly string[]): string {
  return `only in ${listed(configurations)}`;
}

export function catalogName({ release: { version }, build }: TorchCatalog): string {
  return `PyTorch ${version} (${build} build)`;
}
