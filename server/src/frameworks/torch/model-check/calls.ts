/** One call of an op, as a model's file records it. */
export interface RecordedCall {
  /** As the file spells it: `torch.ops.aten.add.Tensor`, `aten::add`. */
  readonly name: string;
  /** A name with no overload may mean any. Without this, it means the default overload where there is one. */
  readonly mayBeAnyOverload?: boolean;
  /** What each argument was, where the file has them all. They tell overloads apart. */
  readonly argumentKinds?: readonly ("tensor" | "number" | "other")[];
  /** That of its first tensor, as in `torch.float32`. */
  readonly dtype?: string;
  readonly node?: string;
  /** The calls that its kernel made on the device that was traced. */
  readonly inner?: readonly RecordedCall[];
}

/** JSON is parsed whole, into several times its size. */
export const MOST_TEXT_MEGABYTES = 400;
