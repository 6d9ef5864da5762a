import { parseEvents, YAMLException, type Event } from "js-yaml";
import { LimitError } from "../../core/errors";

const MAX_NESTING = 100;

/** The parser's events, or why the text is not YAML. */
export function eventsOf(text: string): Event[] | string {
  try {
    return parseEvents(text, { maxDepth: MAX_NESTING });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.includes("maxDepth")) throw new LimitError(`YAML nests more than ${MAX_NESTING} levels deep`);
    return error.reason;
  }
}
