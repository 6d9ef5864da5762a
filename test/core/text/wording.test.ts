import assert from "node:assert/strict";
import { sentencesOf } from "../../../server/src/core/text/wording";

suite("the sentences of a message", () => {
  for (const sentences of [
    ["demo::scale.out has two CPU kernels.", "fast replaces slow.", "(Configuration: cuda.)", "Check it."],
    ["No op is named Scal.", "Did you mean Scale?", "This holds when FAST is set."],
    ['The node "a. b" sets `x. y`.', "The schema is f(Tensor? X, ...) -> Tensor."],
    ['An open " ends nothing.', "Nor does a last word"],
  ])
    test(sentences[0], () => assert.deepEqual(sentencesOf(sentences.join(" ")), sentences));
});
