import assert from "node:assert/strict";
import { applyFix, checkFindings } from "../../../support/fixture";
import { findingsOf, node, taper } from "../support";

const leaky = (attrs: string) => node("LeakyRelu", "DT_FLOAT", attrs);
const attr = (key: string, value = "f: 0.5") => `attr { key: "${key}" value { ${value} } }`;

suite("graph/unknown-attr", () => {
  test("a node may set its op's attrs and the runtime's, and a call any", () =>
    checkFindings(`
      //- m.pbtxt
      ${leaky(`${attr("alpha")} ${attr("_class")}`)}
      ${node("window", "DT_FLOAT", attr("width"))}
      ${node("PartitionedCall", undefined, attr("f", `func { name: "window" ${attr("width")} }`))}
      ${leaky(attr("slope"))}
      #          ^^^^^^^^^^^ warning graph/unknown-attr
      library { function { signature { name: "window" } } }
    `));

  test("an op of the files is checked unless a part of it is unread", async () => {
    const graph = node("Taper", "DT_FLOAT", attr("width"));
    const [{ message }] = await findingsOf({ "m.pbtxt": graph, "ops.cc": taper() });
    assert.match(message, /sets the attr width, which Taper lacks/);
    const unread = taper().replace(".Input", ".Attr(MoreAttrs()).Input");
    assert.deepEqual(await findingsOf({ "m.pbtxt": graph, "ops.cc": unread }), []);
  });

  test("a later release than the bundled one may have the attr", async () => {
    const [{ severity, fixes }] = await findingsOf({
      "m.pbtxt": `${leaky(attr("slope"))} versions { producer: 9000 }`,
    });
    assert.deepEqual({ severity, fixes }, { severity: "hint", fixes: [] });
  });

  test("changes to the nearest attr only where the value suits it", async () => {
    const changed = await applyFix({ "m.pbtxt": leaky(attr("alhpa")) }, "graph/unknown-attr", /Change/);
    assert.deepEqual(changed, { "m.pbtxt": leaky(attr("alpha")) });
    const [{ fixes }] = await findingsOf({ "m.pbtxt": leaky(attr("alhpa", "i: 1")) });
    assert.deepEqual(fixes, ["Remove the attr alhpa"]);
  });

  test("removes the attr with its separator, but no item of a list", async () => {
    const changed = await applyFix({ "m.pbtxt": leaky(`${attr("slope")},`) }, "graph/unknown-attr", /Remove/);
    assert.deepEqual(changed, { "m.pbtxt": leaky(" ").replace("   }", "  }") });
    const items = ["slope", "tilt"].map((key) => attr(key).slice("attr ".length));
    const findings = await findingsOf({ "m.pbtxt": leaky(`attr: [${items.join(", ")}]`) });
    assert.deepEqual(
      findings.map(({ fixes }) => fixes),
      [[], []],
    );
  });
});
