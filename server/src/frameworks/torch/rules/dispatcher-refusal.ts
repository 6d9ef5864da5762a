import { uniqueBy } from "../../../core/collections";
import { replacing, type Fix } from "../../../core/edit";
import type { Fault } from "../../../core/finding";
import { nearest } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { editableSpan, visibleSpan, type SourceString } from "../../../core/text/source-string";
import { currentKey } from "../model/keys";
import type { DispatcherCall } from "../read/python/dispatcher";
import { DISPATCHER_KEYS, dispatcherRefusals, type KeyRefusal } from "../dispatch/what-if";
import { compositeConflict } from "./composite-conflict";
import { overriddenKernel } from "./overridden-kernel";
import { unknownDispatchKey } from "./unknown-dispatch-key";

/**
 * `PythonDispatcher.register` raises for a repeated key, for both composite keys and for a key that it does not support.
 * Each is reported under the code of the like fault in a library, and always as an error.
 */
export const dispatcherRefusalRules = [
  rule({ ...overriddenKernel, check: refusalsOfKind("repeated") }),
  rule({ ...compositeConflict, check: refusalsOfKind("composite-conflict") }),
  rule({ ...unknownDispatchKey, check: refusalsOfKind("unsupported") }),
];

function refusalsOfKind(wanted: KeyRefusal["kind"]) {
  return function* (calls: readonly DispatcherCall[], registry: Registry): Iterable<Fault> {
    for (const call of uniqueBy(calls, ({ keys }) => keys.map(({ value }) => value).join())) {
      const names = call.keys.map(({ value }) => value);
      for (const { kind, index, rivalIndex, message } of dispatcherRefusals(names)) {
        const [key, rival] = [call.keys[index], call.keys[rivalIndex ?? -1]];
        if (!key || kind !== wanted) continue;
        const parties = rival && kind === "composite-conflict" ? [key, rival] : [key];
        yield {
          severity: "error",
          message,
          at: call,
          span: key.span.file === call.span.file ? visibleSpan(key) : undefined,
          related: rival ? [{ span: visibleSpan(rival), message: "The other key." }] : [],
          fixes: () => [
            ...(kind === "unsupported" ? correcting(key, names) : []),
            ...parties.flatMap((each) => removingItem(each, registry)),
          ],
        };
      }
    }
  };
}

function correcting(key: SourceString, others: readonly string[]): Fix[] {
  const today = currentKey(key.value);
  const meant =
    today === undefined ? nearest(key.value, DISPATCHER_KEYS) : DISPATCHER_KEYS.find((each) => each === today);
  const clashes = (name: string) => dispatcherRefusals([...others, name]).some(({ index }) => index === others.length);
  return meant && !clashes(meant) ? replacing(`Change to ${meant}`, editableSpan(key), meant) : [];
}

/** Only a literal that stands in a list can go, and its comma goes with it. */
function removingItem({ value, span }: SourceString, registry: Registry): Fix[] {
  const text = registry.text(span.file) ?? "";
  const before = /[,[(]\s*$/.exec(text.slice(Math.max(0, span.start - 200), span.start))?.[0];
  const after = /^\s*(,\s*|(?=\]))/.exec(text.slice(span.end, span.end + 200))?.[0];
  if (before === undefined || after === undefined) return [];
  const removed = before.startsWith(",")
    ? { ...span, start: span.start - before.length }
    : { ...span, end: span.end + after.length };
  return replacing(`Remove ${value}`, removed, "");
}
