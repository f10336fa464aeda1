// What lies beside the chat, or behind tabs on a phone: the owner's data and the inspector.
import { address, explained, request } from "./api.js";
import { fill, h } from "./dom.js";
import { Inspector } from "./inspector.js";
import { Panel, viewOf } from "./panels.js";
import { t } from "./words.js";

const [main, tabs, side] = ["main", "views", "side"].map((id) => document.getElementById(id));
const wide = matchMedia("(min-width: 900px)");
let preferred;

export class Side {
  views = new Map();

  constructor(chart, conversation, inspects, chat, signal) {
    this.signal = signal;
    if (chart.data) this.views.set("data", dataView(chart, chat));
    if (inspects) this.views.set("inspector", inspectorView(chart, conversation));
    const named = [["chat", "Chat"], ...[...this.views].map(([id, view]) => [id, view.name])];
    fill(
      tabs,
      named.map(([id, name]) =>
        h("button", { type: "button", "data-view": id, onclick: () => this.choose((preferred = id)) }, t(name)),
      ),
    );
    fill(side);
    main.toggleAttribute("data-alone", !this.views.size);
    const start = () =>
      this.choose(
        !wide.matches ? "chat" : this.views.has(preferred) ? preferred : ([...this.views.keys()][0] ?? "chat"),
      );
    wide.addEventListener("change", start, { signal });
    start();
  }

  choose(id) {
    main.dataset.view = this.chosen = id;
    for (const tab of tabs.children) tab.setAttribute("aria-pressed", tab.dataset.view === id);
    this.refresh();
  }

  /** The inspector shows every step. Data may be large, so it waits until the work is done. */
  follow(state) {
    if (state.input_enabled || this.chosen === "inspector") this.refresh();
  }

  followOthers() {
    if (this.chosen === "data") this.refresh();
  }

  /** Loads one at a time, and once more if there was a change meanwhile. */
  async refresh() {
    this.isStale = true;
    if (this.isLoading) return;
    this.isLoading = true;
    while (this.isStale) {
      this.isStale = false;
      const id = this.chosen;
      const place = (element) =>
        id === this.chosen && !this.signal.aborted && !element.isConnected && fill(side, element);
      await this.views
        .get(id)
        ?.load(place)
        .catch((error) => place(h("p.empty", explained(error))));
    }
    this.isLoading = false;
  }
}

function dataView(chart, { send, perform }) {
  const view = viewOf(chart.name);
  const panel = new Panel(address(chart.name, "data"), send);
  let paged = view?.open?.(panel.url, perform);
  const load = async (place) => {
    // Another chart may have this name, and not these lists.
    await paged?.load().catch((error) => (error.status === 404 ? (paged = null) : Promise.reject(error)));
    if (paged) return place(paged.element);
    panel.show(await request(panel.url));
    place(panel.element);
  };
  return { name: view?.name ?? "Data", load };
}

function inspectorView(chart, conversation) {
  let inspector;
  const load = async (place) => {
    inspector ??= new Inspector(await request(address(chart.name, "diagrams")));
    const inspection = await request(address(chart.name, "conversations", conversation, "inspection"));
    inspector.element.lang = "en";
    place(inspector.element); // It must be on the page before it can scroll to the step.
    inspector.show(inspection);
  };
  return { name: "Inspector", load };
}
