import { unique, uniqueBy } from "../../../core/collections";
import type { Edit } from "../../../core/edit";
import { UserError } from "../../../core/errors";
import type { Framework } from "../../../core/framework";
import { spanKey, type Span } from "../../../core/span";
import type { Workspace } from "../../workspace";
import { usesOf } from "../navigation";
import { lookUpOps, membersOf, opsOfKey, splitName, type OpIdentity, type OpRegistration } from "../ops";
import { registrationsIn, type CursorTarget } from "../targets";

/** Says where a span is, for a refusal. */
type DescribePlace = (span: Span) => string;

export interface Renaming {
  readonly op: OpIdentity;
  /** The name without namespace or overload. */
  readonly base: string;
  /** Where the rename was asked for. */
  readonly span: Span;
  /** Of all its overloads. */
  readonly registrations: readonly OpRegistration[];
}

/** Throws `UserError` unless every registration of the op can be renamed: half a rename breaks the op. */
export function renamingOf(workspace: Workspace, target: CursorTarget, where: DescribePlace): Renaming {
  const [op] = target.ops;
  if (!op || !target.nameSpan) {
    throw new UserError(`Cannot rename ${op?.name ?? "this op"} here: a macro or an expression builds its name.`);
  }
  const { namespace, base } = splitName(op);
  const refusal = (reason: string) => new UserError(`Cannot rename ${op.name}: ${reason}.`);
  const registrations = registrationsNamed(workspace, op.family, namespace, base);
  if (!registrations.some(({ topic }) => topic.role === "definition")) throw refusal("these files do not define it");

  const textAt = (span: Span) => workspace.registry.text(span.file)?.slice(span.start, span.end) ?? "";
  const names = uniqueBy(registrations, ({ fact }) => spanKey(fact.nameSpan ?? fact.span)).map(({ fact }) => {
    if (fact.nameSpan && textAt(fact.nameSpan) === base) return fact.nameSpan;
    throw refusal(`a macro or an expression builds its name at ${where(fact.span)}`);
  });
  const [keys, own] = [new Set(names.map(spanKey)), new Set(registrations.map(({ fact }) => fact.op))];
  const sharer = unique(names.map((name) => name.file))
    .flatMap((file) => registrationsIn(workspace, file))
    .find(({ fact }) => fact.nameSpan && keys.has(spanKey(fact.nameSpan)) && !own.has(fact.op));
  if (sharer) throw refusal(`the same text names ${sharer.fact.op} at ${where(sharer.fact.span)}`);
  const missed = workspace.unread().find(({ span }) => textAt(span).split(/\W+/).includes(base));
  if (missed) throw refusal(`a registration that could not be read mentions it at ${where(missed.span)}`);
  return { op, base, span: target.nameSpan, registrations };
}

export function renameEdits(
  workspace: Workspace,
  { op, base, registrations }: Renaming,
  typed: string,
  where: DescribePlace,
): Edit[] {
  const name = typed.trim();
  if (name === base) return [];
  const { naming } = op.family;
  const refused = naming?.refuse(name);
  if (refused !== undefined) throw new UserError(refused);
  // TensorFlow's base is the whole name, so there a rename may change the namespace too.
  const prefix = base === op.name ? "" : op.name.slice(0, op.name.indexOf(base, splitName(op).namespace.length));
  const qualified = prefix + name;
  const { namespace } = splitName({ ...op, name: qualified });
  const isBuiltIn = (other: OpIdentity) =>
    splitName(other).base === name && naming?.isBuiltIn(other.name, workspace.registry);
  // A name that only kernels use is free: renaming the op to it is how one mends them.
  const taken =
    registrationsNamed(workspace, op.family, namespace, name).some(({ topic }) => topic.role === "definition") ||
    lookUpOps(workspace, qualified, [op.family]).some(isBuiltIn);
  if (taken) throw new UserError(`Cannot rename ${op.name}: ${qualified} already exists.`);

  const ops = uniqueBy(registrations, ({ fact }) => fact.op).flatMap(({ topic, fact }) =>
    opsOfKey(workspace, topic, fact.op),
  );
  const calls = usesOf(workspace, ops).flatMap(({ span: whole, nameSpan: span, isComputed }) => {
    if (isComputed) throw new UserError(`Cannot rename ${op.name}: an expression builds its name at ${where(whole)}.`);
    if (!span) return [];
    const written = workspace.registry.text(span.file)?.slice(span.start, span.end);
    if (written === base) return { span, text: name };
    if (naming?.calledAs && written === naming.calledAs(base)) return { span, text: naming.calledAs(name) };
    throw new UserError(`Cannot rename ${op.name}: the call at ${where(span)} spells it another way.`);
  });
  const names = registrations.flatMap(({ fact }) => (fact.nameSpan ? [{ span: fact.nameSpan, text: name }] : []));
  return uniqueBy([...names, ...calls], ({ span }) => spanKey(span));
}

function registrationsNamed(
  workspace: Workspace,
  family: Framework,
  namespace: string,
  base: string,
): OpRegistration[] {
  const matches = (name: string) => {
    const parts = splitName({ family, name });
    return parts.namespace === namespace && parts.base === base;
  };
  return membersOf(workspace, family)
    .flatMap((member) => member.topics)
    .flatMap((topic) =>
      workspace.registry
        .keys(topic)
        .filter(matches)
        .flatMap((key) => workspace.registry.getAnywhere(topic, key).map((fact) => ({ topic, fact }))),
    );
}
