// One bottle in a dialog. Each change is one of the chart's actions, so it is in the conversation and its log.
import { day, dialog, facts, fill, h, plainly } from "./dom.js";
import { spaced } from "./tables.js";
import { editablePrice, labelled, locale, t } from "./words.js";

const TYPES = ["Red", "White", "Rosé", "Sparkling", "Dessert", "Fortified"];
const FIELDS = {
  producer: "Producer",
  wine_name: "Wine",
  vintage: "Vintage",
  type: "Colour",
  region: "Region",
  country: "Country",
  appellation: "Appellation",
  grapes: "Grapes",
  size: "Size",
  location: "Location",
  price: "Price",
  currency: "Currency",
  source: "Source",
  purchase_date: "Purchase date",
  notes: "Notes",
};
const LABELS = ["type", "region", "country", "size"];
const DETAILS = { drink_window: "Drink", overview: "About", tasting_notes: "Tasting", pairing_notes: "Pairing" };

const detail = (name, value) => (name === "drink_window" && value ? `${value.start ?? t("now")}–${value.end ?? ""}` : value);

export const nameOf = (row) => spaced(row.wine_name?.startsWith(row.producer) ? null : row.producer, row.wine_name);

export function priceOf({ price, currency }) {
  if (!price || !currency) return price && editablePrice(price);
  return Number(price).toLocaleString(locale, { style: "currency", currency });
}

export class Bottle {
  body = h(".bottle");
  problem = h("p.notice", { role: "alert" });

  /** `perform(action)` resolves to what went wrong, if anything. */
  constructor(row, perform) {
    Object.assign(this, { row, perform });
    this.element = dialog(spaced(nameOf(row), row.vintage), this.body, this.problem);
    this.describe();
  }

  describe() {
    const { row } = this;
    const shown = { ...row, price: priceOf(row), purchase_date: day(row.purchase_date), currency: null };
    for (const name of LABELS) shown[name] = labelled(row[name]);
    const lines = Object.entries(FIELDS).map(([name, label]) => [t(label), plainly(shown[name])]);
    const details = Object.entries(DETAILS).map(([name, label]) => [t(label), detail(name, row.enrichment?.[name])]);
    const isHeld = row.id != null && !row.consumed_as;
    const button = (label, onclick, kind = "quiet") => h(`button.chip.${kind}`, { type: "button", onclick }, t(label));
    this.show(
      facts([...lines, [t(row.consumed_as === "given" ? "Given away" : "Drunk"), day(row.consumed_on)], ...details]),
      isHeld &&
        h(
          ".buttons",
          button("Edit", () => this.edit(), "primary"),
          button("Drink", () => this.drink()),
          button("Remove", () => this.remove()),
        ),
    );
  }

  edit() {
    const before = (name) => plainly(this.row[name]);
    const inputs = Object.keys(FIELDS).map((name) => {
      const choices = [...new Set(["", ...TYPES, before(name)])].map((type) => h("option", { value: type }, labelled(type)));
      const type = name === "purchase_date" ? "date" : "text";
      const input = name === "type" ? h("select", { name }, choices) : h("input", { name, type, autocomplete: "off" });
      input.value = name === "price" ? editablePrice(before(name)) : before(name);
      return [input, input.value];
    });
    // Only what was changed is sent, so that another tab's change to another field stays.
    const action = () => {
      const changed = inputs.filter(([input, was]) => input.value !== was);
      const fields = changed.map(([{ name, value }]) => [name === "type" ? "wine_type" : name, value]);
      return fields.length > 0 && { ...Object.fromEntries(fields), type: "edit_bottle" };
    };
    const labels = inputs.map(([input]) => h("label", h("span", t(FIELDS[input.name])), input));
    this.ask(h(".fields", labels), "Save", action);
  }

  drink() {
    const today = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
    const date = h("input", { type: "date", value: today, max: today, required: true });
    const how = h("select", h("option", t("Drunk")), h("option", t("Given away")));
    const action = () => ({ type: "drink_bottle", consumed_on: date.value, given: how.selectedIndex === 1 });
    const fields = h(".fields", h("label", h("span", t("It was")), how), h("label", h("span", t("On")), date));
    this.ask(fields, "Move to consumed", action);
  }

  remove() {
    const warning = h("p", t("Remove this bottle? It is not kept among those that were consumed."));
    this.ask(warning, "Remove it", () => ({ type: "remove_bottle" }), "danger");
    this.body.querySelector(".quiet").focus();
  }

  ask(content, label, action, kind = "primary") {
    const back = h("button.chip.quiet", { type: "button", onclick: () => this.describe() }, t("Cancel"));
    // The second click of a double click must not confirm what the first one only opened.
    const onclick = (event) => event.detail > 1 && event.preventDefault();
    const go = h(`button.chip.${kind}`, { type: "submit", onclick }, t(label));
    const fieldset = h("fieldset", content, h(".buttons", go, back));
    const onsubmit = async (event) => {
      event.preventDefault();
      const [chosen, focused] = [action(), document.activeElement];
      if (!chosen) return this.describe();
      fieldset.disabled = true;
      const problem = await this.perform({ ...chosen, bottle_id: this.row.id });
      fieldset.disabled = false;
      if (!problem) this.element.close();
      else focused.focus();
      fill(this.problem, problem).scrollIntoView({ block: "nearest" });
    };
    this.show(h("form.form", { onsubmit }, fieldset));
  }

  show(...content) {
    fill(this.problem);
    fill(this.body, content).querySelector("input, select, button")?.focus();
  }
}
