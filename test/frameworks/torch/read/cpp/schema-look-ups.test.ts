import assert from "node:assert/strict";
import { hoverAt } from "../../../../../server/src/workspace/queries/hover";
import { renameEdits, renamingOf } from "../../../../../server/src/workspace/queries/edits/rename";
import { targetAt } from "../../../../../server/src/workspace/queries/targets";
import { applyEdits, checkFindings, openFixture } from "../../../../support/fixture";

const OPS = `
      //- ops.cpp
      TORCH_LIBRARY(demo, m) { m.def("scale(Tensor x) -> Tensor", f); m.def("scale.out(Tensor x) -> Tensor", g); }`;

suite("look-ups of a schema in C++", () => {
  test("one that throws must name a defined op", async () => {
    const findings = await checkFindings(`${OPS}
      //- call.cpp
      constexpr char kScale[] = "demo::scale";
      void call(Dispatcher& d, const char* name) {
        d.findSchemaOrThrow(kScale, "out");
        d.findSchemaOrThrow(name, "");
        d.findSchemaOrThrow("demo::scale", "inplace");
        //                  ^^^^^^^^^^^^^ error torch/undefined-op
        d.findSchema({"demo::scale", "grad"}).value();
        //            ^^^^^^^^^^^^^ error torch/undefined-op
        d.findSchema(c10::OperatorName("demo::scale", "newer"));
        try { d.findSchemaOrThrow("demo::scale", "older"); } catch (...) {}
      }
    `);
    assert.match(findings[0].message, /This look-up throws\./);
  });

  test("hover and rename find the name", async () => {
    const { workspace, root, cursor } = await openFixture(`${OPS}
      //- call.h
      #pragma once
      inline void call() { static auto op = c10::Dispatcher::singleton().findSchema({"demo::sc$0ale", ""}); }
    `);
    assert.ok(hoverAt(workspace, cursor.file, cursor.offset));
    const renaming = renamingOf(workspace, targetAt(workspace, cursor.file, cursor.offset), String);
    const changed = await applyEdits(workspace, root, renameEdits(workspace, renaming, "grow", String));
    assert.match(changed["call.h"], /"demo::grow", ""/);
    assert.match(changed["ops.cpp"], /"grow\(/);
  });
});
