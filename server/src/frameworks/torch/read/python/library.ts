import { replacing } from "../../../../core/edit";
import { computed, editableSpan, type SourceString } from "../../../../core/text/source-string";
import type { Span } from "../../../../core/span";
import type { Argument, Call } from "../../../../syntax/python/reader";
import { stringOf } from "../../../../syntax/python/values/strings";
import { callable, NONE, registering, UNKNOWN, type Native, type Value } from "../../../../syntax/python/values/values";
import { unreadKey, type Library } from "../../model/facts";
import { currentKey } from "../../model/keys";
import { withoutNamespace } from "../../model/op-name";
import {
  markUnread,
  registerFallback,
  registerInferredDefinition,
  registerLibrary,
  registerUnkeyedKernel,
} from "../register";
import type { Site, TargetLibrary } from "../register";
import { keysIn, opNameIn } from "./arguments";
import { defineBySchema } from "./definition";
import { allowOverrideOf, noteFeatureOf } from "./features";
import { isCaught, isGuarded, kernelGuards } from "./guards";
import { addKernel, allowingOverride, describeKernel, flag, rekeyings } from "./kernel";
import { noteIfLocal, noteIfReplaced, noteIfTemporary } from "./local-library";
import { refuseAliasAnalysis, refuseCall, refuseLibrary, refusesImpl } from "./refused-calls";
import { markComputed, siteOf } from "./site";
import { aliasingTagOf, refuseTag } from "./custom-op/tags";

/** The arguments of `Library.impl`, or of the older decorator that calls it. */
interface Implementation {
  /** The call that has the name and the key, which for a decorator is not the one that has the function. */
  readonly named: Call;
  readonly name: Value | undefined;
  readonly key: Argument | undefined;
  readonly function: Argument | undefined;
  readonly receiver?: Span;
}

/** A `torch.library.Library` object. */
export class LibraryObject implements Native {
  readonly kind = "native";

  constructor(
    readonly target: TargetLibrary,
    /** The namespace or the key, where that could not be evaluated. */
    private readonly unknown: { readonly namespace?: Value; readonly key?: Value } = {},
    /** Its key is refused, which has its own finding. */
    private readonly isRefused = false,
  ) {}

  attribute(name: string): Value | undefined {
    const { namespace } = this.target;
    switch (name) {
      case "ns":
        return namespace === undefined ? this.unknown.namespace : stringOf(computed(namespace, NOWHERE));
      case "define":
        return registering((call) => {
          refuseAliasAnalysis(call, call.argument(1, "alias_analysis"));
          return this.define(call, call.argument(0, "schema")?.value, receiverOf(call));
        });
      case "impl":
        return registering((call) => {
          const [name, key] = [call.argument(0, "op_name")?.value, call.argument(2, "dispatch_key")];
          this.implement(call, {
            named: call,
            name,
            key,
            function: call.argument(1, "fn"),
            receiver: receiverOf(call),
          });
          return NONE;
        });
      case "_register_fake":
        return callable((call) => (this.fake(call, call.argument(0, "op_name")?.value, call.argument(1, "fn")), NONE));
      case "fallback":
        return callable((call) => (this.fallback(call), NONE));
      case "_destroy":
        return callable((call) => (call.retire(this), NONE));
      default:
        return undefined;
    }
  }

  /** A function that is given nothing else has nothing to register. */
  givenAway(call: Call): void {
    if (call.positional.length + call.keywords.size < 2) return;
    for (const what of this.target.kind === "IMPL" ? (["kernel"] as const) : (["definition", "kernel"] as const)) {
      call.unread(unreadKey(what, this.target.namespace), "the library is passed to code that is not followed");
    }
  }

