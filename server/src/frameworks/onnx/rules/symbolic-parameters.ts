import type { Registry } from "../../../core/registry";
import { rule } from "../../../core/rule";
import { counted } from "../../../core/text/wording";
import { joinOpName } from "../../torch/model/op-name";
import { gatherPacket } from "../../torch/model/packet";
import { isIncomplete } from "../../torch/rules/evidence";
import { parsePrinted } from "../../torch/schema";
import type { SymbolicGroup } from "../dispatch/table";
import { takes, type Arity, type MisfitSymbolic } from "../model/exports";
import { schemasServedBy } from "../model/ops";
import { arityMismatch } from "./arity-mismatch";

const { code, severity, summary } = arityMismatch;

/** The exporter passes `g`, and then every argument of the node by position, defaults included. */
export const symbolicParameters = rule({
  code,
  severity,
  summary,
  *check(group: SymbolicGroup, registry: Registry) {
    // The exporter's own passes change the arguments of some of PyTorch's ops, for the sake of its own symbolics.
    const written = group.symbolics.filter(({ arity, isOwnSource }) => arity && !isOwnSource);
    const served = written.length > 0 ? schemasServedBy(group.name, registry) : undefined;
    const [first] = served ?? [];
    if (!served || !first) return;
    const packet = gatherPacket(group.name, registry);
    const schemas = [...served, ...packet.others.flatMap(({ schema }) => parsePrinted(schema) ?? [])];
    for (const symbolic of written) {
      const { arity, descriptors } = symbolic;
      if (!arity || schemas.some((schema) => schema.variadic || takes(arity, schema.arguments.length))) continue;
      const isReported = descriptors && served.every((schema) => descriptors.count < schema.arguments.length);
      if (isReported || packet.mayHaveMore || isIncomplete("definition", packet, symbolic, registry)) continue;
      yield {
        op: group.name,
        at: symbolic,
        span: arity.nameSpan.file === symbolic.span.file ? arity.nameSpan : undefined,
        message: `${joinOpName(first)} has ${counted(first.arguments.length, "argument")}, but ${symbolic.function} takes ${taken(arity)} after g. The export raises a TypeError.`,
      };
    }
  },
});

export const functionSymbolic = rule({
  code,
  severity,
  summary,
  *check(misfit: MisfitSymbolic) {
    yield {
      at: misfit,
      message: `${misfit.className}.apply is given ${counted(misfit.given, "argument")}, but its symbolic takes ${taken(misfit.arity)} after g. The export raises a TypeError.`,
      related: [{ span: misfit.givenAt, message: "The arguments." }],
    };
  },
});

function taken({ least, most }: Arity): string {
  return most === undefined ? `at least ${least}` : least === most ? `${least}` : `${least} to ${most}`;
}
