// The call that `resolve` is asked about. To add an option, add a field to `OpCall` and its row to `CALL_OPTIONS`: the
// command's flag, the word in the editor's input box and the field of the `oplens/resolve` request all follow from them.
import { UserError } from "../errors";

export interface OpCall {
  /** For PyTorch, also the devices of several tensors, in the order of the arguments. */
  readonly device?: string | readonly string[];
  readonly attrs?: Readonly<Record<string, string>>;
  readonly requiresGrad?: boolean;
  readonly autocast?: boolean;
  readonly inferenceMode?: boolean;
  readonly opset?: number;
}

export interface CallOption<Value = unknown> {
  /** `--NAME` on the command line, and `NAME=VALUE` or `NAME` in a typed call. */
  readonly name: string;
  /** What the command's help calls its value. A switch has none. */
  readonly placeholder?: string;
  readonly description: string;
  /** `earlier` is the value so far, where the option is repeated. Throws `UserError`. */
  parse(text: string, earlier: Value | undefined): Value;
}

const OPTIONS: { readonly [Field in keyof Required<OpCall>]: CallOption<NonNullable<OpCall[Field]>> } = {
  device: {
    name: "device",
    placeholder: "device",
    description: "such as cuda:1 or /device:GPU:0; repeat it for PyTorch tensors on several devices",
    parse: addDevice,
  },
  attrs: { name: "attr", placeholder: "name=value", description: "a TensorFlow attr, such as T=float", parse: addAttr },
  requiresGrad: { name: "requires-grad", description: "a PyTorch argument requires its gradient", parse: parseSwitch },
  autocast: { name: "autocast", description: "torch.autocast is on for the call's devices", parse: parseSwitch },
  inferenceMode: { name: "inference-mode", description: "the call is under torch.inference_mode", parse: parseSwitch },
  opset: { name: "opset", placeholder: "number", description: "the ONNX opset to export to", parse: parseOpset },
};

/** Each field of `OpCall` with the option that sets it. */
export const CALL_OPTIONS = Object.entries(OPTIONS) as readonly (readonly [keyof OpCall, CallOption])[];

/** Reads a call as a person types it: `CUDA requires_grad`, `cpu cuda:1 autocast`, `GPU T=half`, `opset=17`. Throws `UserError`. */
export function parseCall(text: string): OpCall {
  // An attr's value may be a list, so a comma separates words only outside brackets.
  const words = text.replaceAll(/\s*=\s*/g, "=").match(/(?:\[[^\]]*\]|[^\s,])+/g) ?? [];
  const call: Record<string, unknown> = {};
  for (const word of words) {
    const [name = "", value] = word.split(/=(.*)/s);
    const [field, option] =
      CALL_OPTIONS.find(([, each]) => each.name === name.toLowerCase().replaceAll("_", "-")) ?? [];
    if (field && option) call[field] = option.parse(value ?? "", call[field]);
    else if (value !== undefined) call.attrs = addAttr(word, call.attrs as OpCall["attrs"]);
    else call.device = addDevice(word, call.device as OpCall["device"]);
  }
  return call;
}

export function devicesOf({ device = [] }: Pick<OpCall, "device">): readonly string[] {
  return typeof device === "string" ? [device] : device;
}

function addDevice(text: string, earlier: OpCall["device"]): string | string[] {
  return earlier === undefined ? text : [...devicesOf({ device: earlier }), text];
}

function addAttr(text: string, earlier: OpCall["attrs"] = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new UserError("Write it as NAME=VALUE.");
  if (Object.hasOwn(earlier, name)) throw new UserError(`${name} already has a value.`);
  return { ...earlier, [name]: value };
}

function parseSwitch(text: string): boolean {
  if (!/^(true|false|)$/i.test(text)) throw new UserError(`"${text}" is neither true nor false.`);
  return text.toLowerCase() !== "false";
}

function parseOpset(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new UserError("An opset is a whole number from 1 up.");
  return Number(text);
}
