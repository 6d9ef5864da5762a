import { goingTo } from "../../../core/edit";
import type { Fault } from "../../../core/finding";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { EXPLICIT, isBackendKey } from "../model/keys";
import type { TorchOp } from "../model/op";
import { isMutated } from "../schema";
import { alignedKernels } from "./cpp-kernels";
import { declaringMutation, undeclaredMutation } from "./undeclared-mutation";

/** The same finding as for Python, among the rules that see every op with a kernel. */
export const cppMutation = rule({ ...undeclaredMutation, check: unmarkedWrites });

export function* unmarkedWrites(op: TorchOp, registry: Registry): Iterable<Fault> {
  for (const { kernel, signature, definition, schema } of alignedKernels(op, ({ writes }) => writes !== undefined)) {
    // PyTorch's own schemas leave some writes unmarked on purpose, as in `native_batch_norm` and `_copy_from`.
    if (definition.origin === "catalog" || definition.origin === "native_yaml") continue;
    // The compiler traces through a composite or autograd kernel, and so sees its writes.
    const isTraced = kernel.key !== EXPLICIT && (!isBackendKey(kernel.key) || kernel.key === "Meta");
    for (const { position, span, isSure } of signature.writes ?? []) {
      const argument = schema?.arguments[position];
      if (argument && isMutated(argument)) continue;
      const isBeside = span.file === kernel.span.file;
      const lack = definition.written
        ? `the schema does not mark ${argument?.name} as mutated`
        : "a schema that is inferred marks nothing as mutated";
      yield {
        op: op.name,
        at: kernel,
        severity: isSure && !(isTraced && definition.written) ? undefined : "hint",
        span: isBeside ? span : undefined,
        message:
          `The ${kernel.key} kernel of ${op.name} ${isSure ? "writes" : "takes a mutable pointer"} to ${signature.parameters[position]?.name}, ` +
          `but ${lack}. ${isTraced ? "Only what traces through the kernel sees" : "Under torch.compile, PyTorch may lose"} such a write.`,
        related: [
          ...(isBeside ? [] : [{ span, message: "The write." }]),
          { span: definition.span, message: "The schema." },
        ],
        // A result may be the argument itself, which a mutating op must not return.
        fixes: () => [
          ...(argument && isSure && schema.returns.length === 0
            ? declaringMutation(op, definition, schema, argument, registry)
            : []),
          ...goingTo("Show the schema", definition),
        ],
      };
    }
  }
}
