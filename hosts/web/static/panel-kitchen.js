// The kitchen's lists.
import { plainly, titled } from "./dom.js";
import { described, spaced, tables } from "./tables.js";

export const kitchen = {
  chart: "kitchen",
  name: "Lists",
  fits: (data) => Array.isArray(data.inventory) && Array.isArray(data.shopping_list),
  draw: (panel, data) => tables(panel, data, { ...LINES, recipe_ingredients: null }),
};

const amountOf = (row) => spaced(row.quantity, row.unit === "piece" ? null : row.unit);
const recipeOf = (row, data) => data.recipes?.find((recipe) => recipe.id != null && recipe.id === row.recipe_id)?.name;
const each = (line) => (rows, data) => rows.map((row) => line(row, data));

const LINES = {
  inventory: each((row) => ({
    title: row.name,
    amount: amountOf(row),
    notes: [row.location, row.expiry_date && `use by ${row.expiry_date}`, row.notes],
  })),
  shopping_list: each((row) => ({
    title: row.name,
    amount: amountOf(row),
    notes: [row.category, row.notes],
    done: row.is_purchased ?? false,
  })),
  tasks: each((row) => ({ title: row.title, amount: row.due_date, notes: [row.category], done: row.completed ?? false })),
  meal_plans: each((row, data) => ({
    title: recipeOf(row, data) ?? row.notes ?? titled(row.meal_type),
    amount: row.date,
    notes: [row.meal_type],
  })),
  cooking_log: each((row, data) => ({
    title: recipeOf(row, data) ?? "A meal",
    amount: row.cooked_at?.slice(0, 10),
    notes: [row.rating && `${row.rating} of 5`, row.notes],
  })),
  recipes: each((row, data) => ({
    title: row.name,
    amount: row.servings && `serves ${row.servings}`,
    notes: [
      row.cuisine,
      plainly(data.recipe_ingredients?.filter((part) => part.recipe_id === row.id).map((part) => part.name)),
    ],
  })),
  preferences: each((row) => ({ title: "Your household", notes: described(row) })),
};
