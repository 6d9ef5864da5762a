import { concatenate, type SourceString } from "../../../../core/text/source-string";
import type { Argument, Call } from "../../../../syntax/python/reader";
import { substring } from "../../../../syntax/python/values/strings";
import { callable, NONE, UNKNOWN, unknownFrom, type Value } from "../../../../syntax/python/values/values";
import { EXPLICIT } from "../../model/keys";
import { splitOpName } from "../../model/op-name";
import { refuse, registerInferredDefinition, type KernelDetails, type TargetLibrary } from "../register";
import { keysIn, qualifiedNameIn, type Accepts } from "./arguments";
import { addFormula } from "./autograd";
import { CustomOp } from "./custom-op/custom-op";
import { allowOverrideOf } from "./features";
import { defineBySchema } from "./definition";
import { isGuarded } from "./guards";
import { addKernel, rekeyings, withFunction, type Registration } from "./kernel";
import { LibraryObject } from "./library";
import { refuseNone, refusesAutocastDevice, refusesKeywords, refusesOpObject, refusesPacket } from "./refused-calls";
import { markComputed, siteOf } from "./site";
import { aliasingTagOf, refuseTag } from "./custom-op/tags";
import { nameOp } from "./uses";

/** What the functions of `torch.library` register with when they are given no `lib`. */
const OWN_FRAGMENT: TargetLibrary = { kind: "FRAGMENT", origin: "python" };
const POSITIONAL_ONLY = ["op", "func", "backward", "device_types", "device_type", "cast_inputs"];

/** `define(name, schema)`, or the older decorator `define(lib, schema)`. */
export function define(call: Call): Value {
  const [name, schema] = [call.argument(0, "qualname")?.value, call.argument(1, "schema")?.value];
  if (name instanceof LibraryObject) {
    return withFunction(call, undefined, (last, given) => {
      const defined = name.define(last, schema);
      if (defined.kind === "string")
        name.implement(last, { named: call, name: defined, key: undefined, function: given });
    });
  }
  const written = refusesOpObject(call, name, "define") ? undefined : qualifiedNameIn(name, call, "definition");
  if (!written) return NONE;
  const { site, target, name: own } = withLibrary(call, call, name, written);
  const details = { guarded: isGuarded(call, written) || undefined, tag: aliasingTagOf(call) };
  if (schema?.kind !== "string") {
    registerInferredDefinition(site, target, own, undefined, details);
    return NONE;
  }
  const isNameless = schema.text.value.startsWith("(");
  const defined = isNameless
    ? defineBySchema(site, target, concatenate([own, schema.text], schema.text.span), details)
    : void registerInferredDefinition(site, target, own, undefined, details);
  refuseTag(call, details.tag, defined?.schema);
  const problem = defined?.schema || !isNameless ? layoutProblem(schema.text.value) : undefined;
  if (problem) {
    const repairs = problem.repair && [problem.repair];
    refuse(site, { kind: "invalid-schema", op: written.value, written: schema.text, problem, repairs });
  }
  return NONE;
}

/** Unlike `Library.define`, the function matches the schema against a pattern before it parses it. */
function layoutProblem(schema: string) {
  if (/^\(.*\) -> .*$/.test(schema)) return undefined;
  const message = 'torch.library.define takes a schema of one line, without a name, and with exactly ") -> "';
  const arrow = /\)\s*->\s*(?!.*->)/.exec(schema);
  const start = schema.startsWith("(") ? (arrow?.index ?? 0) : 0;
  const end = schema.startsWith("(") ? start + (arrow?.[0].length ?? 0) : Math.max(0, schema.indexOf("("));
  const text = schema.startsWith("(") ? ") -> " : "";
  const mends = /^\(.*\) -> .*$/.test(schema.slice(0, start) + text + schema.slice(end));
  return mends ? { message, start, end, repair: { start, end, text } } : { message, start: 0, end: schema.length };
}

/** `impl(name, types)`, or the older decorator `impl(lib, name, key)`. */
export function impl(call: Call): Value {
  const first = call.argument(0, "qualname");
  const library = first?.value;
  if (library instanceof LibraryObject) {
    const [name, key] = [call.argument(1, "name")?.value, call.argument(2, "dispatch_key")];
    return withFunction(call, undefined, (last, given) =>
      library.implement(last, { named: call, name, key, function: given, receiver: first?.span }),
    );
  }
  const [types, third] = [call.argument(1, "types"), call.argument(2, "func")];
  if (library?.kind !== "string" && third?.value.kind === "string") {
    return withFunction(call, undefined, (last) => markComputed(last, "kernel", "the Library object", library));
  }
  return withFunction(call, third, (last, given) => {
    const isRefused =
      refusesOpObject(last, library, "impl") || (given?.value.kind === "none" && refuseNone(last, given));
    const registration = isRefused ? undefined : registrationOf(call, last, given, "arguments", true);
    if (registration) addKernels(registration, types?.value, "both", { rewrites: types && rekeyings(call, types) });
    return NONE;
  });
}

