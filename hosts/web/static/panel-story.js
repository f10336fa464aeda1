// The story's canvas: each document, with its sections.
import { counted, h, titled } from "./dom.js";
import { empty } from "./tables.js";

export const story = { chart: "story", name: "Canvas", fits: (data) => Array.isArray(data.nodes), draw };

function draw(panel, { nodes }) {
  if (!nodes.length) return empty("The canvas is empty.", "Documents appear here as you make them.");
  return nodes.map((node, at) => {
    const sections = node.sections ?? [];
    for (const { id, content } of sections) panel.openIfChanged(`${node.id} ${id}`, content ?? "", content);
    panel.openIfChanged(node.id, JSON.stringify(node), true);
    const about = [
      node.format && titled(node.format),
      sections.length && counted(sections.length, "section"),
      counted(node.word_count ?? 0, "word"),
    ];
    const summary = [h("h3", node.label), h("span.aside", about.filter(Boolean).join(" · "))];
    return h(
      "article.sheet",
      panel.fold(node.id, summary, at === nodes.length - 1, () =>
        sections.map((section) => drawSection(panel, node, section)),
      ),
    );
  });
}

function drawSection(panel, node, { id, name, content, summary, level }) {
  const words = content?.match(/\S+/g)?.length ?? 0;
  const heading = [h("span", name), h("span.aside", words ? counted(words, "word") : "unwritten")];
  const body = () =>
    words ? h("p.prose", { dir: "auto" }, content) : h("p.aside", summary || "Nothing is written here yet.");
  const element = panel.fold(`${node.id} ${id}`, heading, words > 0 && node.word_count < 600, body);
  element.className = "section";
  element.style.setProperty("--level", (level ?? 1) - 1);
  return element;
}
