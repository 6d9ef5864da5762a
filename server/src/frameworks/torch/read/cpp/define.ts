import { computed, type SourceString } from "../../../../core/text/source-string";
import type { Span } from "../../../../core/span";
import { textOf } from "../../../../syntax/cpp/parse/code";
import type { Expression } from "../../../../syntax/cpp/parse/expression";
import type { AliasingTag, TorchGapSubject } from "../../model/facts";
import { joinOpName } from "../../model/op-name";
import { parseOpName } from "../../schema";
import { inferShape } from "../../signature/compare";
import { leadingName, markUnread, registerDefinition, registerInferredDefinition, registerKernel } from "../register";
import type { KernelDetails, Site, TargetLibrary } from "../register";
import type { CppKernelFunction } from "./kernel-function";
import { keyOf } from "./values";

/** With its key evaluated. Undefined, and listed as unread, where that is not known. */
export function keyedKernel(
  { details, key }: CppKernelFunction,
  site: Site,
  subject: () => TorchGapSubject,
): KernelDetails | undefined {
  const value = key && keyOf(key);
  if (!key || value !== undefined) return { ...details, key: value === "CatchAll" ? undefined : value };
  markUnread(site, "kernel", subject(), `the dispatch key \`${textOf(key)}\` is not known without a build`);
  return undefined;
}

/** A definition that brings its kernels. Where it `mayInfer`, a bare name takes its schema from the first of them. */
export function defineWithKernels(
  site: Site,
  library: TargetLibrary,
  written: SourceString,
  kernels: readonly { readonly details: KernelDetails; readonly removal?: Span }[],
  { mayInfer, tag }: { readonly mayInfer: boolean; readonly tag?: AliasingTag },
): void {
  const signature = kernels.find(({ details }) => details.signature)?.details.signature;
  const op =
    mayInfer && !written.value.includes("(")
      ? registerInferredDefinition(site, library, written, signature && inferShape(signature), { tag })
      : registerDefinition(site, library, written, { tag })?.op;
  if (op === undefined) return;
  const spelled = { ...written, value: written.value.replace(/\s*\([^]*/, "") };
  const name = parseOpName(spelled.value).value ? spelled : computed(op, written.span);
  if (parseOpName(name.value).problem) return;
  for (const { details, removal } of kernels) registerKernel({ ...site, removal }, library, name, details);
}

/** Of the arguments that follow a schema in `def`. Tags in a variable are not looked into. */
export function aliasingTagIn(options: readonly Expression[]): AliasingTag | undefined {
  const text = options.map(textOf).join();
  const tag = /\bTag\s*::\s*(inplace|out)\b/.exec(text)?.[1];
  return tag === "inplace" || tag === "out" ? tag : /\w*tags\b/i.test(text) ? "unknown" : undefined;
}

/** For a name or schema that goes where it is not followed, so that an op of that name is not called undefined. */
export function markMaybeDefined(site: Site, argument: Expression, reason: string): void {
  const name = argument.kind === "string" ? leadingName(argument.value.value) : undefined;
  if (name) markUnread(site, "definition", { name: joinOpName({ ...name, namespace: "" }), count: 0 }, reason);
}
