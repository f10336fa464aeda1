// The cellar: its bottles, those that were consumed, and the remembered wines.
import { Bottle, nameOf, priceOf } from "./bottle.js";
import { day, fill, h } from "./dom.js";
import { PagedList } from "./paged.js";
import { labelled, t } from "./words.js";

export const wine = { chart: "wine", name: "Cellar", open: (url, perform) => new Cellar(url, perform) };

const ORDERS = {
  wine: "Name",
  vintage: "Vintage",
  region: "Region",
  type: "Colour",
  location: "Location",
  price: "Price",
  purchase_date: "Purchase date",
  added: "Date added",
};

class Cellar {
  place = h(".place");

  constructor(url, perform) {
    const line = (notes) => (row) => record(row, notes(row), () => new Bottle(row, perform));
    this.lists = {
      "In the cellar": new PagedList(`${url}/bottles`, {
        label: "Bottles",
        search: "Search bottles",
        orders: ORDERS,
        line: line((row) => [row.size !== "Standard" && labelled(row.size), row.location]),
        nothing: ["The cellar is empty.", "Name a wine in the chat to add its first bottle."],
      }),
      Consumed: new PagedList(`${url}/consumed`, {
        label: "Consumed bottles",
        search: "Search consumed bottles",
        orders: { consumed_on: "Date consumed", ...ORDERS },
        line: line((row) => [`${t(row.consumed_as === "given" ? "Given away" : "Drunk")} ${day(row.consumed_on)}`]),
        nothing: ["Nothing has been drunk yet.", "A bottle that you drink or give away is kept here."],
      }),
      Remembered: new PagedList(`${url}/remembered`, {
        label: "Remembered wines",
        search: "Search remembered wines",
        line: line(() => []),
        nothing: ["No wines are remembered.", "Choose Remember after a search to keep one here."],
      }),
    };
    const choose = (name) => this.choose(name).change({});
    this.tabs = Object.keys(this.lists).map((name) => h("button", { type: "button", onclick: () => choose(name) }, t(name)));
    const save = (format) =>
      h(
        "a",
        { href: `${url}?format=${format.toLowerCase()}`, download: `cellar.${format.toLowerCase()}`, "aria-label": t("Export {format}", { format }) },
        format,
      );
    this.element = h(
      ".panel.cellar",
      h(
        "header",
        h(".segments", { role: "group", "aria-label": t("Lists") }, this.tabs),
        h(".export", h("span.aside", { "aria-hidden": "true" }, t("Export")), save("CSV"), save("JSON")),
      ),
      this.place,
    );
    this.choose("In the cellar");
  }

  choose(name) {
    Object.keys(this.lists).forEach((each, at) => this.tabs[at].setAttribute("aria-pressed", each === name));
    fill(this.place, (this.list = this.lists[name]).element);
    return this.list;
  }

  load() {
    return this.list.load();
  }
}

function record(row, notes, onclick) {
  return h(
    "button",
    { type: "button", "data-type": row.type, "aria-haspopup": "dialog", onclick },
    h("span.name", { dir: "auto" }, nameOf(row)),
    h("span.amount", row.vintage),
    h("span.aside", [labelled(row.type), labelled(row.region), ...notes].filter(Boolean).join(" · ")),
    h("span.aside.amount", priceOf(row)),
  );
}
