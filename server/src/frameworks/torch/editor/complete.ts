import { groupBy, unique } from "../../../core/collections";
import type { Completion, TextCursor } from "../../../core/framework";
import type { Registry } from "../../../core/registry";
import { counted } from "../../../core/text/wording";
import { traitsIn } from "../model/catalog";
import { slotAt, type CompletionSlot } from "./completion-slots";
import { libraries } from "../model/facts";
import { ALIAS_KEYS, BACKENDS, DEVICE_TYPES, isAlias } from "../model/keys";
import { definedOps, overloadsOf, schemaOf } from "../model/known-ops";
import { splitOpName, withoutNamespace } from "../model/op-name";
import { DISPATCHER_KEYS } from "../dispatch/what-if";

type SuggestedItem = Completion["items"][number];

/** Op names, overloads, dispatch keys and device types, where the text at the cursor takes one. */
export function complete(cursor: TextCursor, registry: Registry): Completion | undefined {
  const found = slotAt(cursor);
  const items = found ? itemsFor(found.slot, registry) : [];
  return found && items.length > 0 ? { start: found.start, items } : undefined;
}

function itemsFor(slot: CompletionSlot, registry: Registry): SuggestedItem[] {
  const withSchema = (label: string, op: string) => ({ label, detail: schemaOf(op, registry) });
  switch (slot.kind) {
    case "namespace":
      return unique(definedOps("", registry).map((op) => splitOpName(op).namespace)).map((label) => ({ label }));
    case "packet":
      return [...groupBy(definedOps(`${slot.namespace}::`, registry), (op) => splitOpName(op).name)].map(
        ([label, ops]) =>
          ops.length === 1 ? withSchema(label, ops[0] ?? "") : { label, detail: counted(ops.length, "overload") },
      );
    case "overload":
      return overloadsOf(slot.packet, registry).map((op) => withSchema(splitOpName(op).overload || "default", op));
    case "qualified op":
      return definedOps(slot.namespace ? `${slot.namespace}::` : "", registry).map((op) => withSchema(op, op));
    case "op":
      return namespacesOf(slot, registry)
        .flatMap((namespace) => definedOps(`${namespace}::`, registry))
        .map((op) => withSchema(withoutNamespace(op), op));
    case "key":
      return keysOf(slot.among, registry).map((label) => ({
        label,
        detail: isAlias(label) ? "alias key" : "dispatch key",
      }));
    case "device": {
      const devices = [...DEVICE_TYPES].map(([label, key]) => ({ label, detail: `device type, for the key ${key}` }));
      if (!slot.orKey) return devices;
      return [
        { label: "default", detail: "every device" },
        ...devices,
        ...itemsFor({ kind: "key", among: "python" }, registry),
      ];
    }
  }
}

/** A library that the file does not make may have been imported, under its own name, from a module that does. */
function namespacesOf({ namespace, library }: CompletionSlot & { kind: "op" }, registry: Registry): string[] {
  if (namespace !== undefined) return [namespace];
  const isThatLibrary = (key: string) =>
    registry.get(libraries, key).some(({ origin, variable }) => origin === "python" && variable === library);
  return library === undefined ? [] : registry.keys(libraries).filter(isThatLibrary);
}

function keysOf(among: (CompletionSlot & { kind: "key" })["among"], registry: Registry): readonly string[] {
  if (among === "backends") return BACKENDS;
  if (among === "dispatcher") return DISPATCHER_KEYS;
  const { keySpace, pythonKeys } = traitsIn(registry);
  const keys = unique([...BACKENDS, ...ALIAS_KEYS, ...keySpace.rows.filter((row) => row !== "Undefined")]);
  return among === "cpp" ? keys : keys.filter((key) => pythonKeys.has(key));
}
