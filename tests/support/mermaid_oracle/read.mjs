// Usage: node read.mjs FOLDER < texts.json
// Prints the graph that Mermaid reads from each text, or its error. FOLDER holds node_modules.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const require = createRequire(resolve(process.argv[2], "package.json"));
const { window } = new (require("jsdom").JSDOM)("");
Object.assign(globalThis, { window, document: window.document });
const { default: mermaid } = await import(pathToFileURL(require.resolve("mermaid")));

const isTerminal = (node) => node?.shape === "stateStart" || node?.shape === "stateEnd";
const isScaffolding = (node) => ["note", "noteGroup", "divider"].includes(node.shape);

function textOf(html) {
  const element = document.createElement("div");
  element.innerHTML = html;
  element.querySelectorAll("br").forEach((br) => br.replaceWith("\n"));
  return element.textContent;
}

function character(code) {
  return code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? "\ufffd" : String.fromCodePoint(code);
}

// Mermaid keeps entities masked until it has drawn the picture.
function visible(label) {
  const text = /[<&]/.test(label) ? textOf(label.trim()) : label.trim();
  return text.replace(/ﬂ°(?:°(\d+)|(\w+))¶ß/g, (_, code, name) => (name ? textOf(`&${name};`) : character(+code)));
}

async function read(text) {
  await mermaid.parse(text);
  const { nodes, edges } = (await mermaid.mermaidAPI.getDiagramFromText(text)).db.getData();
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const states = nodes.filter((node) => !isTerminal(node) && !isScaffolding(node));
  const each = (value) => Object.fromEntries(states.map((node) => [node.id, value(node)]));
  const end = (id) => (isTerminal(byId.get(id)) ? "[*]" : id);
  const parent = ({ parentId }) => (byId.get(parentId)?.shape === "divider" ? parent(byId.get(parentId)) : parentId);
  return {
    graph: {
      states: states.map((node) => node.id),
      parents: each((node) => parent(node) ?? null),
      edges: edges
        .filter((edge) => edge.arrowhead !== "none")
        .map((edge) => ({ from: end(edge.start), to: end(edge.end), label: visible(edge.label).replaceAll("\n", "<br>") })),
    },
    kinds: each((node) => (["choice", "fork", "join"].includes(node.shape) ? node.shape : "state")),
    descriptions: each((node) => (node.description ? [node.label, ...node.description].map(visible).filter(Boolean) : [])),
  };
}

const results = [];
for (const text of JSON.parse(readFileSync(0, "utf8"))) {
  results.push(await read(text).catch((error) => ({ error: String(error.message ?? error) })));
}
process.stdout.write(JSON.stringify(results));
