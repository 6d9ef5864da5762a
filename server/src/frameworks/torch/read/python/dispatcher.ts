import { unique } from "../../../../core/collections";
import { UserError } from "../../../../core/errors";
import type { Fact, Topic } from "../../../../core/fact";
import type { SourceString } from "../../../../core/text/source-string";
import { spanKey } from "../../../../core/span";
import type { Call } from "../../../../syntax/python/reader";
import { callable, itemsOf, NONE, UNKNOWN, type Value } from "../../../../syntax/python/values/values";
import { whatIf } from "../../dispatch/what-if";

/** A call of `PythonDispatcher.register`. Keyed by its place. */
export interface DispatcherCall extends Fact {
  readonly keys: readonly SourceString[];
  /** What earlier calls registered with the same object. */
  readonly earlier: readonly string[];
}

export const dispatcherCalls: Topic<DispatcherCall> = {
  name: "torch/dispatcher-call",
  describe({ keys, earlier }, registry) {
    const own = keys.map(({ value }) => value);
    try {
      return whatIf([...unique(earlier).filter((key) => !own.includes(key)), ...own], undefined, registry);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { title: "What-if table", sections: [{ notes: [error.message] }] };
    }
  },
};

/** A `PythonDispatcher` object, which keeps one op of its own. */
export function openDispatcher(): Value {
  const registered: string[] = [];
  const register = (call: Call): Value => {
    const items = itemsOf(call.argument(0, "dispatchKeys")?.value ?? UNKNOWN);
    const keys = items.flatMap((item) => (item.kind === "string" ? [item.text] : []));
    const span = call.place(items[0]);
    if (keys.length < items.length) {
      const cause = items.find(({ kind }) => kind !== "string");
      call.unread(dispatcherCalls.name, "a dispatch key is computed at run time", cause);
    } else {
      call.add(dispatcherCalls, spanKey(span), { span, keys, earlier: [...registered] });
    }
    for (const { value } of keys) if (!registered.includes(value)) registered.push(value);
    return NONE;
  };
  return { kind: "native", attribute: (name) => (name === "register" ? callable(register) : undefined) };
}
