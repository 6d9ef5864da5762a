// Tells a wrapper from a function that merely runs registrations: only in a wrapper do the caller's arguments reach them.
import { ensure } from "../../../core/collections";
import { codeIn } from "../parse/lines";
import { identifiers, nameChanged, namesBound, parameterNames } from "../parse/names";
import { isDefinition, ownerOf, ownStatementsOf, type Statement } from "../parse/outline";

const NO_VARIABLE = /\.\s*\w+|\w+\s*=(?!=)/g;
/** `graph.nodes_to_keep(model)` asks an object of the running program, unlike `name.split("::")` or `spec.schema()`. */
const ASKS_OBJECT =
  /(?:=|\bin)\s*(?!self\b|cls\b)(\w+)(?:\.\w+)*\.(?!(?:r?split|r?partition|[lr]?strip|replace|format|join|remove\w+fix|get|pop|setdefault)\()\w+\(\s*[^\s)]/;

/** For each function of a module, the names that may hold what its caller gave. */
export class Forwarding {
  private readonly carriers = new Map<Statement, ReadonlySet<string>>();

  constructor(private readonly text: string) {}

  /** Whether the statement hands back what it reaches, or uses an argument of a function around it. */
  passesOn(statement: Statement): boolean {
    if (statement.keyword === "return") return true;
    const used = variablesIn(this.codeOf(statement));
    const carriers = this.carriersIn(ownerOf(statement));
    return used.some((name) => carriers.has(name));
  }

  private carriersIn(owner: Statement | undefined): ReadonlySet<string> {
    if (!owner) return new Set();
    return ensure(this.carriers, owner, () => {
      const carriers = new Set([...this.carriersIn(ownerOf(owner)), ...parameterNames(this.text, owner)]);
      const flows = carriers.size > 0 ? ownStatementsOf(owner).flatMap((each) => this.flowOf(each)) : [];
      for (let size = 0; size < carriers.size;) {
        size = carriers.size;
        for (const { from, to, asked } of flows) {
          if (asked !== undefined && carriers.has(asked)) continue;
          if (from.some((name) => carriers.has(name))) for (const name of to) carriers.add(name);
        }
      }
      return carriers;
    });
  }

  private flowOf(statement: Statement): { from: string[]; to: string[]; asked?: string }[] {
    const changed = nameChanged(this.text, statement);
    const to = [...namesBound(this.text, statement), ...(changed === undefined || changed === "self" ? [] : [changed])];
    if (to.length === 0) return [];
    // An inner function is the same whatever the arguments are, unless its decorator takes one.
    const end = isDefinition(statement) ? statement.head.start : statement.head.end;
    const code = this.codeOf(statement, end);
    return [{ from: variablesIn(code), to, asked: ASKS_OBJECT.exec(code)?.[1] }];
  }

  /** With the fields of its f-strings. */
  private codeOf({ start, head }: Statement, end = head.end): string {
    const fields = this.text.slice(start, end).match(/\{[^{}\n]*\}/g) ?? [];
    return [codeIn(this.text, { start, end }), ...fields].join(" ");
  }
}

function variablesIn(code: string): string[] {
  return identifiers(code.replace(NO_VARIABLE, ""));
}
