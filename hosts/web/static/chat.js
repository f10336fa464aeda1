// One conversation on screen. All that is shown comes from the event stream, so every tab shows the same.
import { Refused, address, explained, follow, kept, request } from "./api.js";
import { card } from "./cards.js";
import { Composer } from "./composer.js";
import { fill, h } from "./dom.js";
import { answers, form, isForm, leaves } from "./form.js";
import { Countdown, Streamed } from "./progress.js";
import { t } from "./words.js";

const ONLY_REFUSALS = `wait=false&since=${10 ** 14}`;
const LOST_ON_THE_WAY = [502, 504];
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Chat {
  messages = h(".messages", { role: "log", "aria-label": t("Messages") });
  earlier = h("button.chip.quiet.earlier", { type: "button", hidden: true, onclick: () => this.loadEarlier() }, t("Show earlier messages"));
  question = h(".question");
  notice = h("p.notice", { role: "alert" });
  connection = h("p.notice", { role: "status" });
  streamed = new Streamed();
  countdown = new Countdown();
  /** The turn that our own last action reached. Nothing more is sent until the stream has got there. */
  reached = 0;
  /** Who waits for the chat to take input again. */
  queued = [];

  constructor(chart, conversation, { changed, other, deleted }, signal) {
    this.url = address(chart.name, "conversations", conversation);
    this.signal = signal;
    this.changed = changed;
    this.unsent = kept(`${this.url} unsent`);
    this.entered = kept(`${this.url} form`);
    this.composer = new Composer({
      takesPictures: chart.pictures,
      draft: kept(`${this.url} draft`),
      send: (action) => this.send(action),
      complain: (text) => fill(this.notice, text),
    });
    const column = h(".column", this.earlier, this.messages, this.streamed.element, this.question, this.countdown.element);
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
      action: (data) => this.add("action", data),
      message: (data) => this.add("message", data),
      state: (state) => this.arrive(state),
      stream: (piece) => this.streamed.add(piece),
      trouble: (text) => fill(this.connection, text),
      other,
      deleted,
    };
    follow(this.url, on, signal);
    signal.addEventListener("abort", () => this.countdown.show(null));
    // The same id makes this harmless if the action did arrive before the reload.
    const unsent = this.unsent.get();
    if (unsent) this.send(unsent).then((taken) => !taken && unsent.text && this.composer.write(unsent.text));
  }

  /** The element for an event, if it shows. `seen` holds the last form and chips before it. */
  draw(kind, data, seen) {
    const text = kind === "action" && seen.lastForm && answers(seen.lastForm, data.action);
    const message = kind === "message" ? data : text && { role: "user", category: "text", text, turn: data.turn };
    if (!message) return null;
    const element = card(message, (picture) => `${this.url}/pictures/${encodeURIComponent(picture)}`);
    element.dataset.turn = message.turn;
    if (isForm(message)) seen.lastForm = message;
    if (message.category === "chips") seen.lastChips = element;
    return element;
  }

  add(kind, data) {
    const element = this.draw(kind, data, this);
    if (element) this.messages.append(element);
  }

  async loadEarlier() {
    this.earlier.disabled = true;
    try {
      const page = await request(`${this.url}/messages?before=${this.firstTurn}`);
      const seen = {};
      const drawn = page.events.map(({ event, data }) => this.draw(event, data, seen)).filter(Boolean);
      // A screen reader would otherwise read them all out as new.
      this.messages.setAttribute("aria-live", "off");
      this.messages.prepend(...drawn);
      setTimeout(() => this.messages.removeAttribute("aria-live"), 500);
      this.firstTurn = page.from;
      this.trim();
      drawn.at(-1)?.setAttribute("tabindex", -1);
      drawn.at(-1)?.focus({ preventScroll: true });
    } catch (error) {
      fill(this.notice, explained(error));
    }
    this.earlier.disabled = false;
  }

  /** Starting over hides what came before. */
  trim() {
    const from = Math.max(this.state.history_from, 1);
    while (this.messages.firstElementChild?.dataset.turn < from) this.messages.firstElementChild.remove();
    this.earlier.hidden = !(this.firstTurn > from);
  }

  arrive(state) {
    this.state = state;
    // The first message would not tell, since a turn may have none.
    this.firstTurn ??= state.recent_from;
    this.trim();
    // The live chips stand in for the message that lists them, which comes back greyed once they are spent.
    for (const chips of this.messages.querySelectorAll("[data-category=chips][hidden]")) chips.hidden = false;
    if (this.lastChips) this.lastChips.hidden = state.chips.length > 0 && this.lastChips.dataset.turn >= state.asked;
    const asked = this.form();
    const chips = state.chips.filter(({ action }) => !(asked && leaves(action.type)));
    fill(
      this.question,
      asked,
      chips.length > 0 &&
        h(
          ".chips",
          chips.map((chip) => this.chip(chip)),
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

  /** The form that is being asked, if any. What was entered outlasts a digression, but not the form's end. */
  form() {
    const { state, lastForm } = this;
    if (!state.input_enabled) return null;
    if (lastForm?.turn >= state.asked && state.actions.includes(lastForm.data.submit)) {
      this.formPhase = state.phase;
      return form(lastForm, state.actions, this.entered, (action) => this.send(action));
    }
    if (state.phase !== this.formPhase || !this.wasTyped || !state.chips.length) this.entered.set(null);
    return null;
  }

  enable() {
    const { state } = this;
    if (!state) return;
    const waiting = Boolean(this.sending) || state.turn < this.reached;
    const open = state.input_enabled && !waiting;
    for (const control of this.question.querySelectorAll("fieldset, .chips button")) control.disabled = waiting;
    this.composer.show({ open, working: !state.input_enabled, actions: state.actions, secret: state.secret });
    this.element.setAttribute("aria-busy", !open);
    this.isOpen = open;
    if (open) this.queued.shift()?.();
    // A control that is disabled or replaced drops the focus. On a touch screen, taking it would raise the keyboard.
    const focused = document.activeElement;
    if (
      open &&
      !document.querySelector("dialog") &&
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

  /** For a dialog, which hides the chat. Resolves once the work is done, to what the chart found wrong, if anything. */
  async perform(action) {
    if (!(await this.sendWhenOpen(action))) return this.notice.textContent;
    const turn = this.reached;
    while (!this.isOpen) await new Promise((resolve) => this.queued.push(resolve));
    this.enable();
    const wrong = [...this.messages.querySelectorAll(".bubble.warning, .bubble.error")];
    return wrong.filter((bubble) => bubble.parentNode.dataset.turn >= turn).map((bubble) => bubble.textContent).join(" ");
  }

  /** Resolves to whether the action was taken. It answers the question on screen, and no later one. */
  async send(given) {
    if (this.sending) return false;
    const action = { id: newId(), turn: given.type === "cancel_request" ? undefined : this.state?.asked, ...given };
    // A secret must not reach the browser's storage, even for a moment.
    const isSecret = this.state?.secret || this.lastForm?.data.fields.some((it) => it.secret && action[it.name]);
    if (!isSecret) this.unsent.set(action);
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
        fill(this.notice, t("Not sent yet. Trying again…"));
        await pause(1000);
      }
    }
  }
}
