import { closest } from "fastest-levenshtein";
import { replacing } from "../../../core/edit";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { knowsAllKernels } from "../../tensorflow/model/op";
import { squeezed } from "../model/pairs";
import { mayHaveUnseenKernels, type OpUses } from "../model/subjects";

const GPU_CLASS = /gpu|cuda|cudnn|rocm/i;

/** The header matches class names as text, so any other spelling silently drops the kernel. */
export const unknownKernel = rule({
  code: "ops-list/unknown-kernel",
  severity: "warning",
  summary: "An ops list names a class that none of the op's kernels has.",
  *check({ op, entries }: OpUses, registry: Registry) {
    if (entries.length === 0 || !op.definition || mayHaveUnseenKernels(op, registry)) return;
    const classes = op.kernels.map(({ className }) => className);
    if (classes.includes("")) return;
    const known = new Set(classes.map(squeezed));

    for (const entry of entries) {
      if (entry.className === "" || known.has(squeezed(entry.className))) continue;
      if (GPU_CLASS.test(entry.className) && !knowsAllKernels(op, "GPU", registry)) continue;
      const meant = nearestClass(entry.className, classes);
      const version = op.catalog ? ` in TensorFlow ${op.catalog.release.version}` : "";
      const fault = `${op.name} has no kernel of the class ${entry.className}${version}. This entry keeps none.`;
      yield {
        op: op.name,
        at: entry,
        span: entry.classSpan,
        message: meant ? `${fault} The nearest is ${meant}.` : fault,
        fixes: () => replacing(meant ? `Change to ${meant}` : 'Change to ""', entry.classSpan, JSON.stringify(meant)),
      };
    }
  },
});

/** Releases spell one type as `int64`, `::tensorflow::int64` or `::int64_t`, which must count as near. */
function nearestClass(name: string, classes: readonly string[]): string {
  const plain = (className: string) => squeezed(className.replace(/\btensorflow::|::|_t\b/g, ""));
  const plainNames = classes.map(plain);
  return classes[plainNames.indexOf(closest(plain(name), plainNames))] ?? "";
}
