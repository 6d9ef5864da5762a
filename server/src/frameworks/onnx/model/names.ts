import { withoutOverload } from "../../torch/model/op-name";

/** Why `register_custom_op_symbolic` and its inverse refuse a name, if they do. They are stricter than the decorators. */
export function publicRefusal(name: string): string | undefined {
  const [domain = "", op = "", ...more] = withDefaultDomain(name).split("::");
  const lacksDomain = registryRefusal(name);
  if (lacksDomain) return lacksDomain;
  if (domain === "onnx") return "the onnx domain cannot be changed";
  if (op === "*") return "there are no wildcards";
  if (op.includes(".")) return "one symbolic serves all overloads, so its name has no dot";
  if (domain.includes(".")) return "a domain is a PyTorch namespace, and has no dot";
  if (more.length === 0 && /^[\w-]+$/.test(domain) && /^[A-Za-z_-][\w-]*$/.test(op)) return undefined;
  return "it must be domain::name in letters, digits, _ and -, and the name must not start with a digit";
}

export function registryRefusal(name: string): string | undefined {
  return name.includes("::") ? undefined : "it has no domain";
}

/** Only the public functions read `::relu` as `aten::relu`. */
export function withDefaultDomain(name: string): string {
  return name.startsWith("::") ? `aten${name}` : name;
}

/** The name that the exporter looks up for an op: no overload, and one trailing `_` dropped, even from `__and__`. */
export function symbolicNameOf(op: string): string {
  return withoutOverload(op).replace(/_$/, "");
}
