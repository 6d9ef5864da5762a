import { replacing, type Fix } from "../../../core/edit";
import { isBuiltIn } from "../../../core/fact";
import { nearest } from "../../../core/text/nearest";
import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { didYouMean } from "../../../core/text/wording";
import { codeIn } from "../../../syntax/python/parse/lines";
import type { CallArguments } from "../../../syntax/python/uses/use";
import { torchCatalog } from "../model/catalog";
import { definitions, type TorchDefinition } from "../model/facts";
import { splitOpName } from "../model/op-name";
import type { Packet } from "../model/packet";
import type { TorchUse } from "../model/uses";
import { parsePrinted, type Schema } from "../schema";
import { misfitOf, type Misfit } from "../signature/python-call";
import { isPartOfPyTorch, serves, unreadByName } from "./evidence";
import { mayUseAnotherBuild } from "./namespace-owner";

interface Candidate {
  readonly op: string;
  readonly printed: string | undefined;
  readonly schema: Schema | undefined;
  readonly definition?: TorchDefinition;
}

/** PyTorch tries a packet's overloads one after another, and raises a RuntimeError if none takes the arguments. */
export const callMismatch = rule({
  code: "torch/call-mismatch",
  severity: "error",
  summary: "A call's arguments fit no overload of the op.",
  *check(packet: Packet, registry: Registry) {
    const calls = packet.uses.filter(({ call, isCaught }) => call && !isCaught);
    if (calls.length === 0 || packet.overloads.length === 0 || isPartOfPyTorch(registry)) return;
    if (packet.uses.some(({ form }) => form === "store")) return;
    const all = candidatesOf(packet, registry);
    const mayHaveMore = packet.mayHaveMore || unreadByName("definition", packet, registry).length > 0;
    for (const use of calls) {
      const { call, name } = use;
      const op = name.replace(/\.default$/, "");
      const candidates = all.filter(
        (each) => (name === packet.name || each.op === op) && (!each.definition || serves(each.definition, use)),
      );
      // A guarded call may be meant for the schema of another release.
      const isOwn = candidates.every(({ definition }) => definition && !isBuiltIn(definition));
      if (!call || (name === packet.name && mayHaveMore) || (use.isOptional && !isOwn)) continue;
      const best = nearestMiss(call, candidates);
      if (!best) continue;
      const meant = meantKeyword(best, call);
      const overloads = new Set(candidates.map((each) => each.op)).size;
      const subject = overloads > 1 ? `No overload of ${op} takes this call. For ${best.op}, it` : `This call of ${op}`;
      // Only `aten` promises that a later release takes the calls of an earlier one.
      const mayBeOlder = !isOwn && packet.namespace !== "aten" && !registry.catalog(torchCatalog)?.release.isPinned;
      yield {
        severity: mayUseAnotherBuild(use, registry) ? ("hint" as const) : mayBeOlder ? ("warning" as const) : undefined,
        op: best.op,
        at: use,
        span: { ...use.span, end: call.end },
        message: `${subject} ${best.problem}. It raises a RuntimeError.${didYouMean(meant)}${schemaRemark(best)}`,
        related:
          best.definition && !isBuiltIn(best.definition)
            ? [{ span: best.definition.span, message: `The schema: ${best.printed}` }]
            : [],
        fixes: () => renamingKeyword(use, call, best, meant, registry),
      };
    }
  },
});

/** Every definition counts, since branches and configurations may define an op in several ways. */
function candidatesOf({ overloads, others }: Packet, registry: Registry): Candidate[] {
  const catalog = registry.catalog(torchCatalog);
  const defined = overloads
    .flatMap((op) => [...registry.getAnywhere(definitions, op), catalog?.definition(op) ?? []].flat())
    .map((definition) => ({ op: definition.op, printed: definition.schema, definition }));
  return [...defined, ...others.map(({ op, schema }) => ({ op, printed: schema }))].map((each) => ({
    ...each,
    schema: parsePrinted(each.printed),
  }));
}

/** Undefined if some candidate may take the call. Otherwise the dispatcher's overload that knows most of its keywords. */
function nearestMiss(call: CallArguments, candidates: readonly Candidate[]): (Candidate & Misfit) | undefined {
  const misses: (Candidate & Misfit)[] = [];
  for (const candidate of candidates) {
    const misfit = candidate.schema && misfitOf(call, candidate.schema);
    if (!misfit) return undefined;
    if (candidate.definition) misses.push({ ...candidate, ...misfit });
  }
  const count = call.positional.length + (call.keywords?.length ?? 0);
  const distance = ({ schema, unknownKeyword, op }: Candidate & Misfit) =>
    Math.abs((schema?.arguments.length ?? 0) - count) +
    Number(!!unknownKeyword) +
    Number(/out/.test(splitOpName(op).overload));
  return misses.sort((a, b) => distance(a) - distance(b))[0];
}

function meantKeyword({ schema, unknownKeyword }: Candidate & Misfit, call: CallArguments): string | undefined {
  const free = (schema?.arguments ?? [])
    .slice(call.positional.length)
    .map(({ name }) => name)
    .filter((name) => !call.keywords?.some(([keyword]) => keyword === name));
  return unknownKeyword && nearest(unknownKeyword, free);
}

function schemaRemark({ definition, printed }: Candidate): string {
  return definition && isBuiltIn(definition) ? ` The schema is ${printed}.` : "";
}

/** Only where the keyword is the call's one fault, and is written once in it. */
function renamingKeyword(
  { span }: TorchUse,
  call: CallArguments,
  { schema, unknownKeyword }: Candidate & Misfit,
  meant: string | undefined,
  registry: Registry,
): Fix[] {
  if (!schema || !unknownKeyword || !meant) return [];
  const keywords = call.keywords?.map(([key, value]) => [key === unknownKeyword ? meant : key, value] as const);
  const code = codeIn(registry.text(span.file) ?? "", { start: span.end, end: call.end });
  const [only, second] = code.matchAll(new RegExp(String.raw`\b${unknownKeyword}(?=\s*=[^=])`, "g"));
  if (!only || second || misfitOf({ ...call, keywords }, schema)) return [];
  const start = span.end + only.index;
  return replacing(`Change to ${meant}`, { file: span.file, start, end: start + unknownKeyword.length }, meant);
}