/** `register_fake` and its kin. On a `custom_op` each does what the method of its name does. */
export function register(method: string, call: Call): Value {
  const op = call.argument(0, "qualname")?.value;
  if (op instanceof CustomOp) return op.register(method, call, 1);
  if (refusesPacket(call, op, method) || (method !== "impl_abstract" && refusesKeywords(call, method, POSITIONAL_ONLY)))
    return callable((apply) => apply.argument(0)?.value ?? UNKNOWN);
  const lookedUpBy = method;
  const second = call.argument(1, "func");
  const adding = (details: Partial<KernelDetails>, receives?: "arguments") => (last: Call, given?: Argument) => {
    const registration = registrationOf(call, last, given, receives);
    if (registration) addKernel(registration, details);
  };
  switch (method) {
    case "register_fake":
    case "impl_abstract": {
      const allowOverride = allowOverrideOf(call);
      return withFunction(call, second, adding({ key: "Meta", fake: true, allowOverride, lookedUpBy }, "arguments"));
    }
    case "register_vmap":
      return withFunction(call, second, adding({ key: "FuncTorchBatched", reusesSlot: true, lookedUpBy }));
    case "register_autograd": {
      const registration = registrationOf(call, call, second, undefined);
      const name = registration && addKernel(registration, { key: "Autograd", reusesSlot: true, lookedUpBy });
      if (registration && name !== undefined) addFormula(name, registration.site, call, second?.value);
      return NONE;
    }
    case "register_kernel":
      return withFunction(call, call.argument(2), (last, given) => {
        const registration = registrationOf(call, last, given, "arguments", true);
        if (registration && second?.value.kind === "none") addKernel(registration, { key: EXPLICIT, reusesSlot: true });
        else if (registration)
          addKernels(registration, second?.value, "both", { reusesSlot: true, isByKey: namesKey(second?.value) });
      });
    case "register_autocast": {
      const registration = !refusesAutocastDevice(call, second) && registrationOf(call, call, undefined, undefined);
      if (registration)
        addKernels(
          registration,
          second?.value,
          "devices",
          { kernel: method, reusesSlot: true, lookedUpBy },
          "Autocast",
        );
      return NONE;
    }
    default:
      nameOp(call);
      return withFunction(call, call.argument(2), () => undefined);
  }
}

function namesKey(devices: Value | undefined): true | undefined {
  const all = devices?.kind === "sequence" ? devices.items : [devices];
  return all.some((each) => each?.kind === "string" && /^(default|[A-Z]\w*)$/.test(each.text.value)) || undefined;
}

/** The prototype APIs of PyTorch 2.1 and 2.2 define an op in ways that are not followed. */
export function legacyCustomOp(call: Call): Value {
  const name = call.argument(0, "qualname")?.value;
  const namespace = name?.kind === "string" ? splitOpName(name.text.value).namespace : undefined;
  markComputed(call, "definition", "the schema of a deprecated torch._custom_ops op", name, namespace);
  return unknownFrom([name]);
}

/** `named` has the op and the options; `call` has the function, and is the same unless that is a decorator. */
function registrationOf(
  named: Call,
  call: Call,
  given: Argument | undefined,
  receives: Registration["receives"],
  checksNamespace = false,
) {
  const name = named.argument(0, "qualname")?.value;
  const written = qualifiedNameIn(name, call, "kernel");
  return written && { ...withLibrary(named, call, name, written, checksNamespace), call, function: given, receives };
}

function addKernels(
  registration: Registration,
  types: Value | undefined,
  accepts: Accepts,
  details: Partial<KernelDetails>,
  prefix = "",
): void {
  const { call, site, name } = registration;
  for (const key of types ? keysIn(types, accepts, call, site, name.value) : []) {
    addKernel(registration, { ...details, key: prefix + key });
  }
}

function withLibrary(
  named: Call,
  call: Call,
  value: Value | undefined,
  written: SourceString,
  checksNamespace = false,
) {
  const given = named.keywords.get("lib");
  const library = given?.value;
  if (!(library instanceof LibraryObject)) return { site: siteOf(call, value), target: OWN_FRAGMENT, name: written };
  const { target } = library;
  // `impl` and `register_kernel` refuse another namespace than the library's. The others drop it without a word.
  const isDropped =
    !checksNamespace && target.namespace !== undefined && !written.value.startsWith(`${target.namespace}::`);
  const name = isDropped ? substring(written, written.value.indexOf("::") + 2).text : written;
  return { site: siteOf(call, value, { object: library, span: given?.span }), target, name };
}
