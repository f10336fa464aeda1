// The start of the file that `turnchart replay --html` writes.
import { h } from "./dom.js";
import { Inspector } from "./inspector.js";

const recorded = JSON.parse(document.getElementById("recorded").textContent);
const shown = new Inspector(recorded.pictures);
document.body.append(
  h("h1", `${recorded.inspection.chart} `, h("small", `conversation ${recorded.inspection.conversation}`)),
  shown.element,
);
shown.show(recorded.inspection);
shown.verdict.hidden = false;
shown.verdict.dataset.standing = recorded.inspection.standing;
