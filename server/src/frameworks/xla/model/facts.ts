import type { Fact, OpTopic, Topic } from "../../../core/fact";
import type { Span } from "../../../core/span";
import type { DType } from "../../tensorflow/model/dtypes";
import type { Constraint, MacroRegistration } from "../../tensorflow/model/facts";

/** A `REGISTER_XLA_OP`, keyed by its op's name. */
export interface Lowering extends MacroRegistration {
  /** Empty for a generic one, which serves every backend that no other names. */
  readonly devices: readonly string[];
  /** As written. Unlike a kernel's, those on one attr unite. */
  readonly constraints: readonly Constraint[];
  readonly settings: readonly Setting[];
  readonly label: string;
  readonly className: string;
}

/** A builder call on which all of an op's lowerings with one label must agree. */
export interface Setting {
  /** As it is written, less the dot: `AllowStringType()`, `CompileTimeConstantInput("axis")`. */
  readonly call: string;
  readonly callSpan?: Span;
}

/** A `REGISTER_XLA_BACKEND`, keyed by its device type. */
export interface XlaBackend extends Fact {
  /** Absent where they could not be evaluated. */
  readonly types?: readonly DType[];
}

export const lowerings: OpTopic<Lowering> = {
  name: "xla/lowering",
  family: "tensorflow",
  role: "implementation",
  noun: "XLA lowering",
  label: ({ devices }) => devices.join(", ") || "XLA",
};

export const backends: Topic<XlaBackend> = { name: "xla/backend" };
