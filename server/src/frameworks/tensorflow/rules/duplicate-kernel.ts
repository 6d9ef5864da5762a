import { unique, uniqueBy } from "../../../core/collections";
import { goingTo, indentationAt, replacing, type Fix } from "../../../core/edit";
import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { encloses, sameSpan, spanKey } from "../../../core/span";
import { showValues } from "../model/constraints";
import { isClash, liveOverlaps } from "../dispatch/defects";
import { DEFAULT_DEVICE } from "../model/device";
import { specName } from "../model/dtypes";
import type { TensorFlowKernel } from "../model/facts";
import { doubtOverBuiltIn, type TensorFlowOp } from "../model/op";
import { sharedConstraints, subsumes, type Overlap } from "../dispatch/overlap";
import { spellValues } from "../model/spell";
import { changing, editing, isAt, madeWith, removingUse, replacement, type FixTarget } from "./kernel-fixes";
import { byUse, macroPath, originsOf, someOf, typesOf, type NonEmpty } from "./wording";

/** Registering checks nothing: the first node that matches both kernels fails. */
export const duplicateKernel = rule({
  code: "tf/duplicate-kernel",
  severity: "error",
  summary: "Two kernels match one call equally well, so that call throws.",
  *check(op: TensorFlowOp, registry: Registry) {
    for (const clashes of byUse(liveOverlaps(op).filter(isClash), ({ later }) => later)) {
      const { earlier, later } = clashes.find((clash) => clash.earlier.scope.role !== "test") ?? clashes[0];
      const doubt = clashes.every((clash) => isBuiltIn(clash.earlier)) && doubtOverBuiltIn(registry);
      const devices = someOf(unique(clashes.map((clash) => clash.later.device)));
      const shared = clashes.map((clash) => ({ kernel: clash.later, constraints: sharedConstraints(clash) }));
      const paths = unique(clashes.map((clash) => macroPath(clash.earlier)).filter(Boolean));
      const others = uniqueBy(
        clashes.map((clash) => clash.earlier),
        ({ span }) => spanKey(span),
      );
      const sentences = [
        `${op.name} has two ${devices} kernels for ${typesOf(shared)}.${originsOf(shared)}`,
        isBuiltIn(earlier)
          ? "The other is TensorFlow's own."
          : paths.length > 0 && `The other is from ${someOf(paths)}.`,
        earlier.priority !== later.priority && `Priority does not count on ${DEFAULT_DEVICE}.`,
        'Such a call throws "Multiple OpKernel registrations match".',
        doubt,
      ];
      yield {
        severity: doubt ? "hint" : undefined,
        op: op.name,
        at: later,
        message: sentences.filter(Boolean).join(" "),
        rival: { fact: earlier, message: "The other kernel." },
        related: others
          .filter((other) => !isBuiltIn(other) && !sameSpan(other.span, earlier.span))
          .map(({ span }) => ({ span, message: "Another kernel for the same call." })),
        fixes: () => [...edits(clashes, registry), ...goingTo("Go to the other kernel", earlier)],
      };
    }
  },
});

function edits(clashes: NonEmpty<Overlap>, registry: Registry): Fix[] {
  const [{ earlier, later }] = clashes;
  const target: FixTarget = { kernels: clashes.map((clash) => clash.later), defect: "clash", registry };
  if (clashes.some((clash) => sameSpan(clash.earlier.span, later.span))) return shortening(clashes, registry);
  // A kernel that takes more than its rival does is no mere repeat.
  const repeatsLater = clashes.every((clash) => subsumes(clash.earlier, clash.later));
  const repeatsEarlier = clashes.every(
    (clash) => sameSpan(clash.earlier.span, earlier.span) && subsumes(clash.later, clash.earlier),
  );
  const removals = [
    ...(repeatsLater ? removingUse("Remove the later registration", later, "clash", registry) : []),
    ...(repeatsEarlier ? removingUse("Remove the earlier registration", earlier, "clash", registry) : []),
    ...removingTypes(clashes, target),
    ...shortening(clashes, registry),
    ...(repeatsLater ? narrowingFamily(clashes, registry) : []),
  ];
  if (isBuiltIn(earlier)) return [...raisingPriority(clashes, target), ...removals];
  return removals.length > 0 ? removals : raisingPriority(clashes, target);
}

