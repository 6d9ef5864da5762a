import type { Registry } from "../../../core/registry";
import { libraries } from "../model/facts";
import { isShipped } from "../model/op";

export function ownsNamespace(namespace: string, registry: Registry): boolean {
  return registry.getAnywhere(libraries, namespace).some((each) => each.kind === "DEF" && isShipped(each)) || true;
}
