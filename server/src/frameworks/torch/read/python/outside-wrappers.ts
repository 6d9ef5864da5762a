// Wrappers of `torch.library` that are imported from an installed package, whose source is not among the files.
import { computed, concatenate } from "../../../../core/text/source-string";
import type { Call } from "../../../../syntax/python/reader";
import { stringOf } from "../../../../syntax/python/values/strings";
import { callable, NONE, sequenceOf, unknownFrom, UNKNOWN, type Value } from "../../../../syntax/python/values/values";
import { unreadKey } from "../../model/facts";
import { inferred } from "./custom-op/custom-op";
import { LibraryObject } from "./library";
import { markComputed } from "./site";

export const WRAPPER_NAMES = /^\w*(custom|torch|triton|library)_op$|^_?register_(fake|meta|abstract)(_impl|_op)?$/;

/** The packages that have `direct_register_custom_op`. Each defines its ops in a namespace of its own name. */
const DIRECT_REGISTRATION = /^(vllm|sglang)\..*\.direct_register_custom_op$/;

export function outsideWrapperCall(name: string, call: Call): Value | undefined {
  const namespace = DIRECT_REGISTRATION.exec(name)?.[1];
  if (namespace !== undefined) return registerDirectly(call, namespace);
  const given = [...call.positional, ...call.keywords.values()].map(({ value }) => value);
  const list = (last: Call): Value => {
    const reason = `\`${name}\` looks like a wrapper that registers, and its source was not found`;
    const [op] = given.flatMap((value) =>
      value.kind === "string" ? [/^(?:(\w+)::)?([\w.]+)$/.exec(value.text.value)] : [],
    );
    last.unread(unreadKey(/fake|meta|abstract/.test(name) ? "kernel" : "definition", op?.[1], op?.[2]), reason);
    return UNKNOWN;
  };
  if (given.some(({ kind }) => kind === "function")) return list(call);
  return callable((apply) => (apply.argument(0)?.value.kind === "function" ? list(apply) : UNKNOWN));
}

/** It infers the schema, and then registers the function as the kernel, and the fake if there is one. */
function registerDirectly(call: Call, namespace: string): Value {
  const [name, kernel] = [call.argument(0, "op_name")?.value, call.argument(1, "op_func")];
  const [fake, given, key] = [
    call.argument(3, "fake_impl"),
    call.argument(4, "target_lib")?.value,
    call.argument(5, "dispatch_key"),
  ];
  const isOwn = given === undefined || given.kind === "none";
  const library = isOwn ? new LibraryObject({ kind: "FRAGMENT", origin: "python", namespace }) : given;
  if (name?.kind !== "string") markComputed(call, "definition", "the op name", name, isOwn ? namespace : undefined);
  else if (!(library instanceof LibraryObject)) markComputed(call, "definition", "the Library object", library);
  else {
    const mutates = call.argument(2, "mutates_args") ?? { value: sequenceOf([]), span: call.span };
    const text = inferred(
      call,
      kernel?.value,
      mutates.value.kind === "none" ? { ...mutates, value: sequenceOf([]) } : mutates,
      undefined,
    )?.text;
    const schema =
      text === undefined
        ? { ...unknownFrom([]), prefix: `${name.text.value}(` }
        : stringOf(concatenate([name.text, computed(text, call.span)], name.text.span));
    library.define(call, schema);
    // With no key, it takes that of the platform that it runs on.
    const platform = { value: UNKNOWN, span: call.span };
    library.implement(call, {
      named: call,
      name,
      key: key && key.value.kind !== "none" ? key : platform,
      function: kernel,
    });
    if (fake && fake.value.kind !== "none") library.fake(call, name, fake);
  }
  return NONE;
}
