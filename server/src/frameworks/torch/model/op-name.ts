/** The parts of `namespace::name.overload`. An absent part is empty. */
export interface OpName {
  readonly namespace: string;
  readonly name: string;
  readonly overload: string;
}

export function splitOpName(op: string): OpName {
  const colons = op.indexOf("::");
  const start = colons < 0 ? 0 : colons + 2;
  const dot = op.indexOf(".", start);
  return {
    namespace: op.slice(0, Math.max(colons, 0)),
    name: dot < 0 ? op.slice(start) : op.slice(start, dot),
    overload: dot < 0 ? "" : op.slice(dot + 1),
  };
}

export function joinOpName({ namespace, name, overload }: OpName): string {
  return `${namespace && `${namespace}::`}${name}${overload && `.${overload}`}`;
}

/** `demo::scale` for `demo::scale.out`. */
export function withoutOverload(op: string): string {
  return joinOpName({ ...splitOpName(op), overload: "" });
}

/** `demo` for `demo::scale.out`. */
export function namespaceOf(op: string): string {
  return splitOpName(op).namespace;
}

/** `scale.out` for `demo::scale.out`. */
export function withoutNamespace(op: string): string {
  return joinOpName({ ...splitOpName(op), namespace: "" });
}
