// One sheet, to pan, zoom and point at. The server draws it; this lays the things that can be chosen over the picture.
import { fill, shape } from "./dom.js";

/** At this scale an item's label is about ten pixels high. */
const READABLE = 0.85;
const [SMALLEST, LARGEST] = [0.02, 4];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const build = ([tag, attributes, content]) =>
  shape(tag, attributes, Array.isArray(content) ? content.map(build) : content);

export class Canvas {
  static keyOf = (connector) => `${connector.targetItemId} from ${connector.targetPointKey}`;

  world = shape("g", {});
  element = shape("svg", { tabindex: 0, role: "group", "aria-label": "Sheet", "data-key": "canvas" }, this.world);
  /** Where the sheet's origin is in the frame, in pixels. Until the user moves it, it follows the drawing. */
  view = { x: 0, y: 0, scale: 1 };
  targets = new Map();

  constructor(on) {
    this.on = on;
    this.element.addEventListener("pointerdown", (event) => this.press(event));
    this.element.addEventListener("keydown", (event) => this.key(event));
    this.element.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    new ResizeObserver(() => this.settle()).observe(this.element);
  }

  show(sheet, label) {
    this.isMoved &&= sheet.sheetId === this.sheet.sheetId;
    this.sheet = sheet;
    this.targets.clear();
    const titles = new Map(sheet.items.map((item) => [item.id, item.title]));
    const wired = new Set(
      sheet.connectors.flatMap((c) => [
        `${c.sourceItemId} at ${c.sourcePointKey}`,
        `${c.targetItemId} at ${c.targetPointKey}`,
      ]),
    );
    const cables = sheet.connectors.map((c) => {
      const name = `${c.materialType} from ${titles.get(c.sourceItemId)} to ${titles.get(c.targetItemId)}`;
      return this.target("polyline", { points: c.route.join(" ") }, Canvas.keyOf(c), name);
    });
    const boxes = sheet.items.map((item) => {
      const [left, top, right, bottom] = item.box;
      const place = { x: left - 4, y: top - 4, width: right - left + 8, height: bottom - top + 8, rx: 6 };
      return this.target("rect", place, item.id, item.title, { item });
    });
    const points = sheet.items.flatMap((item) =>
      Object.entries(item.points)
        .map(([point, [cx, cy]]) => [`${item.id} at ${point}`, point, { cx, cy, r: 7 }])
        .filter(([key]) => !wired.has(key))
        .map(([key, point, place]) => this.target("circle", place, key, `${point} of ${item.title}`, { item, point })),
    );
    const picture = shape("g", { role: "img", "aria-label": label }, build(sheet.picture));
    fill(this.world, picture, shape("g", { class: "targets" }, cables, boxes, points));
    this.settle();
  }

  target(tag, place, key, name, more = {}) {
    const attributes = { ...place, tabindex: 0, role: "button", "aria-label": name, "data-key": key };
    const element = shape(tag, attributes, shape("title", {}, name));
    this.targets.set(key, { element, key, ...more });
    return element;
  }

  mark(key) {
    this.marked = key;
    for (const target of this.targets.values()) target.element.classList.toggle("chosen", target.key === key);
    this.reveal(key);
  }

  /** Pans just far enough to show it. */
  reveal(key) {
    const element = this.targets.get(key)?.element;
    if (!element) return;
    const [box, frame] = [element.getBoundingClientRect(), this.element.getBoundingClientRect()];
    const shift = (start, end) => {
      const [over, under] = [frame[start] + 30 - box[start], frame[end] - 50 - box[end]];
      return over > 0 === under < 0 ? 0 : over > 0 ? over : under;
    };
    this.place({ x: this.view.x + shift("left", "right"), y: this.view.y + shift("top", "bottom") });
  }

  settle() {
    if (!this.isMoved) this.fit(READABLE);
    this.reveal(this.marked);
  }

