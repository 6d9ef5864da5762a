import { required, type SchemaType } from "../../torch/schema";

const CONSTANTS = new Map(
  Object.entries({
    int: "i",
    SymInt: "i",
    ScalarType: "i",
    Layout: "i",
    MemoryFormat: "i",
    float: "f",
    bool: "b",
    str: "s",
  }),
);

/** How `parse_args` should hand over an argument: as a Python constant where it can be one, else as a graph value. */
export function descriptorFor(type: SchemaType): string {
  const bare = required(type);
  if (bare.kind === "named") return CONSTANTS.get(bare.name) ?? "v";
  const element = bare.kind === "list" && bare.element.kind === "named" ? descriptorFor(bare.element) : "v";
  return element === "i" || element === "f" ? `${element}s` : "v";
}
