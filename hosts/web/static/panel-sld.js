// The single-line drawing.
import { counted, h, zoomButtons } from "./dom.js";
import { empty } from "./tables.js";

const fits = (data) => Array.isArray(data.sheets) && "totalItems" in data;

export const sld = { chart: "sld", name: "Drawing", fits, draw };

function draw(panel, { sheets, totalItems, totalConnectors }) {
  if (!totalItems) return empty("The drawing is empty.", "Items appear here as you add them.");
  // As a picture, the drawing can run nothing.
  const source = `${panel.url}?format=svg&version=${performance.timeOrigin + performance.now()}`;
  const about = [
    counted(sheets.length, "sheet"),
    counted(totalItems, "item"),
    counted(totalConnectors, "connector"),
  ].join(" · ");
  const picture = h("img", { src: source, alt: `The drawing: ${about}` });
  const resize = (factor) => {
    panel.zoom = Math.min(8, Math.max(0.5, factor ? (panel.zoom ?? 1) * factor : 1));
    picture.style.width = `${panel.zoom * 100}%`;
  };
  resize(1);
  const save = h("a", { href: source, download: "drawing.svg" }, "Save");
  return h(
    ".drawing",
    h("header", h("span.aside", about), save, zoomButtons(resize)),
    h(".paper", { tabindex: 0 }, picture),
  );
}
