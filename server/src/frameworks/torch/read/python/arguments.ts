import { unique } from "../../../../core/collections";
import type { TextQuery } from "../../../../core/files";
import { isCpp } from "../../../../syntax/cpp/file-names";
import { nearest } from "../../../../core/text/nearest";
import { computed, concatenate, verbatim, visibleSpan, type SourceString } from "../../../../core/text/source-string";
import type { Call } from "../../../../syntax/python/reader";
import { itemsOf, type Unknown, type Value } from "../../../../syntax/python/values/values";
import { unreadKey } from "../../model/facts";
import { DEVICE_TYPES, EXPLICIT, PLUGIN_DEVICES, PYTHON_KEYS } from "../../model/keys";
import { splitOpName, withoutNamespace } from "../../model/op-name";
import { placeholderFor } from "../extension/name";
import { noteFeature } from "../features";
import { refuse, type Site } from "../register";
import { markComputed, siteOf } from "./site";

const OP_OBJECT = /^torch\.(?:_ops\.)?ops\.(\w+)\.(\w+)\.(?!__)(\w+)$/;

/** What a call takes where it is told which backends to serve. */
export type Accepts = "keys" | "devices" | "both";

/** A call that renames PrivateUse1, or the name of a plug-in that does so as it loads, such as `torch_npu`. */
const RENAMINGS: TextQuery = {
  isWanted: (file) => file.endsWith(".py") || isCpp(file),
  pattern: new RegExp(
    String.raw`re(?:name|gister)_privateuse1_backend\(\s*["'](\w+)["']|\btorch[_.](${PLUGIN_DEVICES.join("|")})\b`,
    "g",
  ),
};

const SUBJECTS = { keys: "the dispatch key", devices: "the device type", both: "the dispatch key or device type" };

/** The name in a string, or that of an op object such as `torch.ops.demo.scale.default`. */
export function opNameIn(value: Value | undefined, call: Call): SourceString | undefined {
  if (value?.kind === "string") return value.text;
  if (value?.kind === "unknown") return withAddedNamespace(value, call);
  if (value?.kind !== "reference") return undefined;
  const [, namespace, name, overload] = OP_OBJECT.exec(value.name) ?? [];
  if (name === undefined) return undefined;
  const nameSpan = value.spans?.at(-2);
  const span = nameSpan ?? call.span;
  const base = nameSpan ? verbatim(name, nameSpan) : computed(name, span);
  const suffix = computed(overload === "default" ? "" : `.${overload}`, span);
  return concatenate([computed(`${namespace}::`, span), base, suffix], span);
}

/** A build may write a helper that puts the extension's namespace before a name: `add_op_namespace_prefix("scale")`. */
function withAddedNamespace({ madeBy = "", tests }: Unknown, call: Call): SourceString | undefined {
  const [name, more] = tests?.[0]?.operands ?? [];
  if (!/(namespace|qualif)\w*$/.test(madeBy) || name?.kind !== "string" || more || !/^[\w.]+$/.test(name.text.value))
    return undefined;
  const { span } = name.text;
  return concatenate([computed(`${placeholderFor(span.file, call.files)}::`, span), name.text], span);
}

/** The functions of `torch.library` take only names with a namespace. Reports any other. */
export function qualifiedNameIn(value: Value | undefined, call: Call, what: "definition" | "kernel") {
  const written = opNameIn(value, call);
  if (!written) return void markComputed(call, what, "the op name", value);
  if (written.value.includes("::")) return written;
  const separator = /[.:]/.exec(written.value)?.index;
  const repair = separator === undefined ? undefined : { start: separator, end: separator + 1, text: "::" };
  const problem = {
    message: "expected a name of the form namespace::name",
    start: 0,
    end: written.value.length,
    repair,
  };
  return void refuse(siteOf(call, value), { kind: "invalid-schema", written, problem, repairs: repair && [repair] });
}

/** The dispatch keys that a string or a list of strings means. Reports each that is wrong or unknown. */
export function keysIn(value: Value, accepts: Accepts, call: Call, site: Site, op: string | undefined): string[] {
  const namespace = op && splitOpName(op).namespace;
  const keys = new Set<string>();
  for (const item of value.kind === "string" || value.kind === "reference" ? [value] : itemsOf(value)) {
    const written = item.kind === "string" ? item.text : enumeratorName(item, call);
    if (!written) {
      call.unread(
        unreadKey("kernel", namespace, op && withoutNamespace(op)),
        `${SUBJECTS[accepts]} is computed at run time`,
        item,
      );
      continue;
    }
    const key = keyNamed(written.value, accepts) ?? renamedKey(written.value, accepts, call);
    if (key !== undefined) {
      keys.add(key);
      if (key === written.value) noteFeature(site, "pythonKeys", key, visibleSpan(written));
    } else if (accepts !== "keys" && mayBePluginDevice(written.value)) {
      call.unread(unreadKey("kernel", namespace), `no known backend has the device type ${written.value}`);
    } else {
      const [takesDevices, devicesOnly] = [accepts !== "keys", accepts === "devices"];
      refuse(site, { kind: "unknown-dispatch-key", op, written, takesDevices, devicesOnly });
    }
  }
  return [...keys];
}

/** `DispatchKey.CPU.name`. */
function enumeratorName(value: Value, call: Call): SourceString | undefined {
  const name =
    value.kind === "reference" ? /^torch\.(?:_C\.)?DispatchKey\.(\w+)\.name$/.exec(value.name)?.[1] : undefined;
  return name !== undefined && PYTHON_KEYS.has(name) ? computed(name, call.span) : undefined;
}

function keyNamed(name: string, accepts: Accepts): string | undefined {
  if (accepts !== "devices" && PYTHON_KEYS.has(name)) return name;
  if (accepts === "keys") return undefined;
  if (name === "default" && accepts === "both") return EXPLICIT;
  return PLUGIN_DEVICES.includes(name) ? "PrivateUse1" : DEVICE_TYPES.get(name.replace(/:\d+$/, ""));
}

/** After `rename_privateuse1_backend("npu")`, PyTorch takes the device `npu`, and the keys `NPU` and `AutogradNPU`. */
function renamedKey(name: string, accepts: Accepts, call: Call): string | undefined {
  const meaningAs = (device: string) => {
    if (name === device) return accepts === "keys" ? undefined : "PrivateUse1";
    const key = name.endsWith(device.toUpperCase()) ? `${name.slice(0, -device.length)}PrivateUse1` : "";
    return accepts !== "devices" && PYTHON_KEYS.has(key) ? key : undefined;
  };
  const devices = unique(call.files.search(RENAMINGS).flatMap(({ groups }) => groups.filter(Boolean)));
  return devices.map(meaningAs).find((key) => key !== undefined);
}

function mayBePluginDevice(name: string): boolean {
  const isTypo = name.length > 3 && nearest(name, ["cuda", "default", "privateuseone"]) !== undefined;
  return /^[a-z][a-z\d_]*$/.test(name) && name !== "gpu" && name !== "default" && !isTypo;
}
