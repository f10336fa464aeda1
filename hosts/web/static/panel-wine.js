// The cellar. Bottles that are alike share a row.
import { counted } from "./dom.js";
import { spaced, tables } from "./tables.js";

export const wine = {
  chart: "wine",
  name: "Cellar",
  fits: (data) => Array.isArray(data.bottles),
  draw: (panel, data) => tables(panel, data, { bottles: (rows) => grouped(rows).map(bottle) }),
};

const wineOf = (row) => spaced(row.producer, row.wine_name !== row.producer ? row.wine_name : null, row.vintage);

const bottle = (row) => ({
  title: wineOf(row),
  amount: counted(row.count, "bottle"),
  notes: [row.region, row.size, row.location],
});

function grouped(bottles) {
  const alike = new Map();
  for (const bottle of bottles) {
    const key = JSON.stringify([wineOf(bottle), bottle.size, bottle.location]);
    alike.set(key, { ...bottle, count: (alike.get(key)?.count ?? 0) + 1 });
  }
  return [...alike.values()];
}
