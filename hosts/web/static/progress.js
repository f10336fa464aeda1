// What shows while something is under way: streamed output, and the countdown of a timed question.
import { facts, fill, h, plainly, titled } from "./dom.js";
import { labelled, t } from "./words.js";

export class Streamed {
  element = h(".message.agent.streamed", { hidden: true, "aria-live": "off" });

  show(working, asked) {
    if (working === this.element.hidden || asked !== this.asked) this.restart();
    this.asked = asked;
    this.element.hidden = !working;
  }

  restart() {
    this.fields = new Map();
    [this.list, this.prose] = [h(""), h("p", { dir: "auto" })];
    const dots = h(".dots", { role: "img", "aria-label": t("Working") }, h("i"), h("i"), h("i"));
    fill(this.element, h(".card", this.list, this.prose, dots));
  }

  /** A chunk is a piece of prose, or one field of a result. A new effect or attempt starts again. */
  add({ number, attempt, chunk }) {
    if (number === 1 || attempt !== this.attempt) this.restart();
    this.attempt = attempt;
    const text = typeof chunk === "string" ? chunk : chunk?.text;
    if (typeof text === "string") this.prose.append(text);
    else if (chunk?.field) fill(this.list, facts([...this.fields.set(t(titled(chunk.field)), labelled(plainly(chunk.value)))]));
  }
}

export class Countdown {
  bar = h("progress", { "aria-hidden": "true" });
  words = h("span");
  element = h(".countdown", { hidden: true, role: "timer" }, this.bar, this.words);

  /** The server says how long is left, so this machine's clock may be wrong. */
  show(timer) {
    clearInterval(this.ticking);
    this.element.hidden = !timer;
    if (!timer) return;
    const end = Date.now() + timer.left * 1000;
    const tick = () => {
      const left = Math.max(0, (end - Date.now()) / 1000);
      this.bar.value = left / (timer.of || 1);
      this.words.textContent = t("{time} to answer", { time: clockTime(Math.ceil(left)) });
    };
    this.ticking = setInterval(tick, 250);
    tick();
  }
}

function clockTime(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return hours ? t("{hours} h {minutes} min", { hours, minutes }) : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}
