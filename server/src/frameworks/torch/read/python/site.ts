import { insertAt, type Edit } from "../../../../core/edit";
import { encloses, type Span } from "../../../../core/span";
import type { Call } from "../../../../syntax/python/reader";
import type { Native, Value } from "../../../../syntax/python/values/values";
import { unreadKey } from "../../model/facts";
import { freshName } from "../../../../syntax/python/edit/module-text";
import { importsFor } from "../../generate/python-imports";
import type { Site, TargetLibrary } from "../register";

/** The `Library` object of a call, and where the call names it. */
interface LibraryUse {
  readonly object: Native;
  readonly span?: Span;
}

/** `name` is the value that names the op: a wrapper's registration is shown at the call that gave it. */
export function siteOf(call: Call, name: Value | undefined, library?: LibraryUse): Site {
  return {
    sink: { add: (topic, key, fact) => call.add(topic, key, fact, library?.object) },
    span: call.place(name),
    removal: call.removal(),
    moveTo: (target) =>
      library?.span && isEditable(call, library.span) ? moving(call, library.span, target) : undefined,
  };
}

/** Whether changing this part of a call changes one registration alone. */
export function isEditable(call: Call, part: Span): boolean {
  return encloses(call.span, part) && call.isDirect();
}

/** Puts an argument after the others. */
export function appending(call: Call, argument: string): Edit | undefined {
  const given = [...call.positional, ...call.keywords.values()].map(({ span }) => span);
  const end = Math.max(...given.map((span) => span.end));
  const endsPlainly = /^[\s,]*\)$/.test(call.text({ ...call.span, start: end }));
  const fits = given.length > 0 && endsPlainly && given.every((span) => isEditable(call, span));
  return fits ? insertAt(call.span.file, end, `, ${argument}`) : undefined;
}

/** `subject` completes "… is computed at run time". */
export function markComputed(
  call: Call,
  what: "definition" | "kernel",
  subject: string,
  cause: Value | undefined,
  namespace?: string,
  key?: string,
): void {
  const prefixed = cause?.kind === "unknown" ? /^(\w+)::/.exec(cause.prefix ?? "")?.[1] : undefined;
  call.unread(unreadKey(what, namespace ?? prefixed), `${subject} is computed at run time`, cause, { key });
}

function moving(call: Call, receiver: Span, { namespace, kind, key }: TargetLibrary & { namespace: string }): Edit[] {
  const { file } = call.span;
  const text = call.text({ file, start: 0, end: Infinity });
  const variable = freshName(`_${namespace}_${(key ?? kind).toLowerCase()}`, text);
  const strings = [namespace, key ? "IMPL" : kind, ...(key ? [key] : [])].map((each) => `"${each}"`);
  const start = call.topLevelStart();
  const code = `${variable} = torch.library.Library(${strings.join(", ")})\n`;
  const imports = importsFor(file, text, code);
  // Two edits may not start at one place.
  return start === receiver.start
    ? [...imports, { span: receiver, text: code + variable }]
    : [...imports, insertAt(file, start, code), { span: receiver, text: variable }];
}
