// The page. The address holds the chart and the conversation, as #chart/conversation.
import { address, explained, request } from "./api.js";
import { Chat } from "./chat.js";
import { chooseConversation } from "./conversations.js";
import { fill, h } from "./dom.js";
import { Side } from "./side.js";
import { speak, t } from "./words.js";

const [charts, conversations, place] = ["charts", "conversations", "chat"].map((id) => document.getElementById(id));
const hashOf = (...parts) => `#${parts.map(encodeURIComponent).join("/")}`;
/** The words of index.html, as they came: the next chart may not have this one's language. */
const WRITTEN = [...document.querySelectorAll("[aria-label], [title]")]
  .flatMap((element) => ["aria-label", "title"].map((name) => element.getAttributeNode(name)))
  .concat(conversations.querySelector("span"))
  .filter(Boolean)
  .map((node) => [node, node.textContent]);
let served, visit, chart, conversation;

function wanted() {
  try {
    return location.hash.slice(1).split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}

async function start() {
  return (await request(`${address(chart.name, "conversations")}?wait=false`, "POST")).conversation;
}

async function open() {
  visit?.abort();
  document.querySelector("dialog")?.close();
  const { signal } = (visit = new AbortController());
  served ??= await request(address("charts"));
  const [name, id] = wanted();
  chart = served.charts.find((each) => each.name === name) ?? served.charts[0];
  document.title = `${chart.name} · turnchart`;
  fill(
    charts,
    served.charts.map((each) =>
      h("a", { href: hashOf(each.name), "aria-current": each === chart && "page" }, each.name),
    ),
  );
  const language = await request(address(chart.name, "words"));
  if (signal.aborted) return;
  speak(language);
  for (const [node, text] of WRITTEN) node.textContent = t(text);
  const listed = id ? [] : (await request(`${address(chart.name, "conversations")}?limit=1`)).conversations;
  if (signal.aborted) return;
  const chosen = id || listed[0]?.conversation || (await start());
  if (signal.aborted) return;
  conversation = chosen;
  history.replaceState(null, "", hashOf(chart.name, conversation));
  const acts = { send: (action) => chat.sendWhenOpen(action), perform: (action) => chat.perform(action) };
  const side = new Side(chart, conversation, served.inspect, acts, signal);
  const deleted = () =>
    stop(t("This conversation is not here. It may have been deleted."), t("Start a new one"), startNew);
  const on = { changed: (state) => side.follow(state), other: () => side.followOthers(), deleted };
  const chat = new Chat(chart, conversation, on, signal);
  fill(place, chat.element);
}

function stop(text, label, action) {
  visit?.abort();
  fill(
    place,
    h(
      ".empty",
      { role: "alert" },
      h("p", text),
      h("button.chip.primary", { type: "button", onclick: guarded(action) }, label),
    ),
  );
}

const guarded = (action) => (event) =>
  event?.detail > 1 || action().catch((error) => stop(explained(error), t("Try again"), open));

async function startNew() {
  location.hash = hashOf(chart.name, await start());
}

async function remove() {
  if (!confirm(t("Delete this conversation and its pictures? Your stored data stays."))) return;
  visit.abort();
  await request(address(chart.name, "conversations", conversation), "DELETE").catch((error) => {
    if (error.status !== 404) throw error;
  });
  location.replace(hashOf(chart.name));
}

document.getElementById("new").addEventListener("click", guarded(startNew));
document.getElementById("delete").addEventListener("click", guarded(remove));
conversations.addEventListener("click", () => {
  if (chart) chooseConversation(chart.name, conversation, (id) => hashOf(chart.name, id));
});
addEventListener("hashchange", guarded(open));
guarded(open)();
