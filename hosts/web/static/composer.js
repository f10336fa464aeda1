// The box that a user types in, with its photo, send and stop buttons.
import { h, icon } from "./dom.js";
import { t } from "./words.js";

const MOST_PICTURE_BYTES = 25 * 2 ** 20;
const CAMERA = "M4 8h3l2-3h6l2 3h3v11H4zM12 16.2a3.2 3.2 0 1 0 0-6.4 3.2 3.2 0 0 0 0 6.4z";

export class Composer {
  /** `send(action)` resolves to whether it was taken. */
  constructor({ takesPictures, draft, send, complain }) {
    Object.assign(this, { draft, send, complain });
    this.hiddenBox = h("input", { type: "password", "aria-label": t("Secret"), autocomplete: "off", enterkeyhint: "send" });
    this.box = this.plainBox = h("textarea", { rows: 1, "aria-label": t("Message"), enterkeyhint: "send", dir: "auto", disabled: true });
    this.box.value = draft.get() ?? "";
    this.file = h("input", {
      type: "file",
      accept: "image/*",
      hidden: true,
      onchange: () => this.sendPicture(this.file.files[0]),
    });
    const button = (label, path, more) =>
      h("button.round", { type: "button", "aria-label": label, title: label, ...more }, icon(path));
    this.camera = button(t("Send a photo"), CAMERA, { hidden: !takesPictures, onclick: () => this.file.click() });
    this.go = button(t("Send"), "M12 19V5M6 11l6-6 6 6", { type: "submit" });
    // Stop takes the place of Send, where the second click of a double click would find it.
    const stop = (event) => event.detail <= 1 && send({ type: "cancel_request" });
    this.stop = button(t("Stop"), "M8 8h8v8H8z", { hidden: true, onclick: stop });
    this.element = h(
      "form.composer",
      { onsubmit: (event) => this.submit(event) },
      this.camera,
      this.file,
      this.box,
      this.stop,
      this.go,
    );
    this.box.addEventListener("input", () => this.write(this.box.value));
    this.box.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.shiftKey && !event.isComposing) this.submit(event);
    });
    this.box.addEventListener("paste", (event) => this.takeFile(event, event.clipboardData));
  }

  show({ open, working, actions, secret }) {
    const box = secret ? this.hiddenBox : this.plainBox;
    if (box !== this.box) {
      this.hiddenBox.value = "";
      this.box.replaceWith(box);
      this.box = box;
    }
    this.box.disabled = this.go.disabled = !open;
    this.box.placeholder = working ? t("Working…") : secret ? t("Hidden as you type") : t("Type a message");
    this.camera.disabled = !open || !actions.includes("submit_image");
    this.stop.hidden = !(working && actions.includes("cancel_request"));
    this.go.hidden = !this.stop.hidden;
    this.write(this.box.value);
  }

  write(text) {
    if (this.box.value !== text) this.box.value = text;
    if (this.box === this.hiddenBox) return;
    this.draft.set(text);
    this.box.style.height = "";
    if (text) this.box.style.height = `${this.box.scrollHeight}px`;
  }

  submit(event) {
    event.preventDefault();
    if (this.box.value.trim() && !this.box.disabled) this.sendWithText({ type: "submit_text" });
  }

  takeFile(event, transfer) {
    if (!transfer.files.length) return;
    event.preventDefault();
    if (!this.camera.disabled) this.sendPicture(transfer.files[0]);
  }

  sendPicture(file) {
    this.file.value = "";
    if (!file) return;
    if (file.size > MOST_PICTURE_BYTES) return this.complain(t("A picture may be at most 25 MB."));
    const reader = new FileReader();
    reader.onload = () => this.sendWithText({ type: "submit_image", data: reader.result });
    reader.onerror = () => this.complain(t("That file cannot be read."));
    reader.readAsDataURL(file);
  }

  /** Words that are refused go back in the box, unless they are secret. */
  async sendWithText(action) {
    const [text, isSecret] = [this.box.value, this.box === this.hiddenBox];
    this.write("");
    if (!(await this.send({ ...action, text })) && !isSecret) this.write(text);
  }
}
