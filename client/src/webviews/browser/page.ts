import type { PageLine, PagePhrase, PageSection } from "../../../../server/src/lsp/protocol";
import type { Contents } from "../messages";
import { element } from "./element";
import { onContent, openSource } from "./host";

const TAGS = { code: "code", strong: "strong", muted: "small", struck: "s" } as const;
const LONGEST_UNBROKEN = 22;

const main = element("main");
document.body.append(main);

onContent<Contents["page"]>(({ title, signature, sections }) => {
  if (main.querySelector("h1")?.textContent !== title) window.scrollTo(0, 0);
  main.replaceChildren(
    element("h1", {}, title),
    ...(signature ? [element("pre", {}, signature)] : []),
    ...sections.map(drawSection),
  );
});

function drawSection({ title, columns, rows = [], notes = [] }: PageSection): HTMLElement {
  const section = element("section");
  if (title) section.append(element("h2", {}, title));
  if (rows.length > 0) {
    const table = section.appendChild(element("table"));
    if (columns) table.createTHead().append(element("tr", {}, ...columns.map((name) => element("th", {}, name))));
    const body = table.createTBody();
    for (const row of rows) body.append(element("tr", {}, ...row.map((line) => drawLine("td", line))));
  }
  for (const note of notes) section.append(drawLine("p", note));
  return section;
}

function drawLine(tag: "td" | "p", line: PageLine): HTMLElement {
  return element(tag, {}, ...line.map(drawPhrase));
}

function drawPhrase({ text, style, location }: PagePhrase): Node {
  const styled = element(style ? TAGS[style] : "span", {}, ...withBreaks(text));
  if (!location) return styled;
  const link = element("a", { role: "link", tabindex: 0 }, styled);
  link.addEventListener("click", () => openSource(location));
  link.addEventListener("keydown", ({ key }) => key === "Enter" && openSource(location));
  return link;
}

/** Lets a long name wrap between its words, so that it does not push the last column out of a narrow panel. */
function withBreaks(text: string): (Node | string)[] {
  return text
    .split(/(?<=\s)/)
    .flatMap((word) =>
      word.length <= LONGEST_UNBROKEN
        ? [word]
        : word.split(/(?<=::|_|<)|(?<=[a-z])(?=[A-Z])/).flatMap((part) => [part, element("wbr")]),
    );
}
