import { unique } from "../../../core/collections";
import type { Fix } from "../../../core/edit";
import type { Fault } from "../../../core/finding";
import { nearest } from "../../../core/nearest";
import type { Registry } from "../../../core/registry";
import { checkable, unknownHostMemory } from "../defects";
import type { Argument } from "../facts";
import type { Op } from "../op";
import { argsOf } from "../op-def";
import { callRemoval, changing, editing, isAt, replacement, type Target } from "./kernel-fixes";
import { byUse, someOf } from "./wording";

export function* unknownHostMemoryArg(op: Op, registry: Registry): Iterable<Fault> {
  const faults = checkable(op).flatMap(({ kernel, opDef }) =>
    unknownHostMemory(kernel, opDef).map((argument) => ({ kernel, opDef, argument })),
  );
  for (const group of byUse(faults, ({ kernel }) => kernel)) {
    const [{ kernel, opDef, argument }] = group;
    const names = argsOf(opDef).map(({ name }) => name);
    const free = names.filter((name) => !kernel.hostMemory.some((pinned) => pinned.name === name));
    const unknown = unique(group.map((each) => `"${each.argument.name}"`));
    yield {
      code: "tf/unknown-host-memory-arg",
      severity: "error",
      op: op.name,
      at: kernel,
      message:
        `HostMemory names ${someOf(unknown)}, but ${op.name} has ${names.length > 0 ? `only ${someOf(names)}` : "no inputs or outputs"}. ` +
        `Creating this ${kernel.device} kernel fails.`,
      fixes: () =>
        fixes(argument, free, { kernels: group.map((each) => each.kernel), defect: "unknown-host-memory", registry }),
    };
  }
}

function fixes({ name, nameSpan, callSpan }: Argument, free: readonly string[], target: Target): Fix[] {
  const related = unique(
    [nearest(name, free) ?? [], free.filter((other) => other.includes(name) || name.includes(other))].flat(),
  );
  const renames = (related.length > 0 ? related : free).flatMap((other) => {
    const change = changing("hostMemory", (each) => isAt(each.nameSpan, nameSpan), { name: other });
    return editing(`Change to ${other}`, replacement(nameSpan, other), target, change);
  });
  const drop = changing("hostMemory", (each) => isAt(each.callSpan, callSpan), "drop");
  return [...renames, ...editing("Remove this HostMemory call", callRemoval(callSpan, target.registry), target, drop)];
}
