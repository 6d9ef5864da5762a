import { unique } from "../../../core/collections";
import { goingTo, type Fix } from "../../../core/edit";
import { areRivals, rivals } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { listed } from "../../../core/text/wording";
import type { Lowering, Setting } from "../model/facts";
import { outcomeOn, targetsOf, type XlaOp } from "../model/op";
import { appending, deleting } from "./edits";

/** All lowerings of one op and label must have the same settings, even on different backends. */
export const incompatibleRegistrations = rule({
  code: "xla/incompatible-registrations",
  severity: "error",
  summary: "Two lowerings of an op differ in a flag or a constant input, so the process aborts.",
  *check(xlaOp: XlaOp, registry: Registry) {
    for (const [earlier, later] of rivals(xlaOp.lowerings, ({ label }) => label)) {
      const differences = callsOf([...surplus(earlier, later), ...surplus(later, earlier)]);
      if (differences.length === 0 || followsFirst(later, xlaOp)) continue;
      yield {
        op: later.op,
        at: later,
        message: `Of two XLA lowerings of ${later.op}, only one has ${listed(differences)}. They must agree, or the process aborts as it loads.`,
        rival: { fact: earlier, message: "The other lowering." },
        fixes: () => {
          // Adding a setting is likelier to be right than dropping one.
          const sides = [copying(later, earlier, xlaOp, registry), copying(earlier, later, xlaOp, registry)];
          if (surplus(later, earlier).length > 0) sides.reverse();
          return [...sides.flat(), ...goingTo("Go to the other lowering", earlier)];
        },
      };
    }
  },
});

/** One odd lowering among several is reported once, and not again at the one after it. */
function followsFirst(lowering: Lowering, { lowerings }: XlaOp): boolean {
  const first = lowerings.find((other) => other.label === lowering.label);
  return first !== undefined && first !== lowering && areRivals(first, lowering) && agrees(first, lowering);
}

function agrees(a: Lowering, b: Lowering): boolean {
  return surplus(a, b).length + surplus(b, a).length === 0;
}

function surplus(lowering: Lowering, other: Lowering): Setting[] {
  return lowering.settings.filter(({ call }) => !other.settings.some((each) => each.call === call));
}

function callsOf(settings: readonly Setting[]): string[] {
  return unique(settings.map(({ call }) => call));
}

function copying(lowering: Lowering, model: Lowering, xlaOp: XlaOp, registry: Registry): Fix[] {
  const peers = xlaOp.lowerings.filter(
    (other) => other !== lowering && other.label === lowering.label && areRivals(other, lowering),
  );
  const losesKernel = (device: string) =>
    outcomeOn(device, lowering, xlaOp) !== "none" &&
    outcomeOn(device, { ...lowering, settings: model.settings }, xlaOp) === "none";
  if (peers.some((peer) => agrees(peer, lowering)) || targetsOf(lowering, xlaOp).some(losesKernel)) return [];

  const [missing, extra] = [callsOf(surplus(model, lowering)), surplus(lowering, model)];
  const additions = appending(lowering, missing, registry);
  const deletions = deleting(
    lowering,
    extra.map(({ callSpan }) => callSpan),
    registry,
  );
  if (!additions || !deletions) return [];
  const which = `the ${lowering.devices.join(", ") || "generic"} lowering`;
  const title =
    extra.length === 0
      ? `Copy ${listed(missing)} to ${which}`
      : missing.length === 0
        ? `Remove ${listed(callsOf(extra))} from ${which}`
        : `Give ${which} the other's settings`;
  return [{ title, edits: [...deletions, ...additions] }];
}
