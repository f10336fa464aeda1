// The owner's data beside the chat. The view is chosen by the data's shape, so any chart's tables are shown.
import { counted, fill, h, plainly, titled, zoomButtons } from "./dom.js";

const MOST_ROWS = 200;
const NAMES = new Map([
  ["story", "Canvas"],
  ["kitchen", "Lists"],
  ["sld", "Drawing"],
  ["wine", "Cellar"],
]);

export const panelName = (chart) => NAMES.get(chart) ?? "Data";

export class Panel {
  element = h(".panel", { tabindex: 0 });
  /** Which folds the user has opened or closed, so that new data leaves them as they are. */
  folds = new Map();
  seen = new Map();
  zoom = 1;

  constructor(url) {
    this.url = url;
  }

  show(data) {
    const text = JSON.stringify(data);
    if (text === this.shown) return;
    if (Array.isArray(data.sheets) && "totalItems" in data) fill(this.element, this.drawing(data));
    else fill(this.element, Array.isArray(data.nodes) ? this.canvas(data.nodes) : this.tables(data));
    this.shown = text;
  }

  fold(key, summary, open, content) {
    const body = h("");
    const draw = () => element.open && !body.firstChild && fill(body, content());
    const element = h(
      "details",
      { open: this.folds.get(key) ?? open, ontoggle: draw },
      h("summary", { onclick: () => this.folds.set(key, !element.open) }, summary),
      body,
    );
    draw();
    return element;
  }

  canvas(nodes) {
    if (!nodes.length) return empty("The canvas is empty.", "Documents appear here as you make them.");
    return nodes.map((node, at) => {
      const sections = node.sections ?? [];
      for (const { id, content } of sections) this.openIfChanged(`${node.id} ${id}`, content ?? "", content);
      this.openIfChanged(node.id, JSON.stringify(node), true);
      const about = [
        node.format && titled(node.format),
        sections.length && counted(sections.length, "section"),
        counted(node.word_count ?? 0, "word"),
      ];
      const summary = [h("h3", node.label), h("span.aside", about.filter(Boolean).join(" · "))];
      return h(
        "article.sheet",
        this.fold(node.id, summary, at === nodes.length - 1, () =>
          sections.map((section) => this.section(node, section)),
        ),
      );
    });
  }

  openIfChanged(key, value, isWorthOpening) {
    if (this.shown && this.seen.get(key) !== value && isWorthOpening) this.folds.set(key, true);
    this.seen.set(key, value);
  }

  section(node, { id, name, content, summary, level }) {
    const words = content?.match(/\S+/g)?.length ?? 0;
    const heading = [h("span", name), h("span.aside", words ? counted(words, "word") : "unwritten")];
    const body = () =>
      words ? h("p.prose", { dir: "auto" }, content) : h("p.aside", summary || "Nothing is written here yet.");
    const element = this.fold(`${node.id} ${id}`, heading, words > 0 && node.word_count < 600, body);
    element.className = "section";
    element.style.setProperty("--level", (level ?? 1) - 1);
    return element;
  }

  drawing({ sheets, totalItems, totalConnectors }) {
    if (!totalItems) return empty("The drawing is empty.", "Items appear here as you add them.");
    // As a picture, the drawing can run nothing.
    const source = `${this.url}?format=svg&version=${performance.timeOrigin + performance.now()}`;
    const about = [
      counted(sheets.length, "sheet"),
      counted(totalItems, "item"),
      counted(totalConnectors, "connector"),
    ].join(" · ");
    const picture = h("img", { src: source, alt: `The drawing: ${about}` });
    const resize = (factor) => {
      this.zoom = Math.min(8, Math.max(0.5, factor ? this.zoom * factor : 1));
      picture.style.width = `${this.zoom * 100}%`;
    };
    resize(1);
    const save = h("a", { href: source, download: "drawing.svg" }, "Save");
    return h(
      ".drawing",
      h("header", h("span.aside", about), save, zoomButtons(resize)),
      h(".paper", { tabindex: 0 }, picture),
    );
  }

