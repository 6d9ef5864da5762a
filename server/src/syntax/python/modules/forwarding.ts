// Tells a wrapper from a function that merely runs registrations: only in a wrapper do the caller's arguments reach them.
import { ensure } from "../../../core/collections";
import { codeIn } from "../parse/lines";
import { identifiers, nameChanged, namesBound, parameterNames } from "../parse/names";
import { isDefinition, ownerOf, ownStatementsOf, type Range, type Statement } from "../parse/outline";

const ATTRIBUTE_OR_KEYWORD = /\.\s*\w+|\w+\s*=(?!=)/g;
const CALLED = /(?<![\w.])\w+\(/g;
/** An assignment or loop whose value is `object.method(argument…`, but for the methods of strings and dictionaries. */
const METHOD_CALL =
  /(?:=|\bin)\s*(\w+)(?:\.\w+)*\.(?!(?:r?split|r?partition|[lr]?strip|replace|format|join|remove\w+fix|get|pop|setdefault)\()\w+\(\s*(\w+)/;

/** One statement's way of handing a value from some variables to others. */
interface Assignment {
  readonly from: readonly string[];
  readonly to: readonly string[];
  /** The object and the first argument, where the value is a method's result. */
  readonly method?: readonly string[];
}

/** For each function of a module, the variables that may hold what its caller gave. They are called forwarded here. */
export class Forwarding {
  private readonly forwarded = new Map<Statement, ReadonlySet<string>>();

  constructor(private readonly text: string) {}

  /** Whether the statement hands back what it reaches, or uses an argument of a function around it. */
  passesOn(statement: Statement): boolean {
    if (statement.keyword === "return") return true;
    const forwarded = this.forwardedIn(ownerOf(statement));
    return variablesIn(this.codeOf({ start: statement.start, end: statement.head.end })).some((name) =>
      forwarded.has(name),
    );
  }

  private forwardedIn(owner: Statement | undefined): ReadonlySet<string> {
    if (!owner) return new Set();
    return ensure(this.forwarded, owner, () => {
      const forwarded = new Set([...this.forwardedIn(ownerOf(owner)), ...parameterNames(this.text, owner)]);
      const isForwarded = (name: string) => forwarded.has(name);
      const assignments = forwarded.size > 0 ? ownStatementsOf(owner).flatMap((each) => this.assignmentsOf(each)) : [];
      for (let size = 0; size < forwarded.size;) {
        size = forwarded.size;
        for (const { from, to, method } of assignments) {
          // In `ops = partitioner.ops_to_keep(program)`, one argument works on another. No caller spells that result out.
          if (from.some(isForwarded) && !method?.every(isForwarded)) for (const name of to) forwarded.add(name);
        }
      }
      return forwarded;
    });
  }

  private assignmentsOf(statement: Statement): Assignment[] {
    const { start, head } = statement;
    const bound = namesBound(this.text, statement);
    if (isDefinition(statement)) {
      // An inner function that is handed on, as a kernel is, stays the same whatever its body uses. Its result does not.
      const result = { from: variablesIn(this.codeOf(statement)), to: bound.map((name) => `${name}(`) };
      return [{ from: variablesIn(this.codeOf({ start, end: head.start })), to: bound }, result];
    }
    const changed = nameChanged(this.text, statement);
    const to = changed === undefined || changed === "self" ? bound : [...bound, changed];
    if (to.length === 0) return [];
    const code = this.codeOf(head);
    return [{ from: variablesIn(code), to, method: METHOD_CALL.exec(code)?.slice(1) }];
  }

  /** With the fields of its f-strings. */
  private codeOf(range: Range): string {
    const fields = this.text.slice(range.start, range.end).match(/\{[^{}\n]*\}/g) ?? [];
    return [codeIn(this.text, range), ...fields].join(" ");
  }
}

/** One that is called is there twice: as `f`, and as `f(` for its result. */
function variablesIn(code: string): string[] {
  return [...identifiers(code.replace(ATTRIBUTE_OR_KEYWORD, "")), ...(code.match(CALLED) ?? [])];
}
