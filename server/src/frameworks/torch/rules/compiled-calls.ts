import { isBuiltIn } from "../../../core/fact";
import type { Registry } from "../../../core/registry";
import { gatherOp, shapeOf, type TorchOp } from "../model/op";
import type { Packet } from "../model/packet";
import { calledOverload, compilerOf, type Compiler, type TorchUse } from "../model/uses";
import type { Schema } from "../schema";
import { isIncomplete } from "./evidence";

interface CompiledCall {
  readonly use: TorchUse;
  readonly compiler: Compiler;
  readonly op: TorchOp;
  readonly schema: Schema;
}

/** The calls that `torch.compile` is sure to trace, of ops that the files define and whose kernels were all read. */
export function* compiledCalls(packet: Packet, registry: Registry): Iterable<CompiledCall> {
  for (const use of packet.uses) {
    const compiler = use.isCaught ? undefined : compilerOf(use, registry);
    const name = compiler && calledOverload(use, packet.overloads);
    if (!compiler || name === undefined) continue;
    const op = gatherOp(name, registry);
    const [definition, second] = op.definitions;
    const schema = definition && !second && !isBuiltIn(definition) ? shapeOf(definition) : undefined;
    if (schema && !isIncomplete("kernel", op, use, registry)) yield { use, compiler, op, schema };
  }
}
