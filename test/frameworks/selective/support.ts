import { openFixture } from "../../support/fixture";

/** A node on one line, with `T` set where a type is given. */
export function node(op: string, type?: string, more = "") {
  const attr = type ? ` attr { key: "T" value { type: ${type} } }` : "";
  return `node { op: "${op}" name: "n"${attr}${more && ` ${more}`} }`;
}

/** C++ that defines Taper for three types, with a macro that registers a CPU kernel for one. */
export function taper(registrations = "TF_CALL_float(REGISTER);") {
  return `REGISTER_OP("Taper").Input("x: T").Output("y: T").Attr("T: {half, float, double} = DT_FLOAT").SetShapeFn(Same);
#define REGISTER(T) REGISTER_KERNEL_BUILDER(Name("Taper").Device(DEVICE_CPU).TypeConstraint<T>("T"), TaperOp<T>);
${registrations}
`;
}

/** The findings of ops lists and graphs, each with the text that it underlines and the titles of its fixes. */
export async function findingsOf(files: Record<string, string>, options = {}) {
  const { workspace, textAt } = await openFixture(files, options);
  return workspace
    .findings()
    .filter(({ code }) => /^(ops-list|graph)\//.test(code))
    .map(({ code, severity, message, span, fixes }) => ({
      code,
      severity,
      message,
      text: textAt(span),
      fixes: fixes?.().map(({ title }) => title) ?? [],
    }));
}