  /** Shows all of the sheet, or its head if all of it would be smaller than `least`. */
  fit(least) {
    const { width, height } = this.element.getBoundingClientRect();
    if (!this.sheet || !width) return;
    const [left, top, right, bottom] = this.sheet.extent;
    const scale = Math.min(1.2, Math.max(least, Math.min(width / (right - left), height / (bottom - top))));
    const head = this.sheet.items.reduce((best, { box }) => (best && best[1] <= box[1] ? best : box), null);
    const middle = head && (right - left) * scale > width + 1 ? (head[0] + head[2]) / 2 : (left + right) / 2;
    const y = Math.max(0, (height - (bottom - top) * scale) / 2) - top * scale;
    this.place({ scale, x: width / 2 - middle * scale, y });
  }

  /** The factor 0 fits the sheet to the frame. */
  zoom(factor, at = {}) {
    this.isMoved = true;
    if (!factor) return this.fit(SMALLEST);
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const [x, y] = at.clientX == null ? [width / 2, height / 2] : [at.clientX - left, at.clientY - top];
    const scale = Math.min(LARGEST, Math.max(SMALLEST, this.view.scale * factor));
    const grown = scale / this.view.scale;
    this.place({ scale, x: x - (x - this.view.x) * grown, y: y - (y - this.view.y) * grown });
  }

  pan(right, down) {
    this.isMoved = true;
    this.place({ x: this.view.x + right, y: this.view.y + down });
  }

  place(change) {
    const { x, y, scale } = Object.assign(this.view, change);
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  choose(target) {
    if (target?.point) this.on.point(target.item, target.point);
    else this.on.select(target?.key ?? null);
  }

  /** A press that stays put chooses. Otherwise it drags the selected item, or pans. With a second finger it zooms. */
  press(down) {
    if (down.button || !down.isPrimary) return;
    const target = this.targets.get(down.target.dataset.key);
    const dragged = target?.item && !target.point && !target.item.locked && target.key === this.marked && target;
    const until = new AbortController();
    const listen = (name, listener) => window.addEventListener(name, listener, { signal: until.signal });
    const offset = (event) =>
      [event.clientX - down.clientX, event.clientY - down.clientY].map((pixels) => pixels / this.view.scale);
    const stop = () => {
      until.abort();
      target?.element.removeAttribute("transform");
    };
    const fingers = new Map([[down.pointerId, down]]);
    let last = down;
    listen("pointerdown", (event) => fingers.set(event.pointerId, event));
    listen("pointermove", (event) => {
      if (fingers.size > 1) return this.pinch(fingers, event);
      fingers.set(down.pointerId, event);
      if (last === down && Math.hypot(...offset(event)) * this.view.scale < 5) return;
      if (dragged) dragged.element.setAttribute("transform", `translate(${offset(event)})`);
      else this.pan(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    });
    listen("pointercancel", stop);
    listen("pointerup", (event) => {
      stop();
      if (fingers.size > 1) return;
      if (last === down) return this.choose(target);
      if (!dragged) return;
      const [{ x, y }, [right, below]] = [dragged.item.position, offset(event)];
      this.isMoved = true;
      this.on.move(dragged.item, Math.round(x + right), Math.round(y + below));
    });
  }

  /** The sheet stays put under the finger that has not moved. */
  pinch(fingers, moved) {
    const before = fingers.get(moved.pointerId);
    const other = [...fingers.values()].find((finger) => finger !== before);
    const gap = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) || 1;
    if (before) this.zoom(gap(moved) / gap(before), other);
    fingers.set(moved.pointerId, moved);
  }

  wheel(event) {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-event.deltaY / 300), event);
    else this.pan(-event.deltaX, -event.deltaY);
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) this.pan(...ARROWS[event.key].map((step) => -60 * step));
    else if (event.key === "Enter" || event.key === " ") this.choose(this.targets.get(event.target.dataset.key));
    else if (event.key === "Escape") this.choose(null);
    else if (event.key === "Delete") this.on.remove();
    else return;
    event.preventDefault();
  }
}
