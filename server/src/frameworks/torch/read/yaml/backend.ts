import { groupBy } from "../../../../core/collections";
import type { FactSink } from "../../../../core/fact";
import type { SourceString } from "../../../../core/text/source-string";
import type { Span } from "../../../../core/span";
import { fieldNamed, fieldsOf, isTrue, itemsOf, textOf, type YamlNode } from "../../../../syntax/yaml/node";
import { parseYaml } from "../../../../syntax/yaml/parse";
import type { DocumentReader } from "../../../plugin";
import { ALL_KEYS, backendOf, isBackendKey } from "../../model/keys";
import { splitOpName } from "../../model/op-name";
import { markUnread, registerDefinition } from "../register";
import {
  addKernel,
  addMention,
  dispatchKernels,
  fieldText,
  mayBeBackendYaml,
  reportProblems,
  type YamlOutput,
} from "./entry";
import { listings, type Listing } from "./facts";
import { variantRoot } from "./variant-schemas";

export const backendReader: DocumentReader = {
  claims: mayBeBackendYaml,
  recognizes: (text) => /\b(backend|cpp_namespace)["']?\s*:/.test(text),
  read: readBackend,
};

const KERNEL_LISTS = ["supported", "full_codegen", "autograd"] as const;
const MENTION_LISTS = ["symint", "ir_gen"];
const DEFINITION_LISTS = ["custom", "custom_autograd"];
const TORCHGEN_FIELDS = [
  ...KERNEL_LISTS,
  ...MENTION_LISTS,
  ...["backend", "class_name", "cpp_namespace", "extra_headers", "non_native", "use_out_as_primary", "device_guard"],
];

interface BackendFile {
  readonly root: YamlNode;
  readonly name: string;
  readonly key: string;
  readonly autogradKey: string;
}

interface ListedOp {
  readonly name: string;
  readonly written: SourceString;
  readonly removal?: Span;
}

function readBackend(file: string, text: string, sink: FactSink): void {
  const output: YamlOutput = { sink, origin: "backend_yaml" };
  const { root, problems } = parseYaml(file, text);
  const name = fieldText(root, "backend")?.value;
  // Many other YAML files have a `backend`.
  const listsOps = name !== undefined && isBackendKey(name) && KERNEL_LISTS.some((list) => fieldNamed(root, list));
  if (!listsOps && !/^\W*cpp_namespace["']?\s*:/m.test(text)) return;
  reportProblems(output, problems, "kernel");
  if (!root) return;
  if (name === undefined) {
    const list = KERNEL_LISTS.flatMap((each) => fieldNamed(root, each) ?? [])[0];
    if (list) markUnread({ ...output, span: list.key.span }, "kernel", "aten", "the file names no backend");
    return;
  }

  // A backend that PyTorch has no key for, such as NPU, is a new name for the one that is kept for outsiders.
  const key = [...ALL_KEYS].find((each) => each.toLowerCase() === name.toLowerCase()) ?? "PrivateUse1";
  const backend = { root, name, key, autogradKey: `Autograd${backendOf(key) ?? "Other"}` };
  const ownOps = defineOwnOps(output, backend);
  const opOf = (item: ListedOp) => ownOps.get(item.name) ?? `aten::${item.name}`;
  const mention = (item: ListedOp, list: string) => addMention(output, opOf(item), item.written, list);
  for (const list of MENTION_LISTS) for (const item of itemsIn(output, root, list)) mention(item, list);

  const registered = new Set<string>();
  const className = fieldText(root, "class_name")?.value ?? `${name}NativeFunctions`;
  const wrapsVariants = isForTorchgen(backend) && !isTrue(fieldNamed(root, "use_out_as_primary")?.value);
  for (const list of KERNEL_LISTS) {
    const listKey = list === "autograd" ? backend.autogradKey : key;
    for (const [first, ...repeats] of groupBy(itemsIn(output, root, list), (item) => item.name).values()) {
      if (!first) continue;
      for (const repeat of repeats) mention(repeat, list);
      const isNew = !ownOps.has(first.name) && !registered.has(`${listKey} ${first.name}`);
      registered.add(`${listKey} ${first.name}`);

      const { written, removal } = first;
      const op = opOf(first);
      const kernel = { span: written.span, key: listKey, kernel: `${className}::${splitOpName(op).name}` };
      if (isNew) addKernel(output, op, written, { ...kernel, written, removal });
      else mention(first, list);
      const removals = [first, ...repeats].flatMap((item) => item.removal ?? []);
      const listing = { ...kernel, op, list, removals, wrapsVariants: wrapsVariants && isNew };
      sink.add<Listing>(listings, variantRoot(op), listing);
    }
  }
}

/** Ops under `custom` are the backend's own, in a namespace of its name. Gives each by its name in the other lists. */
function defineOwnOps(output: YamlOutput, backend: BackendFile): Map<string, string> {
  const namespace = backend.name.toLowerCase();
  const ops = new Map<string, string>();
  for (const list of DEFINITION_LISTS) {
    for (const { value: entry, removal } of itemsOf(fieldNamed(backend.root, list)?.value)) {
      const func = textOf(entry) ?? fieldText(entry, "func");
      const site = { ...output, span: func?.span ?? entry.span, removal };
      if (!func) markUnread(site, "definition", namespace, "the entry has no func");
      const op = func && registerDefinition(site, { kind: "FRAGMENT", origin: output.origin, namespace }, func)?.op;
      if (!func || op === undefined) continue;
      ops.set(op.slice(namespace.length + 2), op);
      const given = dispatchKernels(output, op, entry);
      const keys = list === "custom" ? [backend.key] : [backend.key, backend.autogradKey];
      const usual = keys.map((key) => ({ key, kernel: splitOpName(op).name, span: site.span }));
      for (const kernel of given.length > 0 ? given : usual) addKernel(output, op, func, kernel);
    }
  }
  return ops;
}

/** An item is a name, or a map whose `func` is a name or a whole schema. */
function itemsIn(output: YamlOutput, root: YamlNode, list: string): ListedOp[] {
  const field = fieldNamed(root, list);
  const skip = (span: Span, reason: string) => (markUnread({ ...output, span }, "kernel", "aten", reason), []);
  if (field && (field.value.kind === "mapping" || textOf(field.value)))
    return skip(field.key.span, `${list} is not a list`);
  const items = itemsOf(field?.value);
  return items.flatMap(({ value, removal }) => {
    const written = textOf(value) ?? fieldText(value, "func");
    const name = written && /^(\w+(?:\.\w+)?)(?:\(|$)/.exec(written.value)?.[1];
    if (!written || name === undefined) return skip(value.span, `an item of ${list} is not an op's name`);
    // torchgen takes no key with nothing under it, so the last item goes with its key.
    return [{ name, written, removal: items.length === 1 ? (field?.removal ?? removal) : removal }];
  });
}

/** A file that torchgen would refuse is read by the project's own generator, whose additions are not known. */
function isForTorchgen({ root, name, key }: BackendFile): boolean {
  return name === key && fieldsOf(root).every((field) => TORCHGEN_FIELDS.includes(field.key.value));
}
