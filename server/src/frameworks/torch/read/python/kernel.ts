import type { Fix } from "../../../../core/edit";
import type { SourceString } from "../../../../core/text/source-string";
import { spanKey } from "../../../../core/span";
import type { Argument, Call } from "../../../../syntax/python/reader";
import { callable, truthOf, UNKNOWN, type Value } from "../../../../syntax/python/values/values";
import type { TorchKernel } from "../../model/facts";
import { EXPLICIT, IMPLICIT } from "../../model/keys";
import { registerKernel, type KernelDetails, type Site, type TargetLibrary } from "../register";
import { earlyCalls, kernelFunctions, registeredFunctions, type WrittenFunction } from "./facts";
import { kernelGuards } from "./guards";
import { resultsOf, writesOf } from "./kernel-body";
import { appending, isEditable } from "./site";

const LONGEST_LABEL = 60;

/** One call that gives an op kernels. */
export interface Registration {
  readonly call: Call;
  readonly site: Site;
  readonly target: TargetLibrary;
  readonly name: SourceString;
  readonly function: Argument | undefined;
  /** Whether the dispatcher calls the function with the op's arguments, with the key set before them, or with those inferred from it. */
  readonly receives?: "arguments" | "key set" | "own parameters";
}

/** Gives the op, unless PyTorch refuses the call. */
export function addKernel(registration: Registration, details: Partial<KernelDetails>): string | undefined {
  const { call, site, target, name, receives } = registration;
  const kernel = { ...describeKernel(registration.function, call), ...kernelGuards(call, name), ...details };
  const op = registerKernel(site, target, name, kernel);
  if (op === undefined) return undefined;
  const state = details.lookedUpBy === undefined ? undefined : call.loadState();
  if (state) site.sink.add(earlyCalls, op, { span: site.span, ...state });

  const value = registration.function?.value;
  const written = receives && describeFunction(value);
  if (!written || value?.kind !== "function") return op;
  const key = details.key ?? target.key;
  const isComposite = key === undefined || key === IMPLICIT || undefined;
  site.sink.add(registeredFunctions, spanKey(written.nameSpan), { span: site.span, op, isComposite });
  site.sink.add(kernelFunctions, op, {
    ...written,
    span: site.span,
    fake: details.fake === true,
    key,
    takesKeySet: receives === "key set",
    isPrototype: receives === "own parameters" || undefined,
    body: value.body()?.whole(),
    results: resultsOf(value),
    writes: details.fake ? [] : writesOf(value),
  });
  return op;
}

export function describeFunction(value: Value | undefined): WrittenFunction | undefined {
  const signature = value?.kind === "function" && !value.decorated ? value.signature() : undefined;
  if (value?.kind !== "function" || !signature) return undefined;
  return {
    name: value.name,
    nameSpan: value.span,
    list: signature.span,
    isNested: value.isNested || undefined,
    parameters: signature.parameters.map((each) => ({
      name: each.name,
      kind: each.kind,
      annotation: each.annotation?.text,
      default: each.default?.text,
    })),
  };
}

export function describeKernel(
  given: Argument | undefined,
  call: Call,
): Pick<TorchKernel, "kernel" | "kernelSpan" | "fallthrough"> {
  if (given?.value.kind === "function") return { kernel: given.value.name, kernelSpan: given.value.span };
  if (given?.value.kind === "reference" && given.value.name === "torch.library.fallthrough_kernel") {
    return { kernel: "fallthrough_kernel", fallthrough: true };
  }
  const label = given?.value.kind === "reference" ? given.value.name : given ? call.text(given.span) : "";
  const line = label.replace(/\s+/g, " ");
  return { kernel: line.length > LONGEST_LABEL ? `${line.slice(0, LONGEST_LABEL)}…` : line };
}

/** Runs `register` now if the call has the function, and else gives the decorator that will. */
export function withFunction(
  call: Call,
  given: Argument | undefined,
  register: (call: Call, given: Argument | undefined) => Value | void,
): Value {
  const run = (last: Call, argument: Argument | undefined) => register(last, argument) ?? argument?.value ?? UNKNOWN;
  // An unknown `**kwargs` seems to hold every argument, but is far more likely to hold options.
  const isGiven = given !== undefined && given.value.kind !== "none" && given.span !== call.span;
  return isGiven ? run(call, given) : callable((apply) => run(apply, apply.argument(0)));
}

/** Undefined unless the call gives it, as a constant. */
export function flag(call: Call, keyword: string): boolean | undefined {
  const given = call.keywords.get(keyword);
  return given && truthOf(given.value);
}

/** The edits that give a kernel another key. `key` is the argument that says its key now, if there is one. */
export function rekeyings(call: Call, key: Argument | undefined): TorchKernel["rewrites"] {
  const to = (name: string): Fix | undefined => {
    const replaces = key?.value.kind === "string" && isEditable(call, key.span);
    const edit = key ? replaces && { span: key.span, text: `"${name}"` } : appending(call, `dispatch_key="${name}"`);
    return edit ? { title: `Register the kernel for ${name}`, edits: [edit] } : undefined;
  };
  return { explicitKey: to(EXPLICIT), cpuKey: key ? undefined : to("CPU") };
}

export function allowingOverride(call: Call): Fix | undefined {
  const given = call.keywords.get("allow_override");
  const edit = given
    ? isEditable(call, given.span) && { span: given.span, text: "True" }
    : appending(call, "allow_override=True");
  return edit ? { title: "Add allow_override=True", edits: [edit] } : undefined;
}
