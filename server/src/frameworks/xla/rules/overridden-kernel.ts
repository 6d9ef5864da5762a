import { goingTo } from "../../../core/edit";
import { areRivals } from "../../../core/fact";
import { rule } from "../../../core/rule";
import { listed } from "../../../core/text/wording";
import { showValues } from "../../tensorflow/model/constraints";
import type { Lowering } from "../model/facts";
import { outcomeOn, type XlaOp } from "../model/op";

/** A lowering that names a backend replaces the generic one there whole, whatever their labels and types. */
export const overriddenKernel = rule({
  code: "xla/overridden-kernel",
  severity: "info",
  summary: "A backend's own lowering replaces the generic one there.",
  *check(xlaOp: XlaOp) {
    const generics = xlaOp.lowerings.filter(({ devices }) => devices.length === 0);
    for (const specific of xlaOp.lowerings) {
      const generic = specific.devices.length > 0 && generics.find((each) => areRivals(each, specific));
      if (!generic) continue;
      const losses = specific.devices.flatMap((device) => lossesOn(device, generic, specific, xlaOp));
      yield {
        op: specific.op,
        at: specific,
        message: [
          `On ${listed(specific.devices)}, ${specific.className} replaces the generic lowering ${generic.className}.`,
          ...losses,
        ].join(" "),
        rival: { fact: generic, message: "The generic lowering." },
        fixes: () => goingTo("Go to the generic lowering", generic),
      };
    }
  },
});

function lossesOn(device: string, generic: Lowering, specific: Lowering, xlaOp: XlaOp): string[] {
  const [before, after] = [outcomeOn(device, generic, xlaOp), outcomeOn(device, specific, xlaOp)];
  if (typeof before === "string" || after === "unknown") return [];
  const lost = before.constraints.flatMap(({ attr, kind, values }) => {
    const kept = after === "none" ? [] : after.constraints.find((each) => each.attr === attr)?.values;
    const gone = values.filter((type) => !kept?.includes(type));
    return gone.length > 0 ? [`${attr} = ${listed(showValues({ kind, values: gone }))}`] : [];
  });
  return lost.length > 0 ? [`${device} loses ${lost.join("; ")}.`] : [];
}
