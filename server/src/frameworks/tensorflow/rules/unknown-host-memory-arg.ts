import { unique, uniqueBy } from "../../../core/collections";
import { deletion, type Fix } from "../../../core/edit";
import { nearest } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { spanKey } from "../../../core/span";
import { checkable, unknownHostMemory } from "../dispatch/defects";
import type { ArgumentName } from "../model/facts";
import type { TensorFlowOp } from "../model/op";
import { argsOf } from "../model/op-def";
import { changing, editing, isAt, replacement, type FixTarget } from "./kernel-fixes";
import { byUse, someOf } from "./wording";

export const unknownHostMemoryArg = rule({
  code: "tf/unknown-host-memory-arg",
  severity: "error",
  summary: "HostMemory names no input or output of the op.",
  *check(op: TensorFlowOp, registry: Registry) {
    const faults = checkable(op).flatMap(({ kernel, opDef }) =>
      unknownHostMemory(kernel, opDef).map((argument) => ({ kernel, opDef, argument })),
    );
    for (const group of byUse(faults, ({ kernel }) => kernel)) {
      const [{ kernel, opDef }] = group;
      const names = argsOf(opDef).map(({ name }) => name);
      const free = names.filter((name) => !kernel.hostMemory.some((pinned) => pinned.name === name));
      const unknown = unique(group.map((each) => `"${each.argument.name}"`));
      yield {
        op: op.name,
        at: kernel,
        message:
          `HostMemory names ${someOf(unknown)}, but ${op.name} has ${names.length > 0 ? `only ${someOf(names)}` : "no inputs or outputs"}. ` +
          `Creating this ${kernel.device} kernel fails.`,
        fixes: () => {
          const target: FixTarget = {
            kernels: group.map((each) => each.kernel),
            defect: "unknown-host-memory",
            registry,
          };
          const written = uniqueBy(group, ({ argument }) => argument.nameSpan && spanKey(argument.nameSpan));
          const faulty = written.map(({ argument }) => argument);
          return [
            ...renamings(faulty, free).flatMap((names) => renaming(faulty, names, target)),
            ...dropping(faulty, target),
          ];
        },
      };
    }
  },
});

/** The choices of new names for the arguments, in their order. Several arguments get only the likeliest. */
function renamings(faulty: readonly ArgumentName[], free: readonly string[]): string[][] {
  const choices = faulty.map(({ name }) => {
    const related = [
      nearest(name, free) ?? [],
      free.filter((other) => other.includes(name) || name.includes(other)),
    ].flat();
    return related.length > 0 ? unique(related) : free;
  });
  if (choices.length === 1) return choices.flat().map((name) => [name]);
  const taken: string[] = [];
  for (const names of choices) taken.push(...names.filter((name) => !taken.includes(name)).slice(0, 1));
  return taken.length === faulty.length ? [taken] : [];
}

function renaming(faulty: readonly ArgumentName[], names: readonly string[], target: FixTarget): Fix[] {
  const edits = faulty.flatMap(({ nameSpan }, at) => replacement(nameSpan, names[at] ?? "") ?? []);
  return editing(`Change to ${someOf(names)}`, edits, target, (kernel) =>
    edits.reduce(
      (changed, { span, text }) => changing("hostMemory", (each) => isAt(each.nameSpan, span), { name: text })(changed),
      kernel,
    ),
  );
}

function dropping(faulty: readonly ArgumentName[], target: FixTarget): Fix[] {
  const spans = uniqueBy(
    faulty.flatMap(({ callSpan }) => callSpan ?? []),
    spanKey,
  );
  const drop = changing("hostMemory", (each) => spans.some((span) => isAt(each.callSpan, span)), "drop");
  const title = spans.length > 1 ? "Remove these HostMemory calls" : "Remove this HostMemory call";
  return editing(
    title,
    spans.map((span) => deletion(span, target.registry)),
    target,
    drop,
  );
}
