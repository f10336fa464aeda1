// Every element is made here, and text only ever becomes a text node. No markup is parsed anywhere.
import { locale, t } from "./words.js";

/** h("p.note", {title: "x", onclick() {}}, "text", child). Null, false and "" are left out. */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  if (parts[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(parts.shift())) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
    }
  }
  return fill(element, parts);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false && child !== "") element.append(child);
  }
  return element;
}

export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

export const icon = (path) =>
  shape("svg", { viewBox: "0 0 24 24", class: "icon", "aria-hidden": "true" }, shape("path", { d: path }));

export const titled = (name) =>
  String(name)
    .replace(/[_-]/g, " ")
    .replace(/^./, (first) => first.toUpperCase());

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** An ISO date as the reader writes one. Anything else is left as it is. */
export function day(value) {
  const date = /^\d{4}-\d\d-\d\d$/.test(value) ? new Date(value) : NaN;
  return Number.isNaN(Number(date)) ? (value ?? "") : date.toLocaleDateString(locale, { dateStyle: "medium", timeZone: "UTC" });
}

/** Any JSON value as a line of text. */
export function plainly(value) {
  if (Array.isArray(value)) return value.map(plainly).filter(Boolean).join(", ");
  if (value && typeof value === "object") return Object.values(value).map(plainly).filter(Boolean).join(" ");
  return String(value ?? "");
}

/** Pairs of label and value. A pair with no value is left out. */
export function facts(pairs) {
  const shown = pairs.filter(([, value]) => value);
  return shown.length
    ? h(
        "dl.facts",
        shown.map(([label, value]) => [h("dt", label), h("dd", value)]),
      )
    : null;
}

/** Zooms whatever `resize(factor)` resizes. The factor 0 fits it again. */
export function zoomButtons(resize) {
  const button = (label, sign, factor) =>
    h("button", { type: "button", "aria-label": label, title: label, onclick: () => resize(factor) }, sign);
  return h(".zoom", button("Zoom out", "−", 0.8), button("Fit", "Fit", 0), button("Zoom in", "+", 1.25));
}

/** Opens a modal dialog, which leaves the page when it is closed: by its button, Escape, or a press beside it. */
export function dialog(title, ...content) {
  const close = { type: "button", "aria-label": t("Close"), title: t("Close"), onclick: () => element.close() };
  const element = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => element.remove(),
      onmousedown: (event) => event.target === element && element.close(),
    },
    h(".inside", h("header", h("h2", { dir: "auto" }, title), h("button.round", close, icon("M6 6l12 12M18 6L6 18"))), content),
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/** Calls `search(text)` when the typing pauses. */
export function searchBox(label, search) {
  let pause;
  const oninput = ({ target }) => {
    clearTimeout(pause);
    pause = setTimeout(() => search(target.value), 180);
  };
  return h("input", { type: "search", "aria-label": label, placeholder: label, maxlength: 200, oninput });
}
