import { uniqueBy } from "../../core/collections";
import type { Span } from "../../core/span";
import type { Workspace } from "../workspace";
import { membersOf, type OpIdentity } from "./ops";

/** A kernel in a branch that is off only because nothing decides `macro`. */
export interface HiddenKernel {
  /** Starts with its dispatch key or device, as in `GPU half`. */
  readonly label: string;
  readonly macro: string;
  readonly span: Span;
}

export function hiddenKernelsOf(workspace: Workspace, op: OpIdentity): HiddenKernel[] {
  const topics = membersOf(workspace, op.family).flatMap((member) =>
    member.topics.filter(({ role }) => role === "implementation"),
  );
  const hidden = topics.flatMap((topic) =>
    workspace.registry
      .getAnywhere(topic, op.name)
      .flatMap((fact) =>
        fact.scope.off === undefined ? [] : [{ label: topic.label(fact), macro: fact.scope.off, span: fact.span }],
      ),
  );
  return uniqueBy(hidden, ({ label, macro }) => `${label} ${macro}`);
}
