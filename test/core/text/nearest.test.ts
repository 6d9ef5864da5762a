import assert from "node:assert/strict";
import { nearest } from "../../../server/src/core/text/nearest";

suite("nearest", () => {
  test("case costs nothing, and a swap less than any other slip", () => {
    assert.equal(nearest("cuda", ["CPU", "CUDA"]), "CUDA");
    assert.equal(nearest("rleu", ["leu", "relu"]), "relu");
  });

  test("a word that is like none has no guess", () => {
    assert.equal(nearest("scale", ["shift", "rotate"]), undefined);
  });
});
