import { uniqueBy } from "../../../core/collections";
import { deletion, goingTo, removing, type Fix } from "../../../core/edit";
import { rivals } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { spanKey } from "../../../core/span";
import { cppDeviceOf } from "../../tensorflow/model/cpp-names";
import { macroPath } from "../../tensorflow/rules/wording";
import { spellValues } from "../../tensorflow/model/spell";
import type { Lowering } from "../model/facts";
import { outcomeOn, united, type XlaOp } from "../model/op";
import { appending, ownSpan } from "./edits";

/** XLA keeps one lowering for each op, label and backend, whatever their types. */
export const duplicateKernel = rule({
  code: "xla/duplicate-kernel",
  severity: "error",
  summary: "Two lowerings of an op are both generic or name one backend, so the process aborts.",
  *check(xlaOp: XlaOp, registry: Registry) {
    const claims = xlaOp.lowerings.flatMap((lowering) =>
      (lowering.devices.length > 0 ? lowering.devices : [""]).map((device) => ({ ...lowering, lowering, device })),
    );
    const pairs = rivals(claims, ({ label, device }) => `${label}\n${device}`);
    for (const [{ lowering: earlier }, { lowering: later, device }] of uniqueBy(pairs, ([, { span }]) =>
      spanKey(span),
    )) {
      const path = macroPath(later);
      const advice = later.constraints.length > 0 ? " Type constraints do not tell them apart." : "";
      yield {
        op: later.op,
        at: later,
        message: `${later.op} has two ${device || "generic"} XLA lowerings.${path && ` This one is from ${path}.`} The process aborts as it loads.${advice}`,
        rival: { fact: earlier, message: "The other lowering." },
        fixes: () => [
          ...merging(earlier, later, registry),
          ...specializing(later, xlaOp, registry),
          ...removing("Remove the later lowering", later, registry),
          ...goingTo("Go to the other lowering", earlier),
        ],
      };
    }
  },
});

/** Only for two registrations of one class that differ in the types of one attr. */
function merging(earlier: Lowering, later: Lowering, registry: Registry): Fix[] {
  const [kept, added] = [united(earlier), united(later)];
  const isAlike = earlier.className === later.className && earlier.devices.join() === later.devices.join();
  const differing = [...added].filter(([attr, types]) => kept.get(attr)?.join() !== types.join());
  const [[attr, types] = [], ...more] = differing;
  const constraint = earlier.constraints.find((each) => each.attr === attr);
  if (!isAlike || kept.size !== added.size || more.length > 0 || !constraint || !types || !later.removal) return [];
  const span = ownSpan(earlier, constraint.valueSpan, registry);
  if (!span) return [];
  const text = spellValues([...new Set([...constraint.values, ...types])]);
  return [
    { title: "Merge the type lists into one registration", edits: [{ span, text }, deletion(later.removal, registry)] },
  ];
}

function specializing(lowering: Lowering, xlaOp: XlaOp, registry: Registry): Fix[] {
  if (lowering.devices.length > 0) return [];
  const free = [...xlaOp.backends.keys()].filter(
    (device) => !xlaOp.claimed.has(device) && outcomeOn(device, lowering, xlaOp) !== "none",
  );
  return free.flatMap((device) => {
    const edits = appending(lowering, [`Device(${cppDeviceOf(device)})`], registry);
    return edits ? [{ title: `Limit the later lowering to ${device}`, edits }] : [];
  });
}
