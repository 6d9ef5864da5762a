import { ensure, groupBy, unique } from "../../../core/collections";
import { UserError } from "../../../core/errors";
import {
  groupCalls,
  type ModelCall,
  type ModelCheck,
  type ModelTarget,
  type Verdict,
} from "../../../core/answers/model-check";
import type { Registry } from "../../../core/registry";
import { nearest } from "../../../core/text/nearest";
import { didYouMean, listed } from "../../../core/text/wording";
import { survey } from "../dispatch/coverage";
import { BackendSupport } from "../dispatch/how";
import { torchCatalog } from "../model/catalog";
import { parseTypedDevice } from "../model/device";
import { backendOf, BACKENDS, DEVICE_TYPES, isBackendKey, KEY_SPACE } from "../model/keys";
import { definedOps, lookUp, schemaOf } from "../model/known-ops";
import { gatherOp } from "../model/op";
import { withoutOverload } from "../model/op-name";
import { kindOf } from "../read/yaml/variant-schemas";
import { isDispatchedOn, parsePrinted, type Schema } from "../schema";
import type { RecordedCall } from "./calls";

const USUAL_DEVICES = ["CPU", "CUDA", "MPS", "XPU", "Meta"];

/** Ops that a composite kernel picks by its tensors' device, as `_convolution` picks `mkldnn_convolution`. */
const PICKED_BY_DEVICE =
  /mkldnn|cudnn|miopen|nnpack|thnn|_mps|_for_cpu|slow_conv|conv_depthwise|(flash|efficient)_attention/;

export function devicesOnOffer(registry: Registry): string[] {
  const served = new Set([...survey(registry).keysByNamespace.values()].flatMap((keys) => [...keys]));
  return unique([...BACKENDS.filter((key) => served.has(key) && !USUAL_DEVICES.includes(key)), ...USUAL_DEVICES]);
}

export function checkCalls(calls: readonly RecordedCall[], target: ModelTarget, registry: Registry): ModelCheck {
  if (target.softPlacement) throw new UserError("Soft placement is TensorFlow's, and this is a PyTorch model.");
  const key = backendKeyOf(target.device);
  const { keysByNamespace } = survey(registry);
  const judge = new CallJudge(key, new BackendSupport(registry, keysByNamespace), registry);
  const ops = groupCalls(calls.flatMap((call) => judge.callsFrom(call, false)));

  const isKnown = registry.catalog(torchCatalog)?.knows("aten::add.Tensor", key) ?? true;
  const notes = [
    !isKnown &&
      !keysByNamespace.get("aten")?.has(key) &&
      `${key} is not in the catalog, and no source of that backend was read.`,
    ops.some(({ how }) => how === "decomposes") &&
      !calls.some(({ inner }) => inner) &&
      "An op that decomposes calls others, which this file does not name. A profiler's trace has them.",
  ];
  return { device: key, ops, notes: notes.filter((note) => typeof note === "string") };
}

/** A device such as `cuda:0` or `npu`, or a backend's key. */
function backendKeyOf(text: string): string {
  const key = KEY_SPACE.rows.find((row) => isBackendKey(row) && row.toLowerCase() === text.toLowerCase());
  return key ?? DEVICE_TYPES.get(parseTypedDevice(text).type) ?? text;
}

interface Judged extends Verdict {
  readonly op: string;
  /** The kernel that was traced is the one that this backend runs, so it makes the same calls. */
  readonly repeatsInner?: boolean;
}

class CallJudge {
  private readonly judged = new Map<string, Judged>();

  constructor(
    private readonly key: string,
    private readonly support: BackendSupport,
    private readonly registry: Registry,
  ) {}

