// The kitchen's lists. Each control sends an action to the chart, so its change is checked, logged and can be undone.
import { h, plainly, titled } from "./dom.js";
import { described, spaced, tables } from "./tables.js";

const PLACES = ["pantry", "fridge", "freezer", "counter", "cabinet"];

export const kitchen = {
  chart: "kitchen",
  name: "Lists",
  fits: (data) => Array.isArray(data.inventory) && Array.isArray(data.shopping_list),
  draw(panel, data) {
    panel.kitchen = data;
    const button = (type) =>
      h("button.chip", { type: "button", "data-key": type, onclick: () => panel.send({ type }) }, titled(type));
    return [h(".kitchen-tools", button("undo"), button("redo")), tables(panel, data, linesOf(panel, data))];
  },
};

const amountOf = (row) => spaced(row.quantity, row.unit === "piece" ? null : row.unit);
const each = (line) => (rows) => rows.map(line);

/** Controls are made by getters, so only for the lines that are shown. */
function linesOf(panel, data) {
  const recipes = new Map(data.recipes?.map((recipe) => [recipe.id, recipe.name]));
  const parts = Map.groupBy(data.recipe_ingredients ?? [], (part) => part.recipe_id);
  return {
    inventory: each((row) => ({
      title: row.name,
      notes: [row.expiry_date && `use by ${row.expiry_date}`, row.notes],
      get amount() {
        const edit = editor(panel, "inventory", row);
        return [quantity(row, edit), place(row, edit), remove(row, edit)];
      },
    })),
    shopping_list: each((row) => ({
      title: row.name,
      notes: [row.category, row.notes],
      done: row.is_purchased,
      get mark() {
        return checkbox(row, row.is_purchased, editor(panel, "shopping_list", row));
      },
      get amount() {
        return [amountOf(row), remove(row, editor(panel, "shopping_list", row))];
      },
    })),
    tasks: each((row) => ({
      title: row.title,
      notes: [row.category],
      done: row.completed,
      get mark() {
        return checkbox(row, row.completed, editor(panel, "tasks", row));
      },
      get amount() {
        return [row.due_date, remove(row, editor(panel, "tasks", row))];
      },
    })),
    meal_plans: each((row) => ({
      title: recipes.get(row.recipe_id) ?? row.notes ?? titled(row.meal_type),
      amount: row.date,
      notes: [row.meal_type, recipes.has(row.recipe_id) && row.notes],
    })),
    cooking_log: each((row) => ({
      title: recipes.get(row.recipe_id) ?? "A meal",
      amount: row.cooked_at?.slice(0, 10),
      notes: [row.rating && `${row.rating} of 5`, row.notes],
    })),
    recipes: each((row) => ({
      title: row.name,
      amount: row.servings && `serves ${row.servings}`,
      notes: [row.cuisine, plainly(parts.get(row.id)?.map((part) => part.name))],
    })),
    preferences: each((row) => ({ title: "Your household", notes: described(row) })),
    recipe_ingredients: null,
  };
}

/** Sends a change to the row. If it is not kept, the control goes back to what is stored. */
const editor = (panel, table, row) => async (change) => {
  const shown = panel.shown;
  const isTaken = await panel.send({ type: "edit_row", table, row: row.id, ...change });
  if (panel.shown !== shown) return;
  panel.shown = "stale"; // The next data is then drawn even if it is the same.
  if (!isTaken) panel.show(panel.kitchen);
};

const named = (row, what) => ({ "aria-label": spaced(what, row.name ?? row.title), "data-key": `${what} ${row.id}` });

const checkbox = (row, checked, edit) =>
  h("input", { type: "checkbox", checked, ...named(row, ""), onchange: ({ target }) => edit({ done: target.checked }) });

function quantity(row, edit) {
  const onchange = ({ target }) => {
    if (target.reportValidity()) edit({ quantity: target.valueAsNumber });
  };
  const limits = { min: 0, max: 1e9, step: "any", required: true };
  return [
    h("input", { type: "number", value: row.quantity, ...limits, ...named(row, "Quantity of"), onchange }),
    h("span.unit", row.unit === "piece" ? null : row.unit),
  ];
}

const place = (row, edit) =>
  h(
    "select",
    { ...named(row, "Place of"), onchange: ({ target }) => edit({ location: target.value }) },
    !row.location && h("option", { selected: true, disabled: true }, "–"),
    PLACES.map((name) => h("option", { selected: name === row.location }, name)),
  );

// The second click of a double click may land on the row that took this one's place.
const remove = (row, edit) =>
  h(
    "button.remove",
    { type: "button", ...named(row, "Remove"), onclick: (event) => event.detail <= 1 && edit({ remove: true }) },
  );
