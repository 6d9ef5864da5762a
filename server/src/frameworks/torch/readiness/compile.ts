import { verdict, type Verdict } from "../../../core/answers/readiness";
import { aliasedResults } from "../rules/aliased-result";
import { problemWith } from "../rules/arity-mismatch";
import { unmarkedWrites } from "../rules/cpp-mutation";
import { kernelFunctionsOf } from "../rules/python-functions";
import { misfitResults } from "../rules/result-mismatch";
import { undeclaredWrites } from "../rules/undeclared-mutation";
import type { Subject } from "./subject";
import { fakeOf, whyNotFunctional } from "./tracing";

export function compileVerdict(subject: Subject): Verdict {
  const { op, schema, registry, kernelAt, lacking } = subject;
  const obstacle = whyNotFunctional(op, schema, registry);
  if (obstacle !== undefined)
    return lacking(verdict("fails", `It ${obstacle}, so the compiler cannot make it functional.`));
  const fake = fakeOf(op, registry);
  if (fake === undefined) {
    const has = schema.returns.length > 0 ? "results" : "neither a result nor an argument that it writes to,";
    return lacking(verdict("fails", `It has ${has} and no fake. Add one with register_fake.`));
  }
  const fault = faultInFunctions(subject);
  if (fault) return fault;
  if (fake === "generated")
    return verdict("ok", "PyTorch makes the fake itself, since its only results are what it writes to.");
  if (fake === "own") return verdict("ok", "It has a fake or a Meta kernel.", kernelAt(/^Meta$/)?.span);
  const reason =
    "It has no fake, so fake tensors go through its composite kernel. That works if the kernel calls only PyTorch's ops.";
  return verdict("unknown", reason, kernelAt(/^Composite/)?.span);
}

function faultInFunctions({ op, registry }: Subject): Verdict | undefined {
  const all = kernelFunctionsOf(op, registry);
  for (const { kernel, schemas } of all) {
    const noun = kernel.fake || kernel.key === "Meta" ? "fake" : "kernel";
    const [misfit] = misfitResults(kernel, schemas, registry);
    if (misfit)
      return verdict("fails", `Its ${noun} returns another number of results than the schema has.`, misfit.span);
    if (!kernel.isPrototype && schemas.every((schema) => problemWith(kernel, schema)))
      return verdict("fails", `Its ${noun} cannot take every call that the schema allows.`, kernel.nameSpan);
    const [aliased] = aliasedResults(op, kernel, schemas[0]);
    if (aliased) return verdict("fails", "Its kernel returns an argument, which a custom_op may not.", aliased.span);
  }
  const [write] = [
    ...all.flatMap(({ kernel, schemas }) => undeclaredWrites(kernel, schemas[0])),
    ...[...unmarkedWrites(op, registry)].filter(({ severity }) => severity === undefined),
  ];
  return write && verdict("unsafe", "Its kernel writes to an argument that the schema does not mark.", write.span);
}
