// What lies beside the chat, or behind tabs on a phone: the owner's data and the inspector.
import { address, explained, request } from "./api.js";
import { fill, h } from "./dom.js";
import { Inspector } from "./inspector.js";
import { Panel, panelName } from "./panels.js";

const [main, tabs, side] = ["main", "views", "side"].map((id) => document.getElementById(id));
const wide = matchMedia("(min-width: 900px)");
let preferred;

export class Side {
  views = new Map();

  constructor(chart, conversation, inspects, signal) {
    this.signal = signal;
    if (chart.data) {
      const panel = new Panel(address(chart.name, "data"));
      this.views.set("data", { name: panelName(chart.name), load: async () => (panel.show(await request(panel.url)), panel.element) });
    }
    if (inspects) {
      let inspector;
      const load = async () => {
        inspector ??= new Inspector(await request(address(chart.name, "diagrams")));
        const inspection = await request(address(chart.name, "conversations", conversation, "inspection"));
        // It must be on the page before it can scroll to the step.
        return { element: inspector.element, placed: () => inspector.show(inspection) };
      };
      this.views.set("inspector", { name: "Inspector", load });
    }
    const named = [["chat", "Chat"], ...[...this.views].map(([id, view]) => [id, view.name])];
    fill(tabs, named.map(([id, name]) => h("button", { type: "button", "data-view": id, onclick: () => this.choose((preferred = id)) }, name)));
    fill(side);
    main.toggleAttribute("data-alone", !this.views.size);
    const start = () => this.choose(!wide.matches ? "chat" : this.views.has(preferred) ? preferred : ([...this.views.keys()][0] ?? "chat"));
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

  /** Loads one at a time, and once more if there was a change meanwhile. */
  async refresh() {
    this.isStale = true;
    if (this.isLoading) return;
    this.isLoading = true;
    while (this.isStale) {
      this.isStale = false;
      const id = this.chosen;
      const loaded = await this.views.get(id)?.load().catch((error) => h("p.empty", explained(error)));
      if (!loaded || id !== this.chosen || this.signal.aborted) continue;
      const element = loaded.element ?? loaded;
      if (!element.isConnected) fill(side, element);
      loaded.placed?.();
    }
    this.isLoading = false;
  }
}
