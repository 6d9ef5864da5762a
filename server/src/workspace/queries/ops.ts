import { unique, uniqueBy } from "../../core/collections";
import { UserError } from "../../core/errors";
import { unread, type OpFact, type OpTopic } from "../../core/fact";
import type { Framework } from "../../core/framework";
import { nearest } from "../../core/text/nearest";
import { compareText } from "../../core/span";
import { didYouMean } from "../../core/text/wording";
import type { Workspace } from "../workspace";

export interface OpIdentity {
  /** The framework that owns the op. Others of its family may register for it too. */
  readonly family: Framework;
  readonly name: string;
}

export interface OpRegistration {
  readonly topic: OpTopic;
  readonly fact: OpFact;
}

export function families(workspace: Workspace): Framework[] {
  return workspace.frameworks.filter((framework) => framework.id === framework.family);
}

export function membersOf(workspace: Workspace, family: Framework): Framework[] {
  return workspace.frameworks.filter((framework) => framework.family === family.id);
}

/** Those that could not be read count too. */
export function hasRegistrations({ frameworks, registry }: Workspace): boolean {
  const topics = [...frameworks.flatMap((framework) => framework.topics), unread];
  return topics.some((topic) => registry.keys(topic).length > 0);
}

/** The ops that the files define or register for, sorted by name within each family. */
export function listOps(workspace: Workspace, among = families(workspace)): OpIdentity[] {
  return among.flatMap((family) => {
    const names = membersOf(workspace, family)
      .flatMap((member) => member.topics.filter((topic) => topic.role !== "reference"))
      .flatMap((topic) => workspace.registry.keys(topic).flatMap((key) => namesOfKey(workspace, topic, key)));
    return unique(names)
      .sort(compareText)
      .map((name) => ({ family, name }));
  });
}

/** The ops that the facts under one key are about. */
export function opsOfKey(workspace: Workspace, topic: OpTopic, key: string): OpIdentity[] {
  const family = workspace.frameworks.find((framework) => framework.id === topic.family);
  return family ? namesOfKey(workspace, topic, key).map((name) => ({ family, name })) : [];
}

/** The ops that a typed name means, built-in ones included. */
export function lookUpOps(workspace: Workspace, name: string, among = families(workspace)): OpIdentity[] {
  return among.flatMap((family) => {
    const names = unique(
      membersOf(workspace, family).flatMap((member) => member.lookUp?.(name, workspace.registry) ?? []),
    );
    if (names.length > 0) return names.map((found) => ({ family, name: found }));
    return registrationsOf(workspace, { family, name }).some(({ topic }) => topic.role !== "reference")
      ? [{ family, name }]
      : [];
  });
}

export function requireOps(workspace: Workspace, name: string): OpIdentity[] {
  const ops = lookUpOps(workspace, name);
  if (ops.length > 0) return ops;
  const known = listOps(workspace);
  const meant =
    known.find((op) => splitName(op).base === name)?.name ??
    opBehindFunction(workspace, name) ??
    nearest(
      name,
      known.map((op) => op.name),
    );
  throw new UserError(`No op named ${name} is in the files or the catalog.${didYouMean(meant)}`);
}

/** A guess at the op that a Python function calls: `aten::matmul` for `torch.matmul`, `aten::fft_rfft` for `torch.fft.rfft`. */
function opBehindFunction(workspace: Workspace, dotted: string): string | undefined {
  if (!/^\w+(\.\w+)+$/.test(dotted)) return undefined;
  const parts = dotted.split(".");
  const [op] = [2, 1].flatMap((count) => lookUpOps(workspace, parts.slice(-count).join("_")));
  if (!op) return undefined;
  const { namespace, base } = splitName(op);
  return namespace ? `${namespace}::${base}` : op.name;
}

/** Everything in the files about an op, branches that are off included. */
export function registrationsOf(workspace: Workspace, op: OpIdentity): OpRegistration[] {
  const { registry } = workspace;
  return membersOf(workspace, op.family).flatMap((member) => {
    const keys = member.keysOf?.(op.name, registry) ?? [op.name];
    return member.topics.flatMap((topic) =>
      keys.flatMap((key) => registry.getAnywhere(topic, key).map((fact) => ({ topic, fact }))),
    );
  });
}

/** Its definition, or else its first registration. */
export function homeOf(registrations: readonly OpRegistration[]): OpFact | undefined {
  return (registrations.find(({ topic }) => topic.role === "definition") ?? registrations[0])?.fact;
}

/** `CPU · CUDA · autograd`. */
export function summaryOf(workspace: Workspace, op: OpIdentity): string {
  const words = membersOf(workspace, op.family).flatMap(
    (member) => member.summarize?.(op.name, workspace.registry) ?? [],
  );
  return unique(words).join(" · ");
}

export function splitName(op: OpIdentity): { readonly namespace: string; readonly base: string } {
  return op.family.naming?.split(op.name) ?? { namespace: "", base: op.name };
}

export function uniqueOps(ops: readonly OpIdentity[]): OpIdentity[] {
  return uniqueBy(ops, (op) => `${op.family.id} ${op.name}`);
}

/** A framework with keys of its own may mean several ops by one, as an ONNX symbolic serves every overload. */
function namesOfKey(workspace: Workspace, topic: OpTopic, key: string): readonly string[] {
  const owner = workspace.frameworks.find((framework) => framework.topics.includes(topic));
  if (!owner?.keysOf) return [key];
  const family = workspace.frameworks.find((framework) => framework.id === topic.family);
  const names = family?.lookUp?.(key, workspace.registry) ?? [];
  const concerned = names.filter((name) => owner.keysOf?.(name, workspace.registry).includes(key));
  return concerned.length > 0 ? concerned : [key];
}
