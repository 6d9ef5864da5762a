import { computed } from "../../../core/text/source-string";
import type { Span } from "../../../core/span";
import { containerMethod } from "../values/containers";
import { parseImports, boundName, topPackage, type Import } from "../parse/imports";
import type { Statement } from "../parse/outline";
import type { Bindings, Scope } from "./scope";
import { stringMethod, stringOf } from "../values/strings";
import { booleanOf, unknownFrom, UNKNOWN, type Reference, type Value } from "../values/values";

/** `span` is where the attribute's name is written. */
export function attributeOf(object: Value, name: string, scope: Scope, span?: Span): Value {
  switch (object.kind) {
    case "reference":
      return member(object, name, scope, span);
    case "native":
      return object.attribute?.(name) ?? UNKNOWN;
    case "string":
      return stringMethod(object.text, name);
    case "sequence":
    case "dictionary":
      return containerMethod(object, name, () => surelyRuns(scope));
    case "function":
      return name === "__name__" ? stringOf(computed(object.name, object.span)) : UNKNOWN;
    default:
      return unknownFrom([object]);
  }
}

/** Whether no run-time choice within its function or module stands around the current statement. */
export function surelyRuns(scope: Scope): boolean {
  if (scope.exits.size > 0 || (scope.cursor && !scope.hasRun(scope.cursor, undefined))) return false;
  const { parent, from } = scope.options;
  return !parent || parent !== from?.scope || scope.options.call !== undefined || surelyRuns(parent);
}

function member(module: Reference, attribute: string, scope: Scope, span?: Span): Value {
  const { api, project } = scope.evaluation;
  const name = `${module.name}.${attribute}`;
  if (name === "typing.TYPE_CHECKING") return booleanOf(false);
  const kind = api.versions.get(name);
  const version = kind && project.files.versionOf(topPackage(name));
  if (version !== undefined)
    return {
      ...stringOf(computed(version, span ?? scope.module.span({ start: 0, end: 0 }))),
      isVersion: kind === "version",
    };
  const path = module.path === undefined ? undefined : `${module.path}/${attribute}`;
  const file = module.path === undefined || api.knows(name) ? undefined : project.finder.fileAt(module.path);
  const inner = file === undefined ? undefined : scope.evaluation.scopeOf(file);
  const value = inner?.binds(attribute) ? inner.lookUp(attribute) : undefined;
  // A package that is still importing its own submodule has no value for it yet.
  if (value && (value.kind !== "unknown" || path === undefined || project.finder.fileAt(path) === undefined))
    return value;
  return { kind: "reference", name, path, spans: span && [...(module.spans ?? []).slice(-3), span] };
}

/** Nothing is loaded until a name is asked for. */
export function importBindings(statement: Statement, scope: Scope): Bindings {
  const imports = parseImports(scope.module.slice(statement.head));
  const values = new Map<string, Value | undefined>();
  return (name) => {
    if (values.has(name)) return values.get(name);
    values.set(name, undefined);
    const each = imports.findLast((other) => boundName(other) === name) ?? imports.find((other) => other.name === "*");
    values.set(name, each && scope.evaluation.deeper(() => imported(each, name, scope)));
    return values.get(name);
  };
}

function imported(each: Import, wanted: string, scope: Scope): Value | undefined {
  const { api, project } = scope.evaluation;
  const module: Reference = { kind: "reference", ...project.finder.locate(each, scope.module.file) };
  if (each.name === "*") {
    const value = member(module, wanted, scope);
    const isMadeUp = value.kind === "reference" && value.name === `${module.name}.${wanted}` && !api.knows(value.name);
    return isMadeUp && !(module.name === "typing" && /^[A-Z]/.test(wanted)) ? undefined : value;
  }
  if (each.name !== undefined) return member(module, each.name, scope);
  if (each.alias !== undefined) return module;
  const name = topPackage(module.name);
  return {
    kind: "reference",
    name,
    path: module.path?.slice(0, module.path.length - module.name.length + name.length),
  };
}
