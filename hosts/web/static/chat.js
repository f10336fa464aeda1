// One conversation on screen. All that is shown comes from the event stream, so every tab shows the same.
import { Refused, address, follow, kept, request } from "./api.js";
import { card } from "./cards.js";
import { Composer } from "./composer.js";
import { fill, h } from "./dom.js";
import { answers, form, isForm } from "./form.js";
import { Countdown, Streamed } from "./progress.js";

const ONLY_REFUSALS = `wait=false&since=${10 ** 14}`;
const LOST_ON_THE_WAY = [502, 504];
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Chat {
  messages = h(".messages", { role: "log", "aria-label": "Messages" });
  question = h(".question");
  notice = h("p.notice", { role: "alert" });
  connection = h("p.notice", { role: "status" });
  streamed = new Streamed();
  countdown = new Countdown();
  /** The turn that our own last action reached. Nothing more is sent until the stream has got there. */
  reached = 0;
  /** Who waits for the chat to take input again. */
  queued = [];

  constructor(chart, conversation, { changed, deleted }, signal) {
    this.url = address(chart.name, "conversations", conversation);
    this.signal = signal;
    this.changed = changed;
    this.unsent = kept(`${this.url} unsent`);
    this.composer = new Composer({
      takesPictures: chart.pictures,
      draft: kept(`${this.url} draft`),
      send: (action) => this.send(action),
      complain: (text) => fill(this.notice, text),
    });
    const column = h(".column", this.messages, this.streamed.element, this.question, this.countdown.element);
    this.element = h(
      ".chat",
      {
        ondragover: (event) => event.preventDefault(),
        ondrop: (event) => this.composer.takeFile(event, event.dataTransfer),
      },
      (this.scroller = h(".scroller", column)),
      h(".bottom", this.connection, this.notice, this.composer.element),
    );
    const on = {
      action: ({ action, turn }) => this.echo(action, turn),
      message: (message) => this.add(message),
      state: (state) => this.arrive(state),
      stream: (piece) => this.streamed.add(piece),
      trouble: (text) => fill(this.connection, text),
      deleted,
    };
    follow(this.url, on, signal);
    signal.addEventListener("abort", () => this.countdown.show(null));
    // The same id makes this harmless if the action did arrive before the reload.
    const unsent = this.unsent.get();
    if (unsent) this.send(unsent).then((taken) => !taken && unsent.text && this.composer.write(unsent.text));
  }

  add(message) {
    const element = card(message, (picture) => `${this.url}/pictures/${encodeURIComponent(picture)}`);
    element.dataset.turn = message.turn;
    this.messages.append(element);
    if (isForm(message)) this.lastForm = message;
    if (message.category === "chips") this.lastChips = element;
  }

  echo(action, turn) {
    if (action.type === this.lastForm?.data.submit)
      this.add({ role: "user", category: "text", text: answers(this.lastForm, action), turn });
  }

  arrive(state) {
    this.state = state;
    while (this.messages.firstChild?.dataset.turn < state.history_from) this.messages.firstChild.remove();
    // The live chips stand in for the message that lists them, which comes back greyed once they are spent.
    for (const chips of this.messages.querySelectorAll("[data-category=chips][hidden]")) chips.hidden = false;
    if (this.lastChips) this.lastChips.hidden = state.chips.length > 0 && this.lastChips.dataset.turn >= state.asked;
    const asking = state.input_enabled && this.lastForm?.turn >= state.asked ? this.lastForm : null;
    fill(
      this.question,
      asking && this.form(asking),
      state.chips.length > 0 &&
        h(
          ".chips",
          state.chips.map((chip) => this.chip(chip)),
        ),
    );
    this.streamed.show(!state.input_enabled, state.asked);
    this.countdown.show(state.input_enabled ? state.timer : null);
    if (state.turn > this.reached) fill(this.notice);
    this.enable();
    this.changed(state);
  }

  chip({ label, action, primary }) {
    // The second click of a double click may land on the next question's chip.
    const onclick = (event) => event.detail <= 1 && this.send(action);
    return h(primary ? "button.chip.primary" : "button.chip", { type: "button", onclick }, label);
  }

  form(message) {
    const element = form(message, kept(`${this.url} form ${this.state.asked}`), (action) => this.send(action));
    element.dataset.field = message.data.field;
    element.addEventListener(
      "click",
      (event) => event.detail > 1 && event.target.type === "submit" && event.preventDefault(),
    );
    return element;
  }

  enable() {
    const { state } = this;
    if (!state) return;
    const waiting = Boolean(this.sending) || state.turn < this.reached;
    const open = state.input_enabled && !waiting;
    for (const control of this.question.querySelectorAll("fieldset, .chips button")) control.disabled = waiting;
    this.composer.show({ open, working: !state.input_enabled, actions: state.actions });
    this.element.setAttribute("aria-busy", !open);
    this.isOpen = open;
    if (open) this.queued.shift()?.();
    // A control that is disabled or replaced drops the focus. On a touch screen, taking it would raise the keyboard.
    const focused = document.activeElement;
    if (
      open &&
      (focused === document.body || focused.matches(":disabled, [hidden]")) &&
      matchMedia("(hover: hover)").matches
    ) {
      const asked = this.wasTyped ? null : this.question.querySelector("form");
      (asked?.elements.namedItem(asked.dataset.field) ?? this.composer.box).focus({ preventScroll: true });
    }
  }

  /** For a panel, whose controls stay in use while the chart works. */
  async sendWhenOpen(action) {
    while (!this.isOpen) await new Promise((resolve) => this.queued.push(resolve));
    return this.send(action);
  }

  /** Resolves to whether the action was taken. It answers the question on screen, and no later one. */
  async send(given) {
    if (this.sending) return false;
    const action = { id: newId(), turn: given.type === "cancel_request" ? undefined : this.state?.asked, ...given };
    this.unsent.set(action);
    this.sending = true;
    this.wasTyped = action.type === "submit_text";
    fill(this.notice);
    this.enable();
    this.scroller.scrollTop = 0;
    const refusal = await this.deliver(action);
    if (this.signal.aborted) return true;
    this.unsent.set(null);
    this.sending = false;
    fill(this.notice, refusal);
    this.enable();
    return !refusal;
  }

  /** Tries until the server answers, and gives the words of its refusal, if any. */
  async deliver(action) {
    while (!this.signal.aborted) {
      try {
        const reply = await request(`${this.url}/actions?${ONLY_REFUSALS}`, "POST", action);
        this.reached = reply.turn;
        return ["accepted", "duplicate"].includes(reply.outcome) ? null : reply.messages[0].text;
      } catch (error) {
        if (error instanceof Refused && !LOST_ON_THE_WAY.includes(error.status)) return error.message;
        fill(this.notice, "Not sent yet. Trying again…");
        await pause(1000);
      }
    }
  }
}
