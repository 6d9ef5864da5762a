import type { Registry } from "../../../core/registry";
import { definitions, libraries } from "../model/facts";
import { overloadsOf } from "../model/known-ops";
import { isShipped } from "../model/op";
import { namespaceOf } from "../model/op-name";
import { uses, type TorchUse } from "../model/uses";

/** Namespaces of widely used packages, to which plug-ins add ops of their own. */
const SHARED =
  /^(vllm|sglang|sgl_kernel|trtllm|torchvision|torchaudio|torchao|torch_ipex|fbgemm|xformers|xla|npu|hpu|musa|mlu)$/;
/** Named after an extension module, such as `_C` or `_moe_C`. The build for another device may come from another package. */
const MODULE_LIKE = /^_\w*C(?=::|$)/;
/** A rename leaves one or two names behind. More are the ops of a library that is not among the files. */
const MOST_STRAY_NAMES = 2;

/** Whether the files are taken to hold all of a namespace's ops, so that a call of any other is wrong. */
export function ownsNamespace(namespace: string, registry: Registry): boolean {
  if (registry.getAnywhere(libraries, namespace).some((each) => each.kind === "DEF" && isShipped(each))) return true;
  if (SHARED.test(namespace)) return false;
  const isStray = (packet: string) =>
    overloadsOf(packet, registry).length === 0 &&
    registry.get(uses, packet).every((use) => isShipped(use) && use.form !== "probe" && !use.isCaught);
  let strays = 0;
  return registry
    .keysBy(uses, namespaceOf, namespace)
    .every((packet) => !isStray(packet) || ++strays <= MOST_STRAY_NAMES);
}

/** Whether the use's file also calls into an extension that is not among the files, and that may bring this namespace too. */
export function mayUseAnotherBuild({ name, span }: TorchUse, registry: Registry): boolean {
  if (!MODULE_LIKE.test(name)) return false;
  const isOutside = (namespace = "") => registry.keysBy(definitions, namespaceOf, namespace).length === 0;
  return registry
    .keys(uses, (packet) => MODULE_LIKE.test(packet))
    .filter((packet) => registry.get(uses, packet).some((use) => use.span.file === span.file))
    .some((packet) => isOutside(MODULE_LIKE.exec(packet)?.[0]));
}