  /** Gives the op's name, as `Library.define` does. */
  define(call: Call, schema: Value | undefined, receiver?: Span): Value {
    const site = siteOf(call, schema, { object: this, span: receiver });
    // A wrapper often joins a name to a schema that it infers.
    const name = schema?.kind === "unknown" ? /^([\w:.]+)\(/.exec(schema.prefix ?? "")?.[1] : undefined;
    const written = schema?.kind === "string" ? schema.text : name === undefined ? name : computed(name, site.span);
    // In `name + schema`, what is known is most likely the whole name.
    const start =
      written || schema?.kind !== "unknown"
        ? undefined
        : /^(?:(\w+)::)?([\w.]*[a-zA-Z\d]_?)$/.exec(schema.prefix ?? "");
    if (start) {
      const gap = { namespace: start[1] ?? this.target.namespace, name: start[2], count: 0 };
      markUnread(site, "definition", gap, "the schema is computed at run time");
    }
    if (!this.isReadable(call, "definition", written, schema)) return UNKNOWN;
    const details = { guarded: isGuarded(call, written) || undefined, tag: aliasingTagOf(call) };
    const defined = name === undefined ? defineBySchema(site, this.target, written, details) : undefined;
    const op =
      name === undefined ? defined?.op : registerInferredDefinition(site, this.target, written, undefined, details);
    refuseTag(call, details.tag, defined?.schema);
    return op === undefined ? UNKNOWN : stringOf(computed(withoutNamespace(op), site.span));
  }

  implement(call: Call, { named, name, key, receiver, function: given }: Implementation): void {
    if (refusesImpl(call, name, given, key)) return;
    const written = opNameIn(name, call);
    const typedKey = key?.value.kind === "string" ? currentKey(key.value.text.value) : undefined;
    if (!this.isReadable(call, "kernel", written, name, this.target.key ?? typedKey)) return;
    const site = siteOf(call, name, { object: this, span: receiver });
    const withKeySet = named.keywords.has("with_keyset") ? flag(named, "with_keyset") : false;
    const receives = withKeySet === undefined ? undefined : withKeySet ? "key set" : "arguments";
    const rewrites = {
      ...(this.target.key === undefined ? rekeyings(named, key) : {}),
      allowOverride: named === call ? allowingOverride(call) : undefined,
    };
    const op = `${this.target.namespace}::${withoutNamespace(written.value)}`;
    const keys = this.keys(call, site, key?.value, op);
    if (
      keys.length === 0 &&
      (isEmpty(key?.value) ? this.unknown.key : key?.value)?.kind !== "string" &&
      !this.isRefused
    )
      registerUnkeyedKernel(site, this.target, written, {
        ...describeKernel(given, call),
        ...kernelGuards(call, written, name?.kind !== "string"),
      });
    for (const each of keys) {
      addKernel(
        { call, site, target: this.target, name: written, function: given, receives },
        { key: each, allowOverride: allowOverrideOf(named), rewrites, takesKeySet: withKeySet || undefined },
      );
    }
  }

  fake(call: Call, name: Value | undefined, given: Argument | undefined): void {
    const written = opNameIn(name, call);
    if (!this.isReadable(call, "kernel", written, name, "Meta")) return;
    const site = siteOf(call, name, { object: this });
    addKernel(
      { call, site, target: this.target, name: written, function: given, receives: "arguments" },
      { key: "Meta", fake: true, allowOverride: allowOverrideOf(call) },
    );
  }

  private fallback(call: Call): void {
    noteFeatureOf(call, "library", "Library.fallback");
    const key = call.argument(1, "dispatch_key")?.value;
    const { namespace = "_" } = this.target;
    if (namespace !== "_")
      return void refuseCall(call, call.span, `A fallback needs a library for the namespace _, not for ${namespace}`);
    if (isEmpty(key) && !this.target.key && !this.unknown.key && !this.isRefused)
      return void refuseCall(call, call.span, "A fallback needs a dispatch key");
    const site = siteOf(call, key, { object: this, span: receiverOf(call) });
    const given = call.argument(0, "fn");
    const { kernel, fallthrough } = describeKernel(given, call);
    const onlyThrows = (given?.value.kind === "function" && given.value.body()?.onlyRaises()) || undefined;
    for (const each of this.keys(call, site, key, undefined)) {
      registerFallback(site, this.target, { key: each, kernel, fallthrough, onlyThrows });
    }
  }

  /** One key, undefined for the library's own, or none where it is wrong or unknown. */
  private keys(call: Call, site: Site, given: Value | undefined, op: string | undefined): (string | undefined)[] {
    if (this.isRefused) return [];
    const key = isEmpty(given) ? this.unknown.key : given;
    return key ? keysIn(key, "keys", call, site, op) : [undefined];
  }

  private isReadable(
    call: Call,
    what: "definition" | "kernel",
    written: SourceString | undefined,
    value: Value | undefined,
    key?: string,
  ): written is SourceString {
    const { namespace } = this.target;
    if (!written) markComputed(call, what, what === "kernel" ? "the op name" : "the schema", value, namespace, key);
    else if (namespace !== undefined || /^\s*\w+::/.test(written.value)) return true;
    else markComputed(call, what, "the library's namespace", this.unknown.namespace, undefined, key);
    return false;
  }
}

const NOWHERE: Span = { file: "", start: 0, end: 0 };

export function openLibrary(call: Call): LibraryObject {
  const [name, written, key] = ["ns", "kind", "dispatch_key"].map(
    (keyword, index) => call.argument(index, keyword)?.value,
  );
  const namespace = name?.kind === "string" ? name.text.value : undefined;
  const kind = written?.kind === "string" ? KINDS.find((each) => each === written.text.value) : undefined;
  const isNamedKey = key?.kind === "string" && !isEmpty(key);
  const [knownKey] = isNamedKey ? keysIn(key, "keys", call, siteOf(call, key), undefined) : [];

  // A library of unknown kind is read as a fragment, which refuses the least.
  const target: TargetLibrary = { kind: kind ?? "FRAGMENT", origin: "python", namespace, key: knownKey };
  const unknown = {
    namespace: namespace === undefined ? name : undefined,
    key: isNamedKey || isEmpty(key) ? undefined : key,
  };
  const library = new LibraryObject(target, unknown, isNamedKey && knownKey === undefined);
  if (namespace !== undefined) {
    const [asFragment] = replacing(
      'Change to "FRAGMENT"',
      kind === "DEF" && written?.kind === "string" ? editableSpan(written.text) : undefined,
      "FRAGMENT",
    );
    const variable = call.isDirect() ? call.holder()?.name : undefined;
    const guarded = (kind === "DEF" && isCaught(call)) || undefined;
    registerLibrary(siteOf(call, name, { object: library }), { ...target, namespace, variable, asFragment, guarded });
  }
  refuseLibrary(call, namespace, written);
  noteIfLocal(call, library);
  noteIfTemporary(call, library);
  noteIfReplaced(call, library);
  return library;
}

const KINDS: readonly Library["kind"][] = ["DEF", "FRAGMENT", "IMPL"];

/** `lib.define(…)` or `lib.impl(…)` on an object that was not found, where the arguments look like a registration. */
export function strayLibraryCall(method: string, call: Call, object: Value): void {
  const first = call.argument(0)?.value;
  const text = opNameIn(first, call)?.value ?? (first?.kind === "unknown" ? first.prefix : undefined) ?? "";
  const isOnLibrary = /lib\w*$/i.test(call.text(receiverOf(call) ?? { ...call.span, end: call.span.start }));
  const isDefinition =
    method === "define" && (/^\s*[\w:.]+\([^]*->/.test(text) || (isOnLibrary && !/\bdef\s/.test(text)));
  const isKernel = method === "impl" && call.positional.length >= 2 && (isOnLibrary || /^[\w:.]+$/.test(text));
  if (!isDefinition && !isKernel && method !== "_register_fake") return;
  const key = unreadKey(isDefinition ? "definition" : "kernel", /^\s*(\w+)::/.exec(text)?.[1]);
  call.unread(key, "the Library object was not found", object);
}

function isEmpty(key: Value | undefined): boolean {
  return key === undefined || (key.kind === "string" && key.text.value === "");
}

/** The `lib` of `lib.impl(…)`. */
function receiverOf(call: Call): Span | undefined {
  const length = /^[\w.]+(?=\.\w+\()/.exec(call.text(call.span))?.[0].length;
  return length === undefined ? undefined : { ...call.span, end: call.span.start + length };
}
