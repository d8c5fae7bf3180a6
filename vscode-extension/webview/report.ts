import type { Report } from "../src/messages";
import { element, jumping } from "./dom";

export function showReport({ title, sections, warnings, notes }: Report): void {
  const tables = sections
    .filter((section) => section.rows.length)
    .flatMap(({ heading, rows }) => {
      const lines = rows.map(({ label, value, uri, line }) => {
        const name = element("span", "", label);
        const start = { line, character: 0 };
        const first = uri ? jumping(name, uri, { start, end: start }) : name;
        return element("tr", "", element("th", "", first), element("td", "", value));
      });
      return [element("h2", "", heading), element("table", "", ...lines)];
    });
  document.body.replaceChildren(
    element("h1", "", title),
    ...warnings.map((warning) => element("p", "warning", warning)),
    ...tables,
    ...notes.map((note) => element("p", "note", note)),
  );
}
