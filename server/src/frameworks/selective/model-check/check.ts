import { ensure, unique } from "../../../core/collections";
import { UserError } from "../../../core/errors";
import { groupCalls, type ModelCall, type ModelCheck, type ModelTarget } from "../../../core/answers/model-check";
import type { Registry } from "../../../core/registry";
import { listed } from "../../../core/text/wording";
import { deviceOfCall } from "../../tensorflow/dispatch/call";
import { tensorflowCatalog } from "../../tensorflow/model/catalog";
import { isTensorFlowDevice } from "../../tensorflow/model/cpp-names";
import { isXlaBackend } from "../../tensorflow/model/device";
import { gatherOp, pluginDevices, type TensorFlowOp } from "../../tensorflow/model/op";
import { backendsOf } from "../../xla/model/op";
import type { NodeAttr } from "../model/graph";
import { squeezed, type Pair } from "../model/pairs";
import type { Model } from "../read/model";
import { callableSignatures, reachedNodes } from "./reach";
import { judgeNode, typesOf, type CheckedNode } from "./verdict";

/** The devices that run what XLA compiles for them. */
const COMPILED_FOR: ReadonlyMap<string, string> = new Map([
  ["XLA", "XLA_CPU_JIT"],
  ["XLA_CPU", "XLA_CPU_JIT"],
  ["XLA_GPU", "XLA_GPU_JIT"],
  ["TPU", "XLA_TPU_JIT"],
]);

export function devicesOnOffer(registry: Registry): string[] {
  return unique([...pluginDevices(registry), "CPU", "GPU", ...backendsOf(registry).keys()]);
}

export function checkModels(models: readonly Model[], target: ModelTarget, registry: Registry): ModelCheck {
  const device = deviceMeant(target.device, registry);
  const ops = new Map<string, TensorFlowOp>();
  const opNamed = (name: string) => ensure(ops, name, () => gatherOp(name, registry));
  const isStateful = (name: string) => {
    const { definition } = opNamed(name);
    return !definition || definition.opDef.isStateful === true;
  };
  const judged = new Map<string, ReturnType<typeof judgeNode>>();
  const callOf = (node: CheckedNode, isCompiled: boolean): ModelCall => {
    const op = opNamed(node.op);
    const on = isCompiled && !isXlaBackend(device) ? `XLA_${device}_JIT` : device;
    const judge = ensure(judged, `${node.op} ${on}`, () => judgeNode(op, { ...target, device: on }, registry));
    return { op: node.op, attrs: typesOf(node, op), node: node.name, ...judge(node) };
  };
  const calls = models.flatMap(({ graph, pairs = [] }) => [
    ...(graph ? reachedNodes(graph, isXlaBackend(device), isStateful) : []).map(({ node, isCompiled }) =>
      callOf(node, isCompiled),
    ),
    ...pairs.map((pair) => callOf(nodeFor(pair, opNamed(pair.op)), false)),
  ]);

  const catalog = registry.catalog(tensorflowCatalog);
  const isOutsideBuild = catalog && !catalog.devices.includes(device) && /^(GPU|XLA_GPU_JIT)$/.test(device);
  const notes = [
    ...models.flatMap(({ warnings = [] }) => warnings),
    ...models.flatMap(({ name, graph }) =>
      graph?.signatures?.length && callableSignatures(graph).length === 0
        ? `${name} has no signature, so every function counts but those that save and restore it.`
        : [],
    ),
    ...(isOutsideBuild
      ? [`The catalog's build has no ${device}. A GPU release, such as tensorflow-2.14-gpu, has.`]
      : []),
  ];
  return { device, ops: groupCalls(calls), notes };
}

function deviceMeant(typed: string, registry: Registry): string {
  const type = deviceOfCall({ device: typed });
  const known = unique([...devicesOnOffer(registry), ...(registry.catalog(tensorflowCatalog)?.devices ?? [])]);
  const upper = type.toUpperCase();
  const device = COMPILED_FOR.get(upper) ?? known.find((each) => each.toUpperCase() === upper) ?? upper;
  if (known.includes(device) || isTensorFlowDevice(device)) return device;
  throw new UserError(
    `Neither TensorFlow nor the sources have a device ${type}. They have ${listed(devicesOnOffer(registry))}.`,
  );
}

/** An ops list has no attrs, but the kernel that it names tells those that it constrains. */
function nodeFor({ op: name, className }: Pair, op: TensorFlowOp): CheckedNode {
  const [kernel, ...others] = op.kernels.filter((each) => squeezed(each.className) === squeezed(className));
  const attrs = unique(op.kernels.flatMap(({ constraints }) => constraints.map(({ attr }) => attr))).map(
    (attr): NodeAttr => {
      const constraints = [kernel ?? [], others]
        .flat()
        .map((each) => each.constraints.find((one) => one.attr === attr));
      const [value, second] = unique(constraints.flatMap((each) => each?.values ?? []));
      const isSettled = value !== undefined && second === undefined && constraints.every(Boolean);
      return [attr, isSettled ? { kind: constraints[0]?.kind, isList: false, values: [value] } : null];
    },
  );
  return { name: className || name, op: name, device: "", attrs, listedClass: kernel?.className };
}
