import type { SourceString } from "../../../../core/text/source-string";
import type { Span } from "../../../../core/span";
import { textOf } from "../../../../syntax/cpp/parse/code";
import { nameOf, type Expression, type MethodCall } from "../../../../syntax/cpp/parse/expression";
import { lookUp } from "../../../../syntax/cpp/names/look-up";
import type { CppCall, TorchGapSubject } from "../../model/facts";
import { joinOpName } from "../../model/op-name";
import { moveToBlock } from "../../generate/cpp-move";
import {
  leadingName,
  markUnread,
  registerFallback,
  registerKernel,
  registerUnkeyedKernel,
  type KernelDetails,
  type Site,
  type TargetLibrary,
} from "../register";
import { isUnresolved, ownSpan, type LibraryVariable } from "./binding";
import { aliasingTagIn, defineWithKernels, keyedKernel, markMaybeDefined } from "./define";
import { readKernelFunction } from "./kernel-function";
import { onlyThrows } from "./only-throws";
import { stringOf, stringsInLoop } from "./values";

const HOLE_IN_NAME = /^[^(]*(\{[{%]|\$)/;

/** Reads `def`, `impl` or `fallback`. `statement` is the call's whole statement, if that can move to another block. */
export function readMethod(method: MethodCall, binding: LibraryVariable, at: Site, statement: Span | undefined): void {
  const [first] = method.args;
  if (!first || !/^(def|impl|fallback)$/.test(method.name)) return;
  const { library, block } = binding;
  const what = method.name === "def" ? "definition" : "kernel";
  if (binding.unknown && what === "definition") markMaybeDefined(at, first, binding.unknown);
  if (binding.unknown)
    return markUnread(at, what, what === "kernel" ? subjectOf(method, library) : library.namespace, binding.unknown);

  const { function: given, key } = partsOf(method);
  const kernel = given && readKernelFunction(given, !binding.stable);
  const ownKey = key ?? kernel?.key;
  const call = block && {
    block,
    statement,
    key: ownKey && { span: ownSpan(ownKey) },
    function: given && ownSpan(given),
  };
  const site = call ? { ...at, moveTo: (target: TargetLibrary) => move(method, call, library, target) } : at;
  const details = kernel && keyedKernel({ ...kernel, key: ownKey }, site, () => subjectOf(method, library));
  if (method.name === "fallback") {
    if (!details) return;
    const fallback = { kernel: details.kernel, fallthrough: details.fallthrough, key: details.key };
    return registerFallback(site, library, { ...fallback, onlyThrows: onlyThrows(kernel.name) || undefined });
  }

  const written = nameIn(first);
  const missing = what === "definition" && given ? "both" : what;
  if (typeof written === "string") {
    const names = missing === "both" ? undefined : stringsInLoop(first);
    if (!names)
      return markUnread(site, missing, { namespace: library.namespace, key: details?.key ?? library.key }, written);
    // Each is shown at its item of the list, and none can be moved or removed by itself.
    for (const name of names) {
      const item = {
        sink: site.sink,
        flow: site.flow,
        span: name.span.file === site.span.file ? name.span : site.span,
      };
      if (what === "definition") defineWithKernels(item, targetFor(name, library), name, [], { mayInfer: false });
      else if (details) registerKernel(item, targetFor(name, library), name, details);
    }
    return;
  }
  const target = targetFor(written, library);
  if (what === "definition") {
    const kernels = details && given ? [besideSchema(method, given, { ...details, call }, written)] : [];
    defineWithKernels(site, target, written, kernels, {
      mayInfer: given !== undefined,
      tag: aliasingTagIn(method.args.slice(1)),
    });
  } else if (details) {
    registerKernel(site, target, written, { ...details, call });
  } else if (kernel) {
    registerUnkeyedKernel(site, target, written, kernel.details);
  }
}

/** What is known of a kernel whose key is not: its op's name can still be checked. */
function subjectOf({ name: method, args: [first] }: MethodCall, { namespace }: TargetLibrary): TorchGapSubject {
  const written = method === "impl" && first ? nameIn(first) : "";
  const op = typeof written === "string" ? undefined : leadingName(written.value);
  const known = op?.namespace || (namespace === "_" ? undefined : namespace);
  return op ? { namespace: known, name: joinOpName({ ...op, namespace: "" }) } : { namespace };
}

/** The name or schema, or the reason why it is not known. */
function nameIn(argument: Expression): SourceString | string {
  const written = stringOf(argument);
  return typeof written !== "string" && HOLE_IN_NAME.test(written.value) ? "the build fills in this name" : written;
}

function partsOf({ name, args }: MethodCall): { function?: Expression; key?: Expression } {
  const [first, second, third] = args;
  if (name === "fallback") return { function: first };
  if (name === "def") return { function: second && !isTagList(second) ? second : undefined };
  return third && !/^(REGISTER|VERIFY)$/.test(nameOf(third) ?? "")
    ? { key: second, function: third }
    : { function: second };
}

/** The second argument of `def` is a kernel, or the op's tags. */
function isTagList(argument: Expression): boolean {
  if (argument.kind === "braces") return true;
  if (argument.kind === "call") return /^vector$|tags?$/i.test(nameOf(argument) ?? "");
  if (argument.kind !== "name") return false;
  const [declaration] = lookUp(argument.path, argument);
  if (declaration?.kind === "function") return false;
  const parts = declaration?.kind === "variable" ? [declaration.type, declaration.initializer ?? argument] : [];
  return [argument, ...parts].some((part) => /\bTag\b|(\b|_)(tags?|TAGS?)\b|Tags\b/.test(textOf(part)));
}

/** A name's own prefix is the best knowledge of a namespace that the build supplies. */
function targetFor(written: SourceString, library: TargetLibrary): TargetLibrary {
  return isUnresolved(library) && /^\s*\w+::/.test(written.value) ? { ...library, namespace: undefined } : library;
}

/** The kernel of `def(schema, fn)` goes with its comma, which leaves the definition. */
function besideSchema(method: MethodCall, given: Expression, details: KernelDetails, written: SourceString) {
  const [schema, kernel] = [method.args[0] && ownSpan(method.args[0]), ownSpan(given)];
  if (!schema || !kernel || !written.value.includes("(")) return { details };
  const gap = method.args.length === 2 ? { ...schema, start: schema.end, end: kernel.start } : undefined;
  return {
    details: { ...details, call: details.call && { ...details.call, gap } },
    removal: { ...kernel, start: schema.end },
  };
}

function move({ code }: MethodCall, call: CppCall, from: TargetLibrary, to: TargetLibrary) {
  const { block } = call;
  const namespace = to.namespace === from.namespace || to.namespace === undefined ? block.namespace : to.namespace;
  const key = to.kind === "IMPL" ? (to.key ?? "CatchAll") : undefined;
  return moveToBlock(call, { ...block, namespace, key }, code.unit.textOf(block.body.file) ?? "");
}
