import type { FactSink } from "../../../../core/fact";
import type { Code, TokenRange } from "../../../../syntax/cpp/parse/code";
import {
  parseExpression,
  parseOperand,
  unchain,
  type Expression,
  type MethodCall,
} from "../../../../syntax/cpp/parse/expression";
import { splitOpName } from "../../model/op-name";
import { markUnread, type Site } from "../register";
import { lifetimeOf, linkRemoval, siteAt } from "./binding";
import { defineWithKernels, keyedKernel } from "./define";
import { readKernelFunction, type CppKernelFunction } from "./kernel-function";
import { stringOf } from "./values";

/**
 * Reads the older API: `RegisterOperators("ns::f", &f).op("ns::g", options().kernel(key, &g))`.
 * TorchScript's class of that name takes a list of operators, and fills another registry.
 */
export function readRegisterOperators(code: Code, sink: FactSink): void {
  for (const at of code.uses("RegisterOperators")) {
    const { head, calls } = unchain(parseOperand(code, code.isIdentifier(at + 1) ? at + 1 : at));
    if (head.kind !== "call" || head.callee.kind !== "name" || head.callee.path.length > 1) continue;
    const binding = { lifetime: lifetimeOf(code, at, isKept(code, at)) };
    const [name, kernel] = head.args;
    if (name && kernel && typeof stringOf(name) !== "string") readOp(head.args, siteAt(head, sink, binding));
    for (const call of calls) {
      if (call.name === "op") readOp(call.args, { ...siteAt(call, sink, binding), removal: linkRemoval(call) });
    }
  }
}

function isKept(code: Code, at: number): boolean {
  let start = at;
  while (code.text(start - 1) === "::") start -= code.isIdentifier(start - 2) ? 2 : 1;
  return code.isIdentifier(at + 1) || !/^[;{}]$/.test(code.text(start - 1));
}

function readOp(args: readonly Expression[], site: Site): void {
  const chains = args.map(unchain);
  const isOptions = (index: number) => /^options$/i.test(lastName(chains[index]?.head));
  const options = chains.flatMap(({ calls }, index) => (isOptions(index) ? calls : []));
  const [name, direct] = isOptions(0) ? [options.find((call) => call.name === "schema")?.args[0]] : args;
  if (!name) return;
  const written = stringOf(name);
  if (typeof written === "string") return markUnread(site, "both", undefined, written);

  const given = [
    ...(direct && !isOptions(1) ? [readKernelFunction(direct, true)] : []),
    ...options.flatMap(kernelOption),
  ];
  const { namespace } = splitOpName(written.value);
  const kernels = given
    .flatMap((kernel) => keyedKernel(kernel, site, () => ({ namespace })) ?? [])
    .map((details) => ({ details }));
  defineWithKernels(site, { kind: "FRAGMENT", origin: "cpp" }, written, kernels, { mayInfer: given.length > 0 });
}

function lastName(head: Expression | undefined): string {
  return head?.kind === "call" && head.callee.kind === "name" ? (head.callee.path.at(-1) ?? "") : "";
}

/** `.kernel(key, fn)`, `.kernel<decltype(fn), &fn>(key)`, `.kernel<Functor>(key)`, and `.catchAllKernel` likewise. */
function kernelOption({ name, args, typeArguments }: MethodCall): CppKernelFunction[] {
  if (name !== "kernel" && name !== "catchAllKernel") return [];
  const [key, argument] = name === "kernel" ? args : [undefined, ...args];
  const type: TokenRange | undefined = typeArguments.at(-1);
  const given = type ? parseExpression(type) : argument;
  // With one type argument the kernel is a functor, or a boxed function.
  return given ? [{ ...readKernelFunction(given, typeArguments.length !== 1), key }] : [];
}