  callsFrom(call: RecordedCall, isInner: boolean): ModelCall[] {
    const { name, argumentKinds, dtype, node, inner = [] } = call;
    const { repeatsInner, ...verdict } = ensure(this.judged, `${name} ${argumentKinds?.join()}`, () =>
      this.judge(call),
    );
    const own: ModelCall = { ...verdict, attrs: dtype === undefined ? {} : { dtype }, node };
    // The CPU's own picks, such as `mkldnn_convolution`, are registered as composite.
    const isOwnPick = verdict.how === "native" || (this.key === "CPU" && verdict.how === "decomposes");
    if (isInner && !isOwnPick && PICKED_BY_DEVICE.test(name)) {
      const reason = `Its caller picked it for the device that was traced, and may pick another op on ${this.key}.`;
      return [{ ...own, how: "unknown", reason, link: undefined }];
    }
    return [own, ...(repeatsInner ? inner.flatMap((each) => this.callsFrom(each, true)) : [])];
  }

  private judge(call: RecordedCall): Judged {
    const overloads = this.overloadsMeant(call);
    const verdicts = overloads.map((op) => ({ op, ...this.verdictOn(op) }));
    const [first] = verdicts;
    if (!first) {
      const meant = nearest(call.name, definedOps(/^\w+::/.exec(call.name)?.[0] ?? "?", this.registry));
      const op = call.name.replace(/^torch\.ops\.(\w+)\./, "$1::").replace(/\.default$/, "");
      return { op, how: "unknown", reason: `Neither the sources nor the catalog define it.${didYouMean(meant)}` };
    }
    const isComposite = (key: string) => overloads.every((op) => this.support.cellOf(op, key).how === "decomposes");
    const repeatsInner = [this.key, "CPU", "CUDA"].every(isComposite);
    if (verdicts.length === 1) return { ...first, repeatsInner };

    const op = withoutOverload(first.op);
    const byHow = [...groupBy(verdicts, ({ how }) => how)];
    if (byHow.length === 1) return { ...first, op, repeatsInner };
    const parts = byHow.map(
      ([how, same]) => `${how} for ${listed(same.map((each) => each.op.slice(op.length + 1) || "default"))}`,
    );
    const runs = byHow.every(([how]) => how === "native" || how === "decomposes");
    return { op, how: runs ? "native" : "unknown", reason: `The file names no overload. It is ${parts.join("; ")}.` };
  }

  /** Where the file leaves the overload open, those that fit its arguments, and of those the ones with no `out`. */
  private overloadsMeant({ name, mayBeAnyOverload, argumentKinds }: RecordedCall): readonly string[] {
    const all = lookUp(name, this.registry);
    const plain = all.filter((op) => op === withoutOverload(op));
    if (!mayBeAnyOverload && plain.length > 0) return plain;
    const schemas = all.map((op) => ({ op, schema: parsePrinted(schemaOf(op, this.registry)) }));
    const fitting = narrowed(schemas, ({ schema }) => fits(argumentKinds, schema));
    return narrowed(fitting, ({ schema }) => !schema || kindOf(schema) !== "out").map(({ op }) => op);
  }

  private verdictOn(op: string): Verdict {
    const { how, reason, link, only } = this.support.cellOf(op, this.key);
    const layouts = how === "raises" ? this.otherLayouts(op) : [];
    if (layouts.length > 0)
      return { how: "unknown", reason: `It takes no dense tensor, but has a kernel for ${listed(layouts)}.` };
    return { how, link, reason: only ? `${reason} That holds only in ${listed(only)}.` : reason };
  }

  /** A model does not say that a tensor is sparse or quantized. Its call of an op that takes no other kind suggests it. */
  private otherLayouts(op: string): string[] {
    if (this.support.cellOf(op, "CPU").how !== "raises") return [];
    const keys = gatherOp(op, this.registry).kernels.map(({ key }) => key);
    const isOfDevice = (key: string) => backendOf(key) === this.key || key === `Mkldnn${this.key}`;
    return unique(keys.filter((key) => key !== this.key && isBackendKey(key) && isOfDevice(key)));
  }
}

function fits(kinds: RecordedCall["argumentKinds"], schema: Schema | undefined): boolean {
  if (!kinds || schema?.arguments.length !== kinds.length) return false;
  return schema.arguments.every(({ type }, at) => kinds[at] !== (isDispatchedOn(type) ? "number" : "tensor"));
}

/** Those that pass, unless none does. */
function narrowed<T>(items: readonly T[], passes: (item: T) => boolean): readonly T[] {
  return items.some(passes) ? items.filter(passes) : items;
}
