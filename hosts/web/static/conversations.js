// The owner's conversations with one chart, in a dialog that searches and pages them.
import { address, explained, request } from "./api.js";
import { dialog, fill, h, searchBox } from "./dom.js";
import { locale, t } from "./words.js";

const PAGE = 30;

function when(seconds) {
  const [time, now] = [new Date(seconds * 1000), new Date()];
  if (time.toDateString() === now.toDateString()) return time.toLocaleTimeString(locale, { timeStyle: "short" });
  const year = time.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return time.toLocaleDateString(locale, { day: "numeric", month: "short", year });
}

/** `linkTo(id)` gives a conversation's address. */
export function chooseConversation(chart, current, linkTo) {
  const list = h("ul.conversations");
  const status = h("p.aside", { role: "status" });
  const more = h("button", { type: "button", hidden: true, onclick: () => load(search.value, offset) }, t("Show more"));
  const search = searchBox(t("Search what you said"), (text) => load(text, 0));
  const element = dialog(t("Conversations"), search, h(".scrolling", list, status, more));
  const shown = new Set();
  let latest, offset;

  const line = ({ conversation, title, updated }) =>
    h(
      "a",
      { href: linkTo(conversation), "aria-current": conversation === current && "page", onclick: () => element.close() },
      h("span", { dir: "auto" }, title ?? t("New conversation")),
      h("time.aside", when(updated)),
    );

  async function load(text, from) {
    const query = new URLSearchParams({ search: text, offset: from, limit: PAGE });
    const mine = (latest = request(`${address(chart, "conversations")}?${query}`));
    try {
      const page = await mine;
      if (mine !== latest) return;
      if (!from) {
        shown.clear();
        fill(list);
      }
      // One that was used meanwhile pushes the others down, so a page may repeat some.
      const lines = page.conversations.filter((row) => !shown.has(row.conversation)).map(line);
      for (const row of page.conversations) shown.add(row.conversation);
      list.append(...lines.map((link) => h("li", link)));
      if (from) lines[0]?.focus();
      [offset, more.hidden] = [from + PAGE, !page.more];
      fill(status, !shown.size && t("No conversation has those words."));
    } catch (error) {
      if (mine === latest) fill(status, explained(error));
    }
  }

  load("", 0);
  if (matchMedia("(hover: hover)").matches) search.focus();
}
