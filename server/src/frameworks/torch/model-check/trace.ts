// Reads the Chrome trace that PyTorch's profiler exports. It has an event for each call of the dispatcher, and an op's
// event lies within that of the op whose kernel called it.
import * as z from "zod/mini";
import { groupBy } from "../../../core/collections";
import { UserError } from "../../../core/errors";
import type { RecordedCall } from "./calls";

const OP_NAME = /^\w+::\w+(\.\w+)?$/;

/** The C++ names by which a trace gives tensors' types. Any other argument is a `Scalar`, a list or empty. */
const DTYPES: ReadonlyMap<string, string> = new Map([
  ["float", "float32"],
  ["double", "float64"],
  ["c10::Half", "float16"],
  ["c10::BFloat16", "bfloat16"],
  ["c10::complex<float>", "complex64"],
  ["c10::complex<double>", "complex128"],
  ["bool", "bool"],
  ["unsigned char", "uint8"],
  ["signed char", "int8"],
  ["short int", "int16"],
  ["int", "int32"],
  ["long int", "int64"],
  ["long long", "int64"],
]);

const events = z.array(z.unknown());
const traceShape = z.union([events, z.object({ traceEvents: events })]);
const opEvent = z.object({
  name: z.string().check(z.regex(OP_NAME)),
  ph: z.literal("X"),
  // A user's `record_function` may have any name.
  cat: z.optional(z.enum(["cpu_op", "Operator"])),
  ts: z.number(),
  dur: z.number(),
  pid: z.optional(z.unknown()),
  tid: z.optional(z.unknown()),
  args: z.optional(z.object({ "Input type": z.optional(z.array(z.unknown())) })),
});

type OpEvent = z.infer<typeof opEvent>;

export function readTrace(file: string, text: string): RecordedCall[] {
  const { data: trace } = traceShape.safeParse(parsed(file, text));
  if (!trace) throw new UserError(`${file} is JSON, but no profiler's trace: it has no traceEvents.`);
  const ops = (Array.isArray(trace) ? trace : trace.traceEvents).flatMap(
    (event) => opEvent.safeParse(event).data ?? [],
  );
  if (ops.length === 0)
    throw new UserError(`${file} is a trace with no PyTorch op. Record it with ProfilerActivity.CPU.`);
  // With `capture_overload_names`, a bare name is the default overload.
  const mayBeAnyOverload = !ops.some(({ name }) => name.includes("."));
  const threads = groupBy(ops, ({ pid, tid }) => JSON.stringify([pid, tid]));
  return [...threads.values()].flatMap((thread) => nested(thread, mayBeAnyOverload));
}

function parsed(file: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UserError(`${file} is truncated or damaged: it is not valid JSON.`);
  }
}

function kindOfArgument(type: unknown): "tensor" | "number" | "other" {
  return DTYPES.has(String(type)) ? "tensor" : type === "Scalar" || type === "ScalarList" ? "number" : "other";
}

function nested(thread: readonly OpEvent[], mayBeAnyOverload: boolean): RecordedCall[] {
  const outermost: RecordedCall[] = [];
  const open: { readonly end: number; readonly node: string; readonly inner: RecordedCall[] }[] = [];
  for (const { name, ts, dur, args } of thread.toSorted((a, b) => a.ts - b.ts || b.dur - a.dur)) {
    while ((open.at(-1)?.end ?? Infinity) <= ts) open.pop();
    const [caller, types] = [open.at(-1), args?.["Input type"]];
    const dtype = types?.map((type) => DTYPES.get(String(type))).find(Boolean);
    const inner: RecordedCall[] = [];
    const call = {
      name,
      mayBeAnyOverload,
      argumentKinds: types?.map(kindOfArgument),
      dtype,
      node: caller && `in ${caller.node}`,
      inner,
    };
    (caller?.inner ?? outermost).push(call);
    open.push({ end: ts + dur, node: caller?.node ?? name, inner });
  }
  return outermost;
}
