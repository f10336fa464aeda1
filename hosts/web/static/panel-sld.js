// The single-line drawing, and its editor. Every edit is a call_tool action, so it is checked, logged and undoable.
import { explained, request } from "./api.js";
import { counted, fill, h, zoomButtons } from "./dom.js";
import { Canvas } from "./panel-sld-canvas.js";
import { connectorForm, itemForm } from "./panel-sld-form.js";

const fits = (data) => Array.isArray(data.sheets) && "totalItems" in data;

export const sld = { chart: "sld", name: "Drawing", fits, draw };

function draw(panel, data) {
  panel.editor ??= new Editor(panel);
  panel.editor.update(data);
  return panel.editor.element;
}

const HINT = "Select an item or a cable to change it. To connect, choose one point and then another.";

class Editor {
  /** An item's id, or a connector's far end, which outlasts its index. */
  selected = null;
  /** The point at which a connection has been begun. */
  from = null;
  tools = h("header");
  hint = h("p.aside", { role: "status" }, HINT);
  /** A narrow screen hides the chat, so its answer to an edit is repeated here. */
  answer = h("p.answer", { role: "status", dir: "auto" });
  listener = new MutationObserver((changes) => this.repeat(changes.flatMap((change) => [...change.addedNodes])));
  form = h("section.properties", { "aria-label": "Properties", hidden: true });

  constructor(panel) {
    this.panel = panel;
    this.canvas = new Canvas({
      select: (key) => this.select(key),
      point: (item, point) => this.connect(item, point),
      move: (item, x, y) => this.call("move_items", { moves: [{ itemId: item.id, x, y }] }),
      remove: () => this.remove(),
    });
    const zoom = zoomButtons((factor) => this.canvas.zoom(factor));
    this.element = h(".drawing", this.tools, h(".paper", this.canvas.element, zoom), this.answer, this.hint, this.form);
  }

  call = (tool, args = {}) => this.send({ type: "call_tool", tool, args });

  send(action) {
    fill(this.answer);
    this.listener.observe(document.querySelector(".chat [role=log]"), { childList: true });
    return this.panel.send(action);
  }

  repeat(messages) {
    const said = messages.findLast((message) => message.matches(".agent"))?.querySelector("p, .bubble");
    if (!said) return;
    this.listener.disconnect();
    fill(this.answer, said.textContent);
    this.answer.classList.toggle("refused", Boolean(said.closest("[data-failed]:not([data-failed=false])")));
  }

  async update(data) {
    const focused = this.element.contains(document.activeElement) && document.activeElement.dataset.key;
    const scrolled = this.form.scrollTop; // The panel is about to take the editor off the page and put it back.
    const asked = (this.asked = request(`${this.panel.url}?format=editor`));
    try {
      const sheet = await asked;
      if (asked !== this.asked) return;
      const known = new Set(this.sheet?.items.map((item) => item.id));
      const added = sheet.sheetId === this.sheet?.sheetId ? sheet.items.filter((item) => !known.has(item.id)) : [];
      this.sheet = sheet;
      this.drawTools(data);
      const about = `${counted(sheet.items.length, "item")} · ${counted(sheet.connectors.length, "connector")}`;
      this.canvas.show(sheet, `The drawing: ${about}`);
      this.select(this.isAdding && added.length ? added[0].id : this.selected);
      this.isAdding = false;
      this.form.scrollTop = scrolled;
      if (focused) this.element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
    } catch (error) {
      fill(this.hint, explained(error));
    }
  }

  drawTools({ sheets, activeSheetId }) {
    const button = (label, onclick) => h("button", { type: "button", "data-key": label, onclick }, label);
    const kinds = Object.keys(this.sheet.library).map((name) => h("option", { selected: name === this.kind }, name));
    const palette = h("select", { "aria-label": "Component", onchange: () => (this.kind = palette.value) }, kinds);
    const pages = sheets.map(({ sheetId, name }) =>
      h("option", { value: sheetId, selected: sheetId === activeSheetId }, name),
    );
    const open = (event) => this.call("set_active_sheet", { sheetId: event.target.value });
    const link = (label, format, download) => h("a", { href: `${this.panel.url}?format=${format}`, download }, label);
    fill(
      this.tools,
      sheets.length > 1 && h("select", { "aria-label": "Sheet", "data-key": "sheet", onchange: open }, pages),
      palette,
      button("Add", () => this.add(palette.value)),
      button("Tidy", () => this.call("auto_layout_active_sheet")),
      button("Check", () => this.call("validate_diagram")),
      button("Undo", () => this.send({ type: "undo" })),
      button("Redo", () => this.send({ type: "redo" })),
      h("span", link("Save", "svg", "drawing.svg"), link("Materials", "csv", "materials.csv")),
    );
  }

  /** Under all that is there, so that it covers nothing. */
  add(itemName) {
    const { items } = this.sheet;
    const bottom = items.reduce((most, item) => Math.max(most, item.box[3]), -Infinity);
    const x = (items.find((item) => item.id === this.selected) ?? items.at(-1))?.position.x;
    this.isAdding = true;
    this.call("add_item_to_diagram", items.length ? { itemName, x, y: bottom + 100 } : { itemName });
  }

  select(key) {
    const { items, connectors } = this.sheet;
    const item = items.find((each) => each.id === key);
    const connector = connectors.find((each) => Canvas.keyOf(each) === key);
    this.selected = item || connector ? key : null;
    this.removal = item
      ? ["delete_item_from_diagram", { itemId: item.id }]
      : connector && ["delete_connector", { connectorIndex: connector.index }];
    this.from = null;
    fill(this.hint, HINT);
    fill(this.form, item ? itemForm(this, item) : connector && connectorForm(this, connector));
    this.form.hidden = !this.selected;
    this.canvas.mark(this.selected);
  }

  /** A refused edit brings no new data, so the form is put back to what is stored. */
  async edit(tool, args) {
    const before = this.panel.shown;
    await this.call(tool, args);
    const isUnchanged = JSON.stringify(await request(this.panel.url).catch(() => null)) === before;
    if (isUnchanged) this.select(this.selected);
  }

  remove() {
    const removal = this.removal;
    this.select(null);
    if (removal) this.call(...removal);
  }

  connect(item, point) {
    const from = this.from;
    this.select(this.selected);
    if (!from) {
      this.from = { item, point };
      this.canvas.mark(`${item.id} at ${point}`);
      fill(this.hint, `From ${point} of ${item.title}: now choose the other point, or press Escape.`);
    } else if (from.item.id !== item.id) {
      const source = { sourceItemId: from.item.id, sourcePointKey: from.point };
      this.call("connect_items", { ...source, targetItemId: item.id, targetPointKey: point });
    }
  }
}
