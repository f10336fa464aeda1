// The chart, with one step lit. It follows the step into whichever picture shows it best, until one is chosen.
import { fill, h, shape, zoomButtons } from "./dom.js";

const ROOM_FOR_CONTROLS = 54;

export class Diagram {
  /** 0 shows the whole picture. */
  zoom = 1;
  frame = h(".frame", { tabindex: 0, role: "img" });

  constructor({ views, error }) {
    this.views = views.map((view) => ({ ...view, shapes: [] }));
    const options = views.map((view) => h("option", { value: view.name }, view.name));
    const follow = h("option", { value: "" }, "follow the step");
    this.choice = h(
      "select",
      { "aria-label": "Picture", hidden: views.length < 2, onchange: () => this.light(this.step) },
      follow,
      options,
    );
    const zoom = zoomButtons((factor) => {
      // A second press on Fit goes back to a size that can be read.
      if (!factor) this.zoom = this.zoom ? 0 : 1;
      else this.zoom = Math.min(4, Math.max(0.05, (this.zoom || this.fitted) * factor));
      this.centre("instant");
    });
    this.element = h("section.diagram", error ? h("p.empty", error) : [this.frame, h(".over", this.choice, zoom)]);
    new ResizeObserver(() => this.centre("instant")).observe(this.frame);
  }

  light(step) {
    this.step = step;
    const named = this.views.find((view) => view.name === this.choice.value);
    const view = named ?? this.views.find((view) => view.within === step?.within) ?? this.views[0];
    if (!view || !step) return;
    const isNew = view !== this.view;
    this.view = view;
    if (isNew) fill(this.frame, (view.element ??= this.build(view.svg, view.shapes)));
    const current = view.phases ? step.phase : step.state;
    for (const { element, state, hops } of view.shapes) {
      element.classList.toggle("current", state === current);
      element.classList.toggle("passed", step.passed.includes(state) || hops.some((hop) => step.hops.includes(hop)));
    }
    this.frame.setAttribute("aria-label", `The chart, in ${step.state}`);
    this.centre(isNew ? "instant" : "auto");
  }

  build({ tag, attributes, text, children = [], state, hops = [] }, shapes) {
    const element = shape(
      tag,
      attributes,
      text,
      children.map((child) => this.build(child, shapes)),
    );
    if (state) element.dataset.state = state;
    if (state || hops.length) shapes.push({ element, state, hops });
    return element;
  }

  centre(behavior) {
    const picture = this.view?.element;
    if (!picture) return;
    // As wide as the frame, unless that would make its words too small to read, or needlessly large.
    const { width, height } = picture.viewBox.baseVal;
    const usual = Math.min(width * 1.15, Math.max(width * 0.75, this.frame.offsetWidth - 16));
    const room = { width: this.frame.offsetWidth - 4, height: this.frame.offsetHeight - ROOM_FOR_CONTROLS - 4 };
    this.fitted = Math.min(width * 1.15, room.width, (room.height * width) / height) / usual;
    picture.style.width = `${usual * (this.zoom || this.fitted)}px`;
    picture.style.marginTop = `${ROOM_FOR_CONTROLS}px`;
    const [lit, frame] = [picture.querySelector(".current"), this.frame].map((element) =>
      element?.getBoundingClientRect(),
    );
    if (!lit) return;
    const [left, top] = [
      lit.left + lit.width / 2 - frame.left - frame.width / 2,
      lit.top + lit.height / 2 - frame.top - frame.height * 0.55,
    ];
    this.frame.scrollBy({ left, top, behavior });
  }
}
