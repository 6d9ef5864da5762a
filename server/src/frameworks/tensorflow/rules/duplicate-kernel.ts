import { unique, uniqueBy } from "../../../core/collections";
import { goingTo, type Fix } from "../../../core/edit";
import { isBuiltIn } from "../../../core/fact";
import type { Fault } from "../../../core/finding";
import type { Registry } from "../../../core/registry";
import { encloses, sameSpan, spanKey } from "../../../core/span";
import { showValues } from "../constraints";
import { isClash, liveOverlaps } from "../defects";
import { DEFAULT_DEVICE } from "../device";
import type { Op } from "../op";
import { sharedConstraints, subsumes, type Overlap } from "../overlap";
import { spellValues } from "../spell";
import { changing, editing, isAt, removingUse, replacement, type Target } from "./kernel-fixes";
import { byUse, macroPath, someOf, typesWithOrigin, type NonEmpty } from "./wording";

/** Registering checks nothing: the first node that matches both kernels fails. */
export function* duplicateKernel(op: Op, registry: Registry): Iterable<Fault> {
  for (const clashes of byUse(liveOverlaps(op).filter(isClash), ({ later }) => later)) {
    const { earlier, later } = clashes.find((clash) => clash.earlier.scope.role !== "test") ?? clashes[0];
    const devices = someOf(unique(clashes.map((clash) => clash.later.device)));
    const types = typesWithOrigin(
      clashes.map((clash) => ({ kernel: clash.later, constraints: sharedConstraints(clash) })),
    );
    const paths = unique(clashes.map((clash) => macroPath(clash.earlier)).filter(Boolean));
    const others = uniqueBy(
      clashes.map((clash) => clash.earlier),
      ({ span }) => spanKey(span),
    );
    const sentences = [
      `${op.name} has two ${devices} kernels for ${types}.`,
      isBuiltIn(earlier) ? "The other is TensorFlow's own." : paths.length > 0 && `The other is from ${someOf(paths)}.`,
      earlier.priority !== later.priority && `Priority does not count on ${DEFAULT_DEVICE}.`,
      'Such a call throws "Multiple OpKernel registrations match".',
    ];
    yield {
      code: "tf/duplicate-kernel",
      severity: "error",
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
}

function edits(clashes: NonEmpty<Overlap>, registry: Registry): Fix[] {
  const [{ earlier, later }] = clashes;
  const target: Target = { kernels: clashes.map((clash) => clash.later), defect: "clash", registry };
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
  ];
  if (isBuiltIn(earlier)) return [...raisingPriority(clashes, target), ...removals];
  return removals.length > 0 ? removals : raisingPriority(clashes, target);
}

function removingTypes(clashes: NonEmpty<Overlap>, target: Target): Fix[] {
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

function raisingPriority(clashes: NonEmpty<Overlap>, target: Target): Fix[] {
  const [{ later }] = clashes;
  const priority = later.priority + 1;
  const edit =
    replacement(later.prioritySpan, String(priority)) ?? replacement(later.chainEnd, `.Priority(${priority})`);
  return editing(`Override the other with .Priority(${priority})`, edit, target, (kernel) =>
    isAt(kernel.prioritySpan ?? kernel.chainEnd, edit?.span) ? { ...kernel, priority } : kernel,
  );
}
