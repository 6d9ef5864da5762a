// Help with the call of an op that is being typed. The index says which op it is, and the text how far the typing has got.
import type { CallForm } from "../../core/call-form";
import type { Completion } from "../../core/framework";
import { languageOf, mask, openCall, type OpenCall } from "../../syntax/half-typed";
import type { Workspace } from "../workspace";
import { useAt } from "./targets";

export interface TypedCall {
  /** Each overload, with the index of the parameter at the cursor. */
  readonly forms: readonly (CallForm & { readonly active?: number })[];
  /** The first that takes what is typed so far. */
  readonly fitting: number;
  /** The keywords that may start the argument at the cursor. */
  readonly keywords?: Completion;
}

export function typedCallAt(workspace: Workspace, file: string, offset: number): TypedCall | undefined {
  if (languageOf(file) !== "python") return undefined;
  const text = (workspace.registry.text(file) ?? "").slice(0, offset);
  const { code, open } = mask(text, "python");
  const call = open?.kind === "comment" ? undefined : openCall(text, code, offset);
  const [use, family] = (call && useAt(workspace, file, call.parenthesis)) ?? [];
  const all = (use && family?.callForms?.(use.name, workspace.registry)) ?? [];
  if (!call || all.length === 0) return undefined;

  const given = givenIn(call);
  const fits = (form: CallForm) => takes(form, given);
  const forms = all.map((form) => ({ ...form, active: activeIn(form, call, given) }));
  const typed = call.keyword === undefined && /^\w*$/.test(call.current) ? call.current : undefined;
  return {
    forms,
    fitting: Math.max(
      0,
      forms.findIndex((form) => fits(form) && form.active !== undefined),
    ),
    keywords:
      typed === undefined ? undefined : { start: offset - typed.length, items: keywordsOf(all.filter(fits), given) },
  };
}

interface Given {
  readonly positional: number;
  readonly keywords: readonly string[];
}

function givenIn(call: OpenCall): Given {
  const keywords = call.arguments.flatMap((argument) => /^(\w+)\s*=(?!=)/.exec(argument)?.[1] ?? []);
  return { positional: call.arguments.length - keywords.length, keywords };
}

function takes({ parameters }: CallForm, { positional, keywords }: Given): boolean {
  const rest = parameters.slice(positional);
  const hasRoom = parameters.filter(({ keywordOnly }) => !keywordOnly).length >= positional;
  return hasRoom && keywords.every((keyword) => rest.some(({ name }) => name === keyword));
}

function activeIn({ parameters }: CallForm, { keyword }: OpenCall, given: Given): number | undefined {
  const index = parameters.findIndex(({ name }, at) =>
    keyword === undefined ? at >= given.positional && !given.keywords.includes(name) : name === keyword,
  );
  return index < 0 ? undefined : index;
}

function keywordsOf(forms: readonly CallForm[], given: Given): Completion["items"] {
  const free = forms.flatMap(({ label, parameters }) =>
    parameters
      .slice(given.positional)
      .filter(({ name }) => !given.keywords.includes(name))
      .map(({ name, start, end }) => [name, { label: `${name}=`, detail: label.slice(start, end) }] as const),
  );
  return [...new Map(free).values()];
}
