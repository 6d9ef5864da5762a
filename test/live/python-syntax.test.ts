// Holds the Python parser to CPython's own, on the files of the installed PyTorch and of the standard library.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { ClueSearch } from "../../server/src/syntax/python/modules/clues";
import { statementsIn } from "../../server/src/syntax/python/parse/outline";
import { PythonModule } from "../../server/src/syntax/python/modules/module";
import { scanImports } from "../../server/src/syntax/python/prefilter/scan-imports";
import { liveSuite, runPythonJson, SEED } from "./support";

const DESCRIBE = String.raw`
import ast, json, pathlib, random, sys, torch

def outside_annotations(node):
    yield node
    for field, value in ast.iter_fields(node):
        if isinstance(node, ast.AnnAssign) and field == "annotation" or isinstance(node, ast.JoinedStr):
            continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from outside_annotations(child)

def describe(tree):
    nodes = list(ast.walk(tree))
    simple = [node for node in nodes if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Return))]
    def depths(node, depth):
        for child in ast.iter_child_nodes(node):
            is_definition = isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
            if is_definition:
                yield f"{child.lineno} {depth}"
            yield from depths(child, depth + is_definition)
    return {
        "definitions": sorted(depths(tree, 0)),
        "imports": sorted(
            f"{'.' * node.level}{node.module or ''} {each.name} {each.asname or ''}" if isinstance(node, ast.ImportFrom)
            else f"{each.name}  {each.asname or ''}"
            for node in nodes if isinstance(node, (ast.Import, ast.ImportFrom)) for each in node.names),
        "calls": sorted(
            f"{node.end_lineno} {len(node.args) + len(node.keywords)}"
            for statement in simple for node in outside_annotations(statement) if isinstance(node, ast.Call)),
    }

tops = [pathlib.Path(torch.__file__).parent.rglob("*.py"), pathlib.Path(ast.__file__).parent.glob("*.py")]
files = random.Random(json.load(sys.stdin)).sample(sorted(str(file) for top in tops for file in top), 600)
print(json.dumps({file: describe(ast.parse(pathlib.Path(file).read_bytes())) for file in files}))
`;

const spell = ({ module, name = "", alias = "" }) => `${module} ${name} ${alias}`;

/** The calls in a piece of syntax, but for those in f-strings. */
function callsIn(node) {
  if (typeof node !== "object" || node === null || node.kind === "string") return [];
  return [...(node.kind === "call" ? [node] : []), ...Object.values(node).flatMap(callsIn)];
}

liveSuite("torch", "the Python parser, against CPython's ast", (python) => {
  test(`finds the same definitions, imports and calls in real files (seed ${SEED})`, () => {
    for (const [file, theirs] of Object.entries<Record<string, string[]>>(runPythonJson(python, DESCRIBE, SEED))) {
      const module = new PythonModule(file, readFileSync(file, "utf8"));
      const { text, outline } = module;
      const lineEnds = [...text.matchAll(/\n|$/g)].map(({ index }) => index);
      const lineOf = (offset) => lineEnds.findIndex((end) => end >= offset) + 1;
      const isDefinition = ({ keyword }) => keyword === "def" || keyword === "class";
      const depthOf = ({ parent }) => (parent ? depthOf(parent) + Number(isDefinition(parent)) : 0);
      const hasExpression = ({ keyword, head }) =>
        keyword === "" || (keyword === "return" && module.slice(head) !== "return");

      const parsed = statementsIn(outline).filter(
        (each) => hasExpression(each) || isDefinition(each) || /^(if|elif|for|with|while)$/.test(each.keyword),
      );
      assert.deepEqual(
        parsed.filter((each) => !module.syntax(each)).map(({ head }) => module.slice(head)),
        [],
        file,
      );
      assert.deepEqual(
        statementsIn(outline)
          .filter(isDefinition)
          .map((each) => `${lineOf(each.head.start)} ${depthOf(each)}`)
          .sort(),
        theirs.definitions,
        file,
      );
      assert.deepEqual(module.imports.map(spell).sort(), theirs.imports, file);
      const scanned = new Set(scanImports(text, new ClueSearch([]).in(text).importOffsets).map(spell));
      assert.deepEqual(
        theirs.imports.filter((each) => !scanned.has(each)),
        [],
        file,
      );
      const calls = statementsIn(outline)
        .filter(hasExpression)
        .flatMap((each) => callsIn(module.syntax(each)));
      assert.deepEqual(
        [...new Set(calls)].map(({ end, items }) => `${lineOf(end)} ${items.length}`).sort(),
        theirs.calls,
        file,
      );
    }
  });
});
