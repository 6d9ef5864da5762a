import type { OpFact, OpTopic, Topic } from "../../../core/fact";
import type { SourceString } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import { showScalar, type OpDef, type AttrScalar } from "./op-def";

/** What the facts of all of TensorFlow's registration macros have. Each is keyed by its op's name. */
export interface MacroRegistration extends OpFact {
  /** The macros that led to it, outermost first. Absent where it is written out. */
  readonly via?: readonly string[];
  /** The statement that made it, and how many registrations that makes in all. */
  readonly statement?: { readonly span: Span; readonly registrations: number };
  /** Where one more builder call can be inserted. */
  readonly chainEnd?: Span;
}

/** A `REGISTER_OP` chain. */
export interface TensorFlowDefinition extends MacroRegistration {
  readonly opDef: OpDef;
  /** A spec was refused or could not be evaluated, so `opDef` may lack attrs and arguments. */
  readonly incomplete?: boolean;
  readonly lacksShapeFunction?: boolean;
  readonly problems?: readonly SpecProblem[];
  /** The attrs' specs as written, in the order of `opDef.attr`. */
  readonly attrSpecs?: readonly SourceString[];
}

/** Something in a definition that TensorFlow refuses. */
export interface SpecProblem {
  readonly message: string;
  readonly span: Span;
  readonly repairs: readonly SpecRepair[];
}

export type SpecRepair = { readonly title: string } & (
  | { readonly kind: "replace"; readonly span: Span; readonly text: string }
  | { readonly kind: "declare-attr"; readonly spec: string }
  | { readonly kind: "rename-op"; readonly name: string }
);

/** A `REGISTER_KERNEL_BUILDER`. */
export interface TensorFlowKernel extends MacroRegistration {
  /** A device type, such as `CPU` or `DEFAULT`. */
  readonly device: string;
  /** As written: an attr may have several, and all must hold. */
  readonly constraints: readonly Constraint[];
  readonly hostMemory: readonly ArgumentName[];
  readonly label: string;
  readonly priority: number;
  /** The number in `Priority(…)`. */
  readonly prioritySpan?: Span;
  /** The text after macro expansion. Empty where the catalog could not name it. */
  readonly className: string;
  /** Absent where the class was not found, or asks for nothing for sure. */
  readonly demands?: readonly Demand[];
}

/** An attr that a kernel's constructor requires, or an index that its `Compute` passes to a method of the context. */
export type Demand = { readonly span: Span } & (
  | { readonly kind: "attr"; readonly name: string }
  | { readonly kind: "input" | "output"; readonly index: number; readonly method: string }
);

export interface Constraint {
  readonly attr: string;
  readonly kind: "type" | "string" | "int" | "bool";
  readonly values: readonly AttrScalar[];
  /** The attr's name, without quotes. Like the spans below, it may lie in a macro that other registrations share. */
  readonly attrSpan?: Span;
  /** The values as written: a C++ type in `TypeConstraint<T>(…)`, else an expression. */
  readonly valueSpan?: Span;
  readonly isTemplate?: boolean;
  /** The whole builder call, from its dot. */
  readonly callSpan?: Span;
}

/** An input or output, named by a builder call. */
export interface ArgumentName {
  readonly name: string;
  readonly nameSpan?: Span;
  readonly callSpan?: Span;
}

export const definitions: OpTopic<TensorFlowDefinition> = {
  name: "tf/definition",
  family: "tensorflow",
  role: "definition",
  noun: "op",
  label: (definition) => definition.op,
};

export const kernels: OpTopic<TensorFlowKernel> = {
  name: "tf/kernel",
  family: "tensorflow",
  role: "implementation",
  noun: "kernel",
  label({ device, constraints, label }) {
    const values = constraints.map(({ kind, values }) => values.map((value) => showScalar(kind, value)).join("|"));
    return [device, values.join("/"), label && `"${label}"`].filter(Boolean).join(" ");
  },
};

/** Registrations of frameworks that build on this one, so that a fix that renames an op reaches them too. */
export const dependents: Topic<OpFact> = { name: "tf/dependent" };

/** The places that give the C API kernels whose op is chosen at run time. All have the empty key. */
export const relays: Topic = { name: "tf/relay" };

/** The key in `unread` for what may define an op, or register for it: `?` where even the op is unknown. */
export function unreadKey(what: "definition" | "kernel" | "lowering" | "backend", op = "?"): string {
  return `tf/${what}:${op}`;
}
