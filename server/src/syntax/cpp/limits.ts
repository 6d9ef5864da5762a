import { LimitError } from "../../core/errors";

/** Throws once a count passes the limit. Each is far above what the frameworks' own sources need. */
function limit(most: number, what: string): (count: number) => void {
  return (count) => {
    if (count > most) throw new LimitError(`more than ${most.toLocaleString("en")} ${what}`);
  };
}

export const checkIncludeDepth = limit(200, "nested includes");
export const checkIncludes = limit(200_000, "includes");
export const checkNesting = limit(256, "levels of nesting");
export const checkTokens = limit(2_000_000, "tokens");
const checkExpansion = limit(2_000_000, "tokens of macro expansion");

/** Counts the tokens that macros produce, since a few lines of them can ask for billions. */
export class ExpansionBudget {
  private spent = 0;

  spend(tokens: number): void {
    checkExpansion((this.spent += tokens));
  }
}