function removingTypes(clashes: NonEmpty<Overlap>, target: FixTarget): Fix[] {
  const shared = clashes.flatMap(sharedConstraints);
  return clashes[0].later.constraints.flatMap(({ attr, kind, values, valueSpan }) => {
    const repeated = unique(shared.flatMap((each) => (each.attr === attr ? each.values : [])));
    const kept = values.filter((value) => !repeated.includes(value));
    if (kind !== "type" || kept.length === 0) return [];
    const title = `Remove ${someOf(showValues({ kind, values: repeated }))} from the list`;
    const change = changing("constraints", (each) => isAt(each.valueSpan, valueSpan), { values: kept });
    return editing(title, replacement(valueSpan, spellValues(kept)), target, change);
  });
}

/** `REGISTER3(…, a, b, c)` has the number of its types in its name. */
function shortening(clashes: NonEmpty<Overlap>, registry: Registry): Fix[] {
  const [{ later }] = clashes;
  const { file, start, end } = later.span;
  const use = registry.text(file)?.slice(start, end) ?? "";
  const count = Number(/^REGISTER(\d)\b/.exec(use)?.[1]);
  const repeats = unique(clashes.map((clash) => clash.later)).flatMap(({ constraints }) => constraints);
  const types = uniqueBy(
    repeats.flatMap(({ valueSpan }) => valueSpan ?? []),
    spanKey,
  );
  const isPlain =
    count === later.statement?.registrations &&
    repeats.every(({ valueSpan }) => valueSpan && encloses(later.span, valueSpan));
  if (!isPlain || types.length >= count) return [];
  const left = count - types.length;
  const name = {
    span: { file, start, end: start + `REGISTER${count}`.length },
    text: `REGISTER${left > 1 ? left : ""}`,
  };
  const cuts = types.map((span) => ({
    span: { ...span, start: start + use.lastIndexOf(",", span.start - start) },
    text: "",
  }));
  return [{ title: `Remove the repeated ${someOf(unique(repeats.flatMap(showValues)))}`, edits: [name, ...cuts] }];
}

/** `TF_CALL_FAMILY(M)` becomes one `TF_CALL_type(M)` for each of its types that is no repeat. */
function narrowingFamily(clashes: NonEmpty<Overlap>, registry: Registry): Fix[] {
  const [{ later }] = clashes;
  const text = registry.text(later.span.file) ?? "";
  const argument = /^TF_CALL_[A-Z\d_]+\s*(\(\s*\w+\s*\))$/.exec(text.slice(later.span.start, later.span.end))?.[1];
  const made = madeWith(later, registry);
  if (!argument || made.length !== later.statement?.registrations) return [];
  const repeats = new Set(clashes.map((clash) => clash.later));
  const [dropped, kept] = [true, false].map((isRepeat) =>
    unique(made.filter((kernel) => repeats.has(kernel) === isRepeat).map(familyMemberOf)),
  );
  if (!dropped || !kept?.length || [...dropped, ...kept].includes("") || kept.some((type) => dropped.includes(type)))
    return [];
  const calls = kept.map((type) => `TF_CALL_${type}${argument}`).join(`;\n${indentationAt(text, later.span.start)}`);
  return replacing(`Leave ${someOf(dropped)} out of the family`, later.span, calls);
}

/** The family's type is the one that the user's macro does not spell itself. Empty where that is unclear. */
function familyMemberOf({ constraints }: TensorFlowKernel): string {
  const given = constraints.filter(({ isTemplate, valueSpan }) => isTemplate && !valueSpan);
  const [type, other] = unique(given.flatMap(({ values }) => values));
  return type === undefined || other !== undefined ? "" : specName(String(type));
}

function raisingPriority(clashes: NonEmpty<Overlap>, target: FixTarget): Fix[] {
  const [{ later }] = clashes;
  const priority = later.priority + 1;
  const edit =
    replacement(later.prioritySpan, String(priority)) ?? replacement(later.chainEnd, `.Priority(${priority})`);
  return editing(`Override the other with .Priority(${priority})`, edit, target, (kernel) =>
    isAt(kernel.prioritySpan ?? kernel.chainEnd, edit?.span) ? { ...kernel, priority } : kernel,
  );
}