  tables(data) {
    const rowsOf = (value) => (Array.isArray(value) ? value : value && typeof value === "object" ? [value] : []);
    const tables = Object.entries(data)
      .map(([name, value]) => [name, rowsOf(value)])
      .filter(([name, rows]) => rows.length && name !== "recipe_ingredients");
    if (!tables.length) return empty("Nothing is stored yet.", "What you add appears here.");
    return tables.map(([name, rows]) => {
      const lines = () =>
        (name === "bottles" ? grouped(rows) : rows).map((row) => (LINES.get(name) ?? anyLine)(row, data));
      const summary = [h("h3", titled(name)), h("span.aside", rows.length.toLocaleString())];
      return h(
        "article.sheet",
        { "data-table": name },
        this.fold(name, summary, true, () => list(lines())),
      );
    });
  }
}

const empty = (title, hint) => h(".empty", h("h3", title), h("p", hint));

function list(lines) {
  const items = lines
    .slice(0, MOST_ROWS)
    .map(({ title, amount, notes, done }) =>
      h(
        "li",
        { "data-done": done == null ? null : String(Boolean(done)) },
        h("span.name", title),
        h("span.amount", amount),
        h("span.aside", (notes ?? []).filter(Boolean).join(" · ")),
      ),
    );
  return [
    h("ul.rows", items),
    lines.length > MOST_ROWS && h("p.aside", `and ${(lines.length - MOST_ROWS).toLocaleString()} more`),
  ];
}

const spaced = (...parts) => parts.filter((part) => part != null && part !== "").join(" ");
const amountOf = (row) => spaced(row.quantity, row.unit === "piece" ? null : row.unit);
const recipeOf = (row, data) => data.recipes?.find((recipe) => recipe.id != null && recipe.id === row.recipe_id)?.name;
const wineOf = (row) => spaced(row.producer, row.wine_name !== row.producer ? row.wine_name : null, row.vintage);

const LINES = new Map(
  Object.entries({
    inventory: (row) => ({
      title: row.name,
      amount: amountOf(row),
      notes: [row.location, row.expiry_date && `use by ${row.expiry_date}`, row.notes],
    }),
    shopping_list: (row) => ({
      title: row.name,
      amount: amountOf(row),
      notes: [row.category, row.notes],
      done: row.is_purchased ?? false,
    }),
    tasks: (row) => ({ title: row.title, amount: row.due_date, notes: [row.category], done: row.completed ?? false }),
    meal_plans: (row, data) => ({
      title: recipeOf(row, data) ?? row.notes ?? titled(row.meal_type),
      amount: row.date,
      notes: [row.meal_type],
    }),
    cooking_log: (row, data) => ({
      title: recipeOf(row, data) ?? "A meal",
      amount: row.cooked_at?.slice(0, 10),
      notes: [row.rating && `${row.rating} of 5`, row.notes],
    }),
    recipes: (row, data) => ({
      title: row.name,
      amount: row.servings && `serves ${row.servings}`,
      notes: [
        row.cuisine,
        plainly(data.recipe_ingredients?.filter((part) => part.recipe_id === row.id).map((part) => part.name)),
      ],
    }),
    preferences: (row) => ({ title: "Your household", notes: described(row) }),
    bottles: (row) => ({
      title: wineOf(row),
      amount: counted(row.count, "bottle"),
      notes: [row.region, row.size, row.location],
    }),
  }),
);

function described(row) {
  const fields = Object.entries(row).filter(([name, value]) => !/(^|_)id$/.test(name) && plainly(value));
  return fields.map(([name, value]) => `${titled(name)}: ${plainly(value)}`);
}

function anyLine(row) {
  if (!row || typeof row !== "object") return { title: plainly(row) };
  const { name, title, label, ...rest } = row;
  return { title: plainly(name ?? title ?? label ?? wineOf(row)), notes: described(rest) };
}

function grouped(bottles) {
  const alike = new Map();
  for (const bottle of bottles) {
    const key = JSON.stringify([wineOf(bottle), bottle.size, bottle.location]);
    alike.set(key, { ...bottle, count: (alike.get(key)?.count ?? 0) + 1 });
  }
  return [...alike.values()];
}
