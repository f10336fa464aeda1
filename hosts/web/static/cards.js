// How a message looks. Its `text` is always enough; a card uses `data` where it knows the category.
import { day, facts, h, plainly, titled } from "./dom.js";
import { labelled, t } from "./words.js";

const VARIANTS = ["info", "warning", "success", "divider"];
const LABELLED = /^(\p{Lu}[\p{L}\w ]{0,20}): (.+)$/u;
const TASK_STATUSES = { confirming: "To confirm", done: "Done", cancelled: "Stopped" };
const CARDS = new Map([
  ["text", bubble],
  ["form", (message) => bubble({ ...message, text: message.data?.field ? message.text.split("\n")[0] : message.text })],
  [
    "chips",
    (message) =>
      h(
        ".chips",
        (message.data?.labels ?? []).map((label) => h("button.chip", { disabled: true }, String(label))),
      ),
  ],
  ["image", photo],
  ["error", failure],
  ["task", taskCard],
  ["wine_result", wineCard],
  ["draft", ({ data }) => h("article.card.draft", h("h3", data.name), h("p.prose", { dir: "auto" }, data.text.trim()))],
  ["action", (message) => withData(message, titled(message.data?.type ?? "action"), message.data?.payload)],
  ["tool_result", (message) => withData(message, t(message.data?.error ? "Not done" : "Result"), message.data)],
]);

/** `pictureAt` gives a picture's address from its hash. Without it, pictures are only mentioned. */
export function card(message, pictureAt) {
  let body;
  try {
    body = (CARDS.get(message.category) ?? anyCard)(message, pictureAt);
  } catch {
    body = bubble(message); // Another chart may use a known category for data of its own.
  }
  return h(`.message.${message.role === "user" ? "user" : "agent"}`, { "data-category": message.category }, body);
}

function bubble({ text, data }) {
  return text
    ? h(VARIANTS.includes(data?.variant) ? `p.bubble.${data.variant}` : "p.bubble", { dir: "auto" }, text)
    : null;
}

/** The first line is a title, and lines such as "Body: full" are facts. */
function anyCard(message) {
  const [title, ...lines] = message.text.split("\n");
  if (!lines.length) return bubble(message);
  const blocks = [];
  for (const line of lines) {
    const pair = LABELLED.exec(line)?.slice(1);
    if (pair && Array.isArray(blocks.at(-1))) blocks.at(-1).push(pair);
    else if (pair) blocks.push([pair]);
    else if (typeof blocks.at(-1) === "string") blocks.push(`${blocks.pop()}\n${line}`);
    else blocks.push(line);
  }
  return h(
    "article.card",
    h("h3", title),
    blocks.map((block) => (Array.isArray(block) ? facts(block) : h("p", { dir: "auto" }, block.trim()))),
  );
}

function photo(message, pictureAt) {
  const { picture, caption } = message.data;
  const words = caption && h("figcaption.bubble", { dir: "auto" }, caption);
  if (!pictureAt || !picture) return h("figure", bubble(message), words);
  // Not every browser shows every format that a phone saves.
  const onerror = (event) => event.target.replaceWith(bubble(message));
  return h("figure", h("img.photo", { src: pictureAt(picture), alt: t("The picture that was sent"), onerror }), words);
}

/** While it asks, it shows what it has so far. A read-back says that in its own words. */
function taskCard({ text, data }) {
  const { task, status, values, shown } = data;
  const known = status === "asking" ? Object.entries(values) : [];
  return h(
    "article.card.task",
    { "data-status": status },
    h("header", h("span", shown?.task ?? titled(task)), h("span.status", t(TASK_STATUSES[status] ?? ""))),
    facts(known.map(([name, value]) => [labelled(titled(name)), shown?.values[name] ?? taskValue(value)])),
    h("p", { dir: "auto" }, text),
  );
}

function taskValue(value) {
  if (typeof value === "boolean") return value ? t("Yes") : t("No");
  return day(plainly(value));
}

function failure({ text, data }) {
  const at = data?.reference ? text.lastIndexOf("(", text.indexOf(data.reference)) : -1;
  return h("p.bubble.error", at > 0 ? [text.slice(0, at), h("small", text.slice(at))] : text);
}

function wineCard({ text, data }) {
  const name = data.wine_name ?? data.producer ?? text.split("\n")[0];
  return h(
    "article.card.wine",
    { "data-type": data.type },
    h(
      "header",
      h("", h("p.maker", data.producer === name ? null : data.producer), h("h3", name || t("Unknown wine"))),
      data.vintage && h("span.vintage", data.vintage),
    ),
    facts([
      [t("From"), data.origin?.split(", ").map(labelled).join(", ")],
      [t("Type"), labelled(data.type)],
      [t("Grapes"), plainly(data.grapes)],
    ]),
    h(
      "footer",
      h("meter", {
        min: 0,
        max: 100,
        low: 69.5,
        high: 69.5,
        optimum: 100,
        value: data.confidence,
        "aria-label": t("Confidence"),
      }),
      t("{confidence}% sure", data),
    ),
  );
}

function withData(message, label, data) {
  return h(
    "article.card.done",
    { "data-failed": Boolean(message.data?.error) },
    message.text && h("p", { dir: "auto" }, message.text),
    data &&
      h("details", h("summary", { "aria-label": label, title: label }, "{ }"), h("pre", JSON.stringify(data, null, 2))),
  );
}
