import { verdict, type Verdict } from "../../../core/answers/readiness";
import { aliasOf, hasTensorArgument, isDispatchedOn, isMutated, isNamed, required, type Schema } from "../schema";
import type { Subject } from "./subject";

const NO_TENSOR = verdict("not-needed", "It takes no tensor.");

export function autocastVerdict({ schema, kernelAt, lacking }: Subject): Verdict {
  const kernel = kernelAt(/^Autocast/);
  if (kernel) return verdict("ok", `It has a kernel for ${kernel.key}.`, kernel.span);
  if (!hasTensorArgument(schema)) return NO_TENSOR;
  if (kernelAt(/^CompositeImplicitAutograd$/))
    return verdict("ok", "The ops that its composite kernel calls are cast one by one.");
  return lacking(
    verdict(
      "unknown",
      "Nothing casts its tensors, so its kernel must take half precision and mixed dtypes. If it does not, add register_autocast.",
    ),
  );
}

export function vmapVerdict({ schema, kernelAt, lacking }: Subject): Verdict {
  const kernel = kernelAt(/^FuncTorchBatched/);
  if (kernel) return verdict("ok", "It has a batching rule.", kernel.span);
  if (!hasTensorArgument(schema)) return NO_TENSOR;
  const obstacle = whyNoLoop(schema);
  if (obstacle === undefined)
    return verdict("ok", "It has no batching rule, so PyTorch loops over the batch, which is slow.");
  return lacking(
    verdict(
      "fails",
      `It has no batching rule, and PyTorch cannot loop over an op that ${obstacle}. Add one with register_vmap.`,
    ),
  );
}

/** What `batchedTensorForLoopFallback` refuses. */
function whyNoLoop({ arguments: all, returns }: Schema): string | undefined {
  if (all.some(({ type }) => isDispatchedOn(type) && required(type).kind === "list")) return "takes a list of tensors";
  if (returns.length === 0) return "has no result";
  if (!returns.every(({ type }) => isNamed(type, "Tensor"))) return "returns anything but tensors";
  const [[first, ...rest], [result]] = [all, returns];
  const isInPlace =
    first &&
    result &&
    returns.length === 1 &&
    isMutated(first) &&
    isMutated(result) &&
    !rest.some(({ type }) => aliasOf(type));
  return !isInPlace && [...all, ...returns].some(({ type }) => aliasOf(type))
    ? "writes to or aliases an argument"
    : undefined;
}
