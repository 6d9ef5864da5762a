import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { EXPLICIT, IMPLICIT, cppKey } from "../../../../server/src/frameworks/torch/model/keys";
import { computeTable, replayTable } from "../../../../server/src/frameworks/torch/dispatch/table";

const at = (...keys) => keys.map((key) => ({ key }));

suite("the computed dispatch table", () => {
  test("equals every table recorded from PyTorch 2.14.1, row order included", () => {
    const file = path.join(__dirname, "../../../recorded/torch_tables.json.gz");
    const { cases, fallbacks } = JSON.parse(gunzipSync(readFileSync(file)).toString());
    assert.ok(cases.length > 1000);
    for (const { keys, table } of cases) {
      const computed = computeTable(at(...keys.map(cppKey)), at(...fallbacks));
      assert.deepEqual(
        [...computed].map(([row, { label }]) => [row, label]),
        Object.entries(table),
        keys.join(),
      );
    }
  });

  test("takes the newest kernel of a key", () => {
    const [older, newer] = at("CPU", "CPU");
    assert.equal(computeTable([older, newer], []).get("CPU").source, newer);
  });

  test("a kernel at a bare functionality key fills no row, yet counts as a backend's", () => {
    const table = computeTable(at(IMPLICIT, "Dense", "Sparse"), []);
    assert.deepEqual(
      ["CPU", "AutogradCPU", "AutogradOther"].map((row) => table.get(row)?.label),
      ["math kernel", undefined, "ambiguous autogradother"],
    );
  });

  test("calls still meet an implicit composite kernel that came before the explicit one", () => {
    const labelAfter = (...keys) => replayTable([], at(...keys), at("AutogradCPU")).get("AutogradCPU").label;
    assert.equal(labelAfter(IMPLICIT, EXPLICIT), "math kernel");
    assert.equal(labelAfter(EXPLICIT, IMPLICIT), "backend fallback");
  });

  test("a sparse kernel after the composite one leaves AutogradOther as it was", () => {
    const labelAfter = (...keys) => replayTable([], at(...keys), []).get("AutogradOther").label;
    assert.equal(labelAfter(IMPLICIT, "SparseCPU"), "math kernel");
    assert.equal(labelAfter("SparseCPU", IMPLICIT), "ambiguous autogradother");
    assert.equal(labelAfter(IMPLICIT, "MkldnnCPU"), "ambiguous autogradother");
  });
});
