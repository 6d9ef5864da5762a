// The TorchScript exporter calls the `symbolic` of an `autograd.Function` with `g` and whatever `apply` was given.
import type { FactSink } from "../../../core/fact";
import { spanKey, type Span } from "../../../core/span";
import { FunctionBody } from "../../../syntax/python/modules/function-body";
import type { PythonModule } from "../../../syntax/python/modules/module";
import { definedName } from "../../../syntax/python/parse/names";
import { codeIn } from "../../../syntax/python/parse/lines";
import { statementsIn, type Statement } from "../../../syntax/python/parse/outline";
import { dottedName } from "../../../syntax/python/parse/walk";
import { surroundingsOf } from "../../../syntax/python/uses/surroundings";
import { misfitSymbolics, takes, type Arity } from "../model/exports";
import { arityOf } from "./functions";

const KEEPS_ARGUMENTS = /^\s*(staticmethod|(\w+\.)*(parse_args|custom_fwd))\b/;
const WHILE_EXPORTING = /^(if|elif)\s+(\w+\.)*(is_in_onnx_export|is_tracing)\(\)\s*:?\s*$/;
const ASKS_FOR_MODE = /is_in_onnx_export|is_tracing|_get_tracing_state/;
const NAMES_MODE = /onnx|export|trac(e|ing)|train|grad/i;

export function readFunctionClasses(module: PythonModule, sink: FactSink): void {
  if (!module.text.includes("def symbolic(")) return;
  const all = statementsIn(module.outline);
  for (const type of all) {
    if (type.keyword !== "class" || !/Function\s*\)/.test(module.slice(type.head))) continue;
    const arity = arityOfMethod(module, type, "symbolic", 1);
    if (!arity) continue;
    const className = definedName(module.text, type).name;
    const callee = `${className}.apply`;
    const statements = all.filter((each) => module.slice(each.head).includes(callee));
    const exported = statements.filter((each) => runsInExport(each, module));
    if (statements.length > 0 && exported.length === 0) continue;
    const misfit =
      callsOf(callee, exported, module).find(({ given }) => !takes(arity, given)) ?? misfitForward(module, type, arity);
    if (misfit)
      sink.add(misfitSymbolics, spanKey(arity.nameSpan), { span: arity.nameSpan, className, arity, ...misfit });
  }
}

function arityOfMethod(module: PythonModule, type: Statement, name: string, leading: number): Arity | undefined {
  const [method, second] = module.names(type).binders.get(name) ?? [];
  const decorators = method?.decorators.map((range) => module.slice(range)) ?? [];
  if (method?.keyword !== "def" || second || !decorators.every((each) => KEEPS_ARGUMENTS.test(each))) return undefined;
  const syntax = module.syntax(method);
  const nameSpan = module.span(definedName(module.text, method));
  return syntax?.kind === "function" ? arityOf(syntax.parameters, nameSpan, leading) : undefined;
}

/** False where a test around the statement may steer an export elsewhere, as `if not is_in_onnx_export():` does. */
function runsInExport(statement: Statement, module: PythonModule): boolean {
  const { parent, head } = statement;
  const own = codeIn(module.text, head);
  const isChoice = /\b(if|and|or)\b/.test(own);
  if (!isChoice && parent && WHILE_EXPORTING.test(module.slice({ ...parent.head, start: parent.start }))) return true;
  const tests = surroundingsOf(statement, head, module).filter((header) => /^(if|elif|while|match)\b/.test(header));
  if (isChoice) tests.push(own);
  // Any variable or helper may hold the answer, in a module that asks the question.
  return tests.length === 0 || !(ASKS_FOR_MODE.test(module.text) || tests.some((test) => NAMES_MODE.test(test)));
}

function callsOf(
  callee: string,
  statements: readonly Statement[],
  module: PythonModule,
): { given: number; givenAt: Span }[] {
  return statements
    .flatMap((each) => module.syntax(each) ?? [])
    .flatMap((root) => new FunctionBody(module, root).expressions(/./))
    .flatMap((each) =>
      each.kind === "call" &&
      dottedName(each.callee) === callee &&
      each.items.every((item) => !item.spread && !item.keyword)
        ? [{ given: each.items.length, givenAt: module.span(each) }]
        : [],
    );
}

/** Any call of `apply` that works gives `forward` what it takes. */
function misfitForward(module: PythonModule, type: Statement, symbolic: Arity) {
  const takesContext = !module.names(type).binders.has("setup_context");
  const forward = arityOfMethod(module, type, "forward", Number(takesContext));
  if (!forward) return undefined;
  const nearest = Math.min(Math.max(symbolic.least, forward.least), forward.most ?? Infinity);
  return takes(symbolic, nearest) ? undefined : { given: nearest, givenAt: forward.nameSpan };
}
