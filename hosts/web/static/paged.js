// One of the owner's lists, which the server searches, sorts and pages.
import { explained, request } from "./api.js";
import { fill, h, icon, searchBox } from "./dom.js";
import { empty } from "./tables.js";
import { locale, t } from "./words.js";

const PAGE = 50;
const ARROWS = { up: "M12 19V5M6 11l6-6 6 6", down: "M12 5v14M6 13l6 6 6-6" };

export class PagedList {
  query = { search: "", sort: "", offset: 0 };
  rows = h("ul.records");
  body = h(".records-body", this.rows);
  position = h("p.aside", { role: "status" });

  /**
   * `search` names the search box, and `orders` each sort. `line(row)` draws a row, and `nothing` is the title and hint
   * of an empty list. All words are given in English.
   */
  constructor(url, { label, search, orders = {}, line, nothing }) {
    Object.assign(this, { url, line, nothing });
    const button = (name, path, onclick) =>
      h("button.round", { type: "button", "aria-label": t(name), title: t(name), onclick }, icon(path));
    const options = Object.entries(orders).map(([value, name]) => h("option", { value }, t(name)));
    this.order = h("select", { "aria-label": t("Sort by"), onchange: () => this.sort(false) }, options);
    this.reverse = button("Reverse the order", ARROWS.up, () => this.sort(!this.isReversed));
    this.reverse.setAttribute("aria-pressed", false);
    this.query.sort = this.order.value;
    this.previous = button("Previous page", "M15 6l-6 6 6 6", () => this.turnTo(this.query.offset - PAGE));
    this.next = button("Next page", "M9 6l6 6-6 6", () => this.turnTo(this.query.offset + PAGE));
    this.rows.setAttribute("aria-label", t(label));
    this.element = h(
      ".paged",
      h(
        ".finder",
        searchBox(t(search), (text) => this.change({ search: text })),
        options.length > 0 && [this.order, this.reverse],
      ),
      this.body,
      (this.pager = h("footer", this.position, this.previous, this.next)),
    );
  }

  sort(isReversed) {
    this.isReversed = isReversed;
    fill(this.reverse, icon(isReversed ? ARROWS.down : ARROWS.up)).setAttribute("aria-pressed", isReversed);
    this.change({ sort: `${isReversed ? "-" : ""}${this.order.value}` });
  }

  turnTo(offset) {
    if (offset >= 0 && offset < this.total) this.change({ offset });
  }

  async change(changes) {
    Object.assign(this.query, { offset: 0 }, changes);
    await this.load().catch((error) => fill(this.position, explained(error)));
    this.body.scrollTop = 0;
  }

  async load() {
    const { query } = this;
    const mine = (this.latest = request(`${this.url}?${new URLSearchParams({ ...query, limit: PAGE })}`));
    const { rows, total } = await mine;
    if (mine !== this.latest) return;
    if (!rows.length && query.offset >= total && query.offset) {
      query.offset = Math.max(Math.ceil(total / PAGE) - 1, 0) * PAGE;
      return this.load();
    }
    const count = (number) => number.toLocaleString(locale);
    const last = query.offset + rows.length;
    const range = { first: count(query.offset + 1), last: count(last), total: count(total) };
    const position = total ? t("{first}–{last} of {total}", range) : t("None");
    if (position !== this.position.textContent) fill(this.position, position);
    this.total = total;
    // Not `disabled`, which would drop the focus on the last page.
    this.previous.setAttribute("aria-disabled", !query.offset);
    this.next.setAttribute("aria-disabled", last >= total);
    this.draw(rows);
  }

  draw(rows) {
    const shown = JSON.stringify([rows, Boolean(this.query.search)]);
    if (shown === this.shown) return;
    this.shown = shown;
    const focused = [...this.rows.children].findIndex((item) => item.contains(document.activeElement));
    fill(
      this.rows,
      rows.map((row) => h("li", this.line(row))),
    );
    const nothing = this.query.search ? ["Nothing matches.", "Try fewer words."] : this.nothing;
    if (!rows.length || !this.rows.isConnected) fill(this.body, rows.length ? this.rows : empty(...nothing.map((it) => t(it))));
    this.rows.children[Math.min(focused, rows.length - 1)]?.querySelector("button")?.focus({ preventScroll: true });
  }
}
