import { groupBy } from "../../../core/collections";
import { classAt, methodAt, type ClassDefinition, type Method } from "../../../syntax/cpp/parse/classes";
import type { Code } from "../../../syntax/cpp/parse/code";

/** A constructor that takes an `OpKernelConstruction*`, or a `Compute` or `ComputeAsync`. */
export interface KernelMethod extends Method {
  readonly role: "constructor" | "compute";
  /** The name of its first parameter. */
  readonly context: string;
}

/** The classes of some code and the methods that kernels have, both by class name. */
export interface KernelMembers {
  readonly classes: ReadonlyMap<string, readonly ClassDefinition[]>;
  readonly methods: ReadonlyMap<string, readonly KernelMethod[]>;
  /** The opening braces of the classes in which a macro that was not expanded may declare a method. */
  readonly withMacros: ReadonlySet<number>;
}

const DECLARES_NO_METHOD = /DISALLOW|GUARDED|LOCK|_(AFTER|BEFORE)$/;

export function kernelMembersOf(code: Code): KernelMembers {
  const methods: KernelMethod[] = [];
  const withMacros = new Set<number>();
  for (const index of code.declaringCalls()) {
    const name = code.text(index);
    if (/^[A-Z][A-Z\d_]+$/.test(name) && !DECLARES_NO_METHOD.test(name)) withMacros.add(code.parent(index));
    const method = kernelMethodAt(code, index);
    if (method) methods.push(method);
  }
  return {
    classes: groupBy(
      code.classBraces().map((open) => classAt(code, open)),
      ({ name }) => name,
    ),
    methods: groupBy(methods, ({ owner }) => owner.at(-1) ?? ""),
    withMacros,
  };
}

function kernelMethodAt(code: Code, index: number): KernelMethod | undefined {
  const name = code.text(index);
  const role = name === "Compute" || name === "ComputeAsync" ? "compute" : "constructor";
  let type = index + 2;
  while (code.text(type) === "::" || code.text(type + 1) === "::") type++;
  if (code.text(type) !== (role === "compute" ? "OpKernelContext" : "OpKernelConstruction")) return undefined;
  const method = methodAt(code, index);
  const named = code.text(type + 2) === "const" ? type + 3 : type + 2;
  const context = code.isIdentifier(named) ? code.text(named) : "";
  const isOverload = name === "Compute" && code.partner(index + 1) > named + 1;
  if (isOverload || (role === "constructor" && method.owner.at(-1) !== name)) return undefined;
  return Object.assign(method, { role, context } as const);
}
