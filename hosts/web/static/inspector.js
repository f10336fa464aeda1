// The inspector: the lit chart, and a timeline to scrub. It stays on the latest step unless moved from there.
import { card } from "./cards.js";
import { Diagram } from "./diagram.js";
import { fill, h } from "./dom.js";

function guarded({ trigger, source, dest, taken, answers }) {
  const leaf = (path) => path.split(".").at(-1);
  return h(
    "li",
    { "data-taken": taken },
    h("p", { title: `${source} → ${dest ?? source}` }, `${leaf(source)}: ${trigger} → ${dest ? leaf(dest) : "stays"}`, taken && h("strong", " taken")),
    answers.map(([name, holds]) => h("p.answer", `${name}: ${holds ? "yes" : "no"}`)),
  );
}

export class Inspector {
  steps = [];
  at = -1;
  slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Step",
    oninput: () => this.go(Number(this.slider.value)),
  });
  back = h("button", { type: "button", "aria-label": "Previous step", onclick: () => this.go(this.at - 1) }, "‹");
  onward = h("button", { type: "button", "aria-label": "Next step", onclick: () => this.go(this.at + 1) }, "›");
  position = h("output");
  verdict = h("p.verdict", { hidden: true });
  timeline = h("ol.timeline", { "aria-label": "Timeline" });
  detail = h(".detail");
  context = h("pre");
  whole = h("details", h("summary", "Whole context"), this.context);

  constructor(pictures) {
    this.diagram = new Diagram(pictures);
    this.element = h(
      ".inspector",
      this.verdict,
      this.diagram.element,
      h(".scrubber", this.back, this.onward, this.slider, this.position),
      this.timeline,
      h("section.step", { tabindex: 0, "aria-label": "This step" }, this.detail, this.whole),
    );
  }

  show({ steps, context, standing, verdict }) {
    const follows = this.at === this.steps.length - 1;
    Object.assign(this, { steps, firstContext: context });
    fill(this.verdict, verdict.join("\n")).hidden = standing === "same" && verdict.length < 2;
    this.slider.max = steps.length - 1;
    fill(
      this.timeline,
      steps.map((step, at) => this.row(step, at)),
    );
    this.go(follows ? steps.length - 1 : this.at);
  }

  row(step, at) {
    const button = h(
      "button",
      { type: "button", tabindex: -1, "data-kind": step.failed ? "failed" : step.kind, onclick: () => this.go(at) },
      h("span.number", String(step.turn)),
      h("span.cause", step.input),
      h("span.reached", step.state.split(".").at(-1)),
    );
    return h("li", button);
  }

  go(at) {
    this.at = Math.max(Math.min(at, this.steps.length - 1), this.steps.length ? 0 : -1);
    const step = this.steps[this.at];
    if (!step) return;
    this.slider.value = this.at;
    this.slider.setAttribute("aria-valuetext", `Turn ${step.turn}, ${step.state}`);
    fill(this.position, `turn ${step.turn} of ${this.steps.at(-1).turn}`);
    this.timeline.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = this.timeline.children[this.at];
    row.setAttribute("aria-current", "step");
    this.timeline.scrollTop = row.offsetTop - this.timeline.clientHeight / 2;
    this.diagram.light(step);
    this.describe(step);
  }

  describe(step) {
    const line = (label, ...value) => [h("dt", label), h("dd", { "data-label": label }, value)];
    const shown = (label, text) =>
      label === "guards" ? h("ul.guards", step.guards.map(guarded)) : label === "path" ? text.replaceAll(" → ", "\n→ ") : text;
    const said = step.messages.filter((message) => message.role !== "user");
    fill(
      this.detail,
      h("header", h("h2", step.state), h("time", new Date(step.at * 1000).toLocaleString())),
      h(
        "dl.facts",
        line("possible", step.actions.length ? step.actions.map((action) => [h("code", action), " "]) : "nothing"),
        line("input", step.input),
        step.details.map(([label, text]) => line(label, shown(label, text))),
      ),
      h(
        ".said",
        said.map((message) => card(message)),
      ),
    );
    const context = Object.assign({}, this.firstContext);
    for (const earlier of this.steps.slice(0, this.at + 1)) Object.assign(context, earlier.context);
    fill(this.context, JSON.stringify(context, null, 2));
  }
}
