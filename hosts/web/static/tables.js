// Any data as folding lists, one for each of its tables.
import { h, plainly, titled } from "./dom.js";
import { labelled, locale, t } from "./words.js";

const MOST_ROWS = 200;

export const empty = (title, hint) => h(".empty", h("h3", title), h("p", hint));
export const spaced = (...parts) => parts.filter((part) => part != null && part !== "").join(" ");

/** `lines` has, by a table's name, a function from its rows and the data to its lines, or null to hide it. */
export function tables(panel, data, lines = {}) {
  const rowsOf = (value) => (Array.isArray(value) ? value : value && typeof value === "object" ? [value] : []);
  const shown = Object.entries(data)
    .map(([name, value]) => [name, rowsOf(value), Object.hasOwn(lines, name) ? lines[name] : anyLines])
    .filter(([, rows, linesOf]) => rows.length && linesOf);
  if (!shown.length) return empty(t("Nothing is stored yet."), t("What you add appears here."));
  return shown.map(([name, rows, linesOf]) => {
    const summary = [h("h3", labelled(titled(name))), h("span.aside", rows.length.toLocaleString(locale))];
    return h(
      "article.sheet",
      { "data-table": name },
      panel.fold(name, summary, true, () => list(linesOf(rows, data))),
    );
  });
}

/** A line has a title, an amount and notes. It may have elements too: a `mark` before it and `controls` after. */
export function list(lines) {
  const items = lines
    .slice(0, MOST_ROWS)
    .map(({ title, amount, notes, done, mark, controls }) =>
      h(
        "li",
        { "data-done": done == null ? null : String(Boolean(done)) },
        mark,
        h("span.name", title),
        h("span.amount", amount),
        h("span.aside", (notes ?? []).filter(Boolean).join(" · ")),
        controls,
      ),
    );
  return [
    h("ul.rows", items),
    lines.length > MOST_ROWS && h("p.aside", t("and {count} more", { count: (lines.length - MOST_ROWS).toLocaleString(locale) })),
  ];
}

export function described(row) {
  const fields = Object.entries(row).filter(([name, value]) => !/(^|_)id$/.test(name) && plainly(value));
  return fields.map(([name, value]) => `${labelled(titled(name))}: ${plainly(value)}`);
}

const anyLines = (rows) => rows.map(anyLine);

function anyLine(row) {
  if (!row || typeof row !== "object") return { title: plainly(row) };
  const { name, title, label, ...rest } = row;
  return { title: plainly(name ?? title ?? label), notes: described(rest) };
}
