import { isList, kindOf, argsOf, type ArgDef, type AttrKind, type OpDef } from "../model/op-def";

/** What differs between an ordinary kernel's class and an XLA lowering's. */
export interface KernelKind {
  readonly base: string;
  /** The method to fill in, with a parameter named `context`. */
  readonly method: string;
  /** The statements that fetch an input into a variable. */
  fetch(input: ArgDef, variable: string): readonly string[];
  /** How an output is set, for the comment that says what is left to do. */
  readonly setter: string;
}

const MEMBER_TYPES: Readonly<Record<AttrKind, string>> = {
  string: "std::string",
  int: "int64_t",
  float: "float",
  bool: "bool",
  type: "DataType",
  shape: "PartialTensorShape",
  tensor: "Tensor",
  func: "NameAttrList",
};

export function isListArg({ numberAttr, typeListAttr }: ArgDef): boolean {
  return (numberAttr ?? typeListAttr) !== undefined;
}

/** A class that reads the op's attrs and inputs, and fails every call until it is filled in. */
export function kernelClass(name: string, opDef: OpDef, kind: KernelKind): string {
  // The attrs that the arguments imply need no reading.
  const implied = new Set(
    argsOf(opDef).flatMap(({ typeAttr, numberAttr, typeListAttr }) => [typeAttr, numberAttr, typeListAttr]),
  );
  const attrs = (opDef.attr ?? []).filter((attr) => !implied.has(attr.name));
  const reads = attrs.map((attr) => `    OP_REQUIRES_OK(context, context->GetAttr("${attr.name}", &${attr.name}_));`);
  const members = attrs.map((attr) => {
    const type = MEMBER_TYPES[kindOf(attr)];
    return `  ${isList(attr) ? `std::vector<${type}>` : type} ${attr.name}_;`;
  });
  // The suffix keeps a name such as `default` or `context` from meaning something else.
  const fetches = (opDef.inputArg ?? []).flatMap((input) => kind.fetch(input, `${input.name}_in`));
  const outputs = (opDef.outputArg ?? []).map((output) => output.name).join(", ");
  const constructor = `  explicit ${name}(OpKernelConstruction* context) : ${kind.base}(context) {`;
  return [
    `class ${name} : public ${kind.base} {`,
    " public:",
    ...(reads.length > 0 ? [constructor, ...reads, "  }"] : [`${constructor}}`]),
    "",
    `  void ${kind.method} override {`,
    ...fetches.map((statement) => `    ${statement}`),
    `    // TODO: ${outputs ? `compute ${outputs} and hand over with ${kind.setter}` : "do the op's work"}.`,
    `    context->CtxFailure(errors::Unimplemented("${name} is not written yet"));`,
    "  }",
    ...(members.length > 0 ? ["", " private:", ...members] : []),
    "};",
  ].join("\n");
}
