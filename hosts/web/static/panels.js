// The owner's data beside the chat. The view is chosen by the data's shape, so any chart's tables are shown.
import { fill, h } from "./dom.js";
import { kitchen } from "./panel-kitchen.js";
import { sld } from "./panel-sld.js";
import { story } from "./panel-story.js";
import { wine } from "./panel-wine.js";
import { tables } from "./tables.js";

/**
 * A view has its chart, its tab's name, `fits(data)`, and `draw(panel, data)`, which gives the elements.
 * One that pages its data has `open(url, perform)` instead, which gives an object with an `element` and `load()`.
 */
const VIEWS = [sld, story, kitchen, wine];

export const viewOf = (chart) => VIEWS.find((view) => view.chart === chart);

export class Panel {
  element = h(".panel", { tabindex: 0 });
  /** Which folds the user has opened or closed, so that new data leaves them as they are. */
  folds = new Map();
  seen = new Map();

  constructor(url, deliver) {
    this.url = url;
    this.deliver = deliver;
  }

  show(data) {
    const text = JSON.stringify(data);
    if (text === this.shown) return;
    const focused = this.element.contains(document.activeElement) && document.activeElement.dataset.key;
    fill(this.element, (VIEWS.find((view) => view.fits?.(data))?.draw ?? tables)(this, data));
    // A control with a data-key keeps the focus when it is drawn again.
    if (focused) this.element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
    this.shown = text;
  }

  /**
   * Sends an action to the chart, once those before it are done. Resolves to whether it was taken.
   * A refusal is shown in the chat, and new data is drawn when it comes.
   */
  send(action) {
    return (this.sent = Promise.resolve(this.sent).then(() => this.deliver(action)));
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

  openIfChanged(key, value, isWorthOpening) {
    if (this.shown && this.seen.get(key) !== value && isWorthOpening) this.folds.set(key, true);
    this.seen.set(key, value);
  }
}
