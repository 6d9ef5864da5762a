import { groupBy } from "../../core/collections";
import type { OpFact } from "../../core/fact";
import { compareSpans, compareText, encloses, spanKey } from "../../core/span";
import type { GradedFault } from "./rule-runner";

/** `TF_CALL_half → REGISTER_GPU`, by which a message tells one use from another. */
const MACRO_PATH = /\w+(?: → \w+)+/g;

/** Makes one finding of a fault that stands in a macro's body, and is met again at each use of the macro. */
export class MacroBodies {
  /** By the first of each group, so that a finding that no edit touched stays the same object. */
  private readonly merged = new WeakMap<
    GradedFault,
    { readonly group: readonly GradedFault[]; readonly whole: GradedFault }
  >();

  merge(graded: readonly GradedFault[]): GradedFault[] {
    return [...groupBy(graded, sameFaultKey).values()].flatMap((group) => {
      const [first, ...others] = group.sort(
        (a, b) => compareText(a.fault.ifSet ?? "", b.fault.ifSet ?? "") || compareSpans(a.finding.span, b.finding.span),
      );
      if (!first || others.length === 0) return group;
      const known = this.merged.get(first);
      if (known?.group.length === group.length && known.group.every((each, at) => each === group[at]))
        return [known.whole];
      const places = new Map(others.map(({ fault }) => [spanKey(fault.at.span), fault.at.span]));
      places.delete(spanKey(first.fault.at.span));
      const uses = [...places.values()].map((span) => ({
        span,
        message: "Another use of the macro has the same fault.",
      }));
      const whole = { ...first, finding: { ...first.finding, related: [...first.finding.related, ...uses] } };
      this.merged.set(first, { group, whole });
      return [whole];
    });
  }
}

/** Only registrations whose op is spelled at one place outside themselves share a body. A conflict is about its own pair. */
function sameFaultKey(graded: GradedFault): unknown {
  const { finding, fault } = graded;
  const { span, nameSpan } = fault.at as OpFact;
  const isInBody = "op" in fault.at && nameSpan !== undefined && !encloses(span, nameSpan) && !finding.twin;
  return isInBody
    ? [finding.code, finding.severity, spanKey(nameSpan), fault.message.replace(MACRO_PATH, "")].join("\n")
    : graded;
}
