import type { Node, Parser } from "web-tree-sitter";
import { LimitError } from "../../core/errors";
import type { SourceString } from "../../core/source-string";
import type { Clause, Entry, Expression, Item, ParameterSyntax } from "./ast";
import { numberOf, stringRuns } from "./literals";
import type { Range } from "./outline";
import { NONE, UNKNOWN } from "./values";

const MAX_NESTING = 200;

/** Parses one statement, which stands at `offset` in `file`, and keeps no tree. Undefined for a syntax error. */
export function parseStatement(parser: Parser, source: string, file: string, offset: number): Expression | undefined {
  const tree = parser.parse(source);
  try {
    const node = tree?.rootNode.hasError === false ? tree.rootNode.firstChild : null;
    return node ? new Converter(source, file, offset).convert(node) : undefined;
  } finally {
    tree?.delete();
  }
}

class Converter {
  private depth = 0;
  private readonly mayHaveExtras: boolean;

  constructor(
    private readonly source: string,
    private readonly file: string,
    private readonly offset: number,
  ) {
    this.mayHaveExtras = /[#\\]/.test(source);
  }

  convert(node: Node | null | undefined): Expression {
    if (!node) return { kind: "other", parts: [], start: this.offset, end: this.offset };
    if (++this.depth > MAX_NESTING) throw new LimitError(`an expression is nested more than ${MAX_NESTING} deep`);
    const expression = this.expression(node, this.range(node));
    this.depth--;
    return expression;
  }

  /** Each question to a node is a call into WebAssembly, so its type is asked only where a comment may stand. */
  private childrenOf(node: Node | null | undefined): Node[] {
    const children = node?.namedChildren ?? [];
    return this.mayHaveExtras
      ? children.filter(({ type }) => type !== "comment" && type !== "line_continuation")
      : children;
  }

  private range(node: Node): Range {
    return { start: this.offset + node.startIndex, end: this.offset + node.endIndex };
  }

  private text(node: Node | null | undefined): string {
    return node ? this.source.slice(node.startIndex, node.endIndex) : "";
  }

  private all(nodes: readonly Node[]): Expression[] {
    return nodes.map((node) => this.convert(node));
  }

  private field(node: Node, name: string): Expression | undefined {
    const child = node.childForFieldName(name);
    return child ? this.convert(child) : undefined;
  }

  private expression(node: Node, range: Range): Expression {
    const { type } = node;
    const { start, end } = range;
    const written = this.source.slice(start - this.offset, end - this.offset);
    switch (type) {
      case "identifier":
        return { kind: "name", name: written, start, end };
      case "none":
        return { kind: "constant", value: NONE, start, end };
      case "true":
      case "false":
        return { kind: "constant", value: { kind: "boolean", value: type === "true" }, start, end };
      case "integer":
      case "float":
        return {
          kind: "constant",
          value: numberOf(written, { file: this.file, start, end }, type === "float"),
          start,
          end,
        };
      case "ellipsis":
        return { kind: "constant", value: { kind: "reference", name: "builtins.Ellipsis" }, start, end };
      case "string":
        return { kind: "string", parts: this.stringParts(node, written, range), start, end };
      case "lambda":
      case "function_definition":
        return this.function(node, range);
      default:
        return this.compound(node, type, this.childrenOf(node), range);
    }
  }

  private compound(node: Node, type: string, children: Node[], range: Range): Expression {
    const [first, second] = children;
    const { start, end } = range;
    switch (type) {
      case "expression_statement":
      case "parenthesized_expression":
      case "as_pattern_target":
      case "with_item":
      case "type":
        return second ? this.sequence(children, false, range) : this.convert(first);
      case "named_expression":
        return this.convert(second);
      case "concatenated_string":
        return { kind: "string", parts: this.all(children), start, end };
      case "attribute":
      case "member_type":
        return { kind: "attribute", object: this.convert(first), name: this.text(second), start, end };
      case "subscript":
        return { kind: "subscript", object: this.convert(first), items: this.all(children.slice(1)), start, end };
      case "generic_type":
        return { kind: "subscript", object: this.convert(first), items: this.all(this.childrenOf(second)), start, end };
      case "slice":
        return this.slice(node, children, range);
      case "call": {
        const items = second?.type === "argument_list" ? this.childrenOf(second) : children.slice(1);
        return { kind: "call", callee: this.convert(first), items: items.map((item) => this.item(item)), start, end };
      }
      case "class_definition":
        return this.sequence(this.childrenOf(node.childForFieldName("superclasses")), false, range);
      case "with_statement":
        return this.sequence(this.childrenOf(first), false, range);
      case "list":
      case "set":
      case "tuple":
      case "expression_list":
      case "pattern_list":
      case "tuple_pattern":
      case "list_pattern":
        return this.sequence(children, type === "list" || type === "set", range);
      case "dictionary":
        return { kind: "dictionary", entries: children.map((child) => this.entry(child)), start, end };
      case "list_comprehension":
      case "set_comprehension":
      case "generator_expression":
      case "dictionary_comprehension": {
        const element = first?.type === "pair" ? this.entry(first) : { value: this.convert(first) };
        return { kind: "comprehension", clauses: children.slice(1).map((c) => this.clause(c)), ...element, start, end };
      }
      case "assignment":
        return this.assignment(node, range);
      case "for_statement":
        return { kind: "assignment", targets: [this.convert(first)], value: this.convert(second), start, end };
      case "as_pattern":
        return { kind: "assignment", targets: [this.convert(second)], value: this.convert(first), start, end };
      case "augmented_assignment": {
        const value = this.operation(this.text(node.childForFieldName("operator")).slice(0, -1), children, range);
        return { kind: "assignment", targets: [this.convert(first)], value, start, end };
      }
      case "binary_operator":
      case "boolean_operator":
      case "unary_operator":
        return this.operation(this.text(node.childForFieldName("operator")), children, range);
      case "comparison_operator": {
        const operators = node.childrenForFieldName("operators").map((operator) => operator.type);
        return this.operation(operators.join(" "), children, range);
      }
      case "union_type":
        return this.operation("|", children, range);
      case "not_operator":
        return this.operation("not", children, range);
      case "conditional_expression":
        return this.operation("if", children, range);
      default:
        return { kind: "other", parts: this.all(children), start, end };
    }
  }

  private operation(operator: string, operands: readonly Node[], { start, end }: Range): Expression {
    return { kind: "operation", operator, operands: this.all(operands), start, end };
  }

  private sequence(items: readonly Node[], mutable: boolean, { start, end }: Range): Expression {
    return { kind: "sequence", items: items.map((item) => this.item(item)), mutable, start, end };
  }

  private item(node: Node): Item {
    const { type } = node;
    if (type === "keyword_argument") {
      const [name, value] = this.childrenOf(node);
      return { keyword: this.text(name), value: this.convert(value) };
    }
    if (!type.includes("_splat")) return { value: this.convert(node) };
    return { spread: type.startsWith("list") ? "*" : "**", value: this.convert(this.childrenOf(node)[0]) };
  }

  private entry(node: Node): Entry {
    const [first, second] = this.childrenOf(node);
    return second ? { key: this.convert(first), value: this.convert(second) } : { value: this.convert(first) };
  }

  private clause(node: Node): Clause {
    const { key, value } = this.entry(node);
    return { target: key, value };
  }

  private slice(node: Node, bounds: readonly Node[], { start, end }: Range): Expression {
    const [colon, step] = node.children.filter((child) => child.type === ":");
    if (!colon || step) return { kind: "other", parts: [], start, end };
    const [from, to] = [true, false].map((early) => bounds.find((b) => b.startIndex < colon.startIndex === early));
    return { kind: "slice", from: from && this.convert(from), to: to && this.convert(to), start, end };
  }

  private assignment(node: Node, { start, end }: Range): Expression {
    const target = this.convert(node.childForFieldName("left"));
    const value = this.convert(node.childForFieldName("right"));
    return value.kind === "assignment"
      ? { ...value, targets: [target, ...value.targets], start, end }
      : { kind: "assignment", targets: [target], value, start, end };
  }

  private stringParts(node: Node, written: string, range: Range): (SourceString | Expression)[] {
    const [opening = "", letters = "", quotes = ""] = /^(\w*)("""|'''|.)/.exec(written) ?? [];
    const prefix = letters.toLowerCase();
    if (prefix.includes("b")) return [{ kind: "constant", value: UNKNOWN, ...range }];
    const runs = (start: number, end: number) =>
      stringRuns(written.slice(start - range.start, end - range.start), { file: this.file, start, end }, prefix);
    const parts: (SourceString | Expression)[][] = [];
    let copied = range.start + opening.length;
    for (const field of prefix.includes("f") ? this.childrenOf(node) : []) {
      if (field.type !== "interpolation") continue;
      const { start, end } = this.range(field);
      const [value, format] = this.childrenOf(field);
      const plain = !format && !/=\s*\}$/.test(this.text(field));
      parts.push(runs(copied, start), [this.convert(plain ? value : undefined)]);
      copied = end;
    }
    return [...parts, runs(copied, range.end - quotes.length)].flat();
  }

  private function(node: Node, { start, end }: Range): Expression {
    const listNode = node.childForFieldName("parameters");
    let parameters: ParameterSyntax[] = [];
    let kind: ParameterSyntax["kind"] = "ordinary";
    for (const child of this.childrenOf(listNode)) {
      const written = this.text(child);
      if (written === "/") parameters = parameters.map((each) => ({ ...each, kind: "positional-only" }));
      else if (written !== "*") parameters.push(this.parameter(child, written, kind));
      if (written.startsWith("*")) kind = "keyword-only";
    }
    const outer = listNode ? this.range(listNode) : undefined;
    if (node.type === "lambda") {
      return { kind: "function", parameters, list: outer, body: this.field(node, "body"), start, end };
    }
    const list = outer && { start: outer.start + 1, end: outer.end - 1 };
    return { kind: "function", parameters, list, returns: this.field(node, "return_type"), start, end };
  }

  private parameter(node: Node, written: string, kind: ParameterSyntax["kind"]): ParameterSyntax {
    const [whole = "", stars, name = ""] = /^(\**)\s*([^\s:=]*)/.exec(written) ?? [];
    const end = this.offset + node.startIndex + whole.length;
    return {
      name,
      kind: stars === "*" || stars === "**" ? stars : kind,
      start: end - name.length,
      end,
      annotation: this.field(node, "type"),
      default: this.field(node, "value"),
    };
  }
}
