// The properties of the selected item or connector. A field saves itself when it changes.
import { h } from "./dom.js";

export function itemForm(editor, item) {
  const { properties, incomer, outgoing } = editor.sheet.library[item.name];
  const itemId = item.id;
  const update = (parts) => editor.edit("update_item_fields", { itemId, ...parts });
  const setProperties = (changed) => editor.edit("set_item_properties", { itemId, properties: changed });
  const fold = (key, name, content) => editor.panel.fold(`sld.${key}`, name, false, content);
  const ways = () =>
    item.outgoing.map(({ Point, ...way }) => {
      // An HTPN's ways each stay on their own phase.
      const options = Object.entries(outgoing).filter(([name, it]) => name !== "Phase" || it.length > 1);
      return fields(Point, Object.fromEntries(options), way, (it) => update({ outgoing: [{ Point, ...it }] }));
    });
  return [
    heading(editor, item.title, item.load),
    fields("", properties, item.properties, setProperties),
    Object.keys(incomer).length > 0 &&
      fold("incomer", "Incomer", () => fields("Incomer", incomer, item.incomer, (it) => update({ incomer: it }))),
    item.outgoing.length > 0 && fold("outgoing", "Outgoing ways", ways),
    Object.keys(outgoing).length > 0 &&
      fold("accessories", "Accessories", () => accessories(item.accessories, (all) => update({ accessories: all }))),
  ];
}

export function connectorForm(editor, connector) {
  const { materials, items } = editor.sheet;
  const update = (updates) => editor.edit("update_connector", { connectorIndex: connector.index, updates });
  const to = items.find((item) => item.id === connector.targetItemId).title;
  const title = heading(editor, `${connector.materialType} to ${to}`, connector.load);
  if (connector.isVirtual) return [title, h("p.aside", "It copies the connector of its out portal. Change that one.")];
  const own = Object.entries(materials[connector.materialType]).filter(([name]) => name in connector.properties);
  const run = { Material: connector.materialType, "Length (m)": connector.length };
  const laying = typeof connector.laying === "string" || !connector.laying; // Named values are set by a program.
  return [
    title,
    fields("", { Material: Object.keys(materials), "Length (m)": "metres" }, run, (it) =>
      update(it.Material ? { materialType: it.Material } : { length: it["Length (m)"] }),
    ),
    fields("", Object.fromEntries(own), connector.properties, (properties) => update({ properties })),
    laying && fields("", { Laying: "how it is laid" }, { Laying: connector.laying }, (it) => update({ laying: it.Laying })),
  ];
}

function heading(editor, title, { watts, amperes }) {
  return h(
    "header",
    h("h3", title),
    watts > 0 && h("span.aside", `${watts.toLocaleString()} W · ${amperes.toLocaleString()} A`),
    h("button", { type: "button", onclick: () => editor.remove() }, "Delete"),
  );
}

/** `options` has, by name, a list of values or a description of them. */
function fields(group, options, values, save) {
  const field = ([name, allowed]) => {
    const [value, label] = [String(values[name] ?? ""), `${group} ${name}`.trim()];
    const onchange = (event) => save({ [name]: event.target.value });
    const common = { "aria-label": label, "data-key": `field ${label}`, onchange };
    if (!Array.isArray(allowed)) return h("label", name, h("input", { ...common, value, title: allowed }));
    const choices = allowed.includes(value) ? allowed : [value, ...allowed];
    const list = choices.map((choice) => h("option", { value: choice, selected: choice === value }, choice));
    return h("label", name, h("select", common, list));
  };
  return h(".settings", group && group !== "Incomer" && h("b", group), Object.entries(options).map(field));
}

function accessories(all, save) {
  const rows = all.map((one) => {
    const name = one.Name ?? Object.values(one).join(" ");
    const onclick = () => save(all.filter((other) => other !== one));
    const remove = h("button", { type: "button", "aria-label": `Remove ${name}`, onclick }, "Remove");
    return h(".settings", h("b", `${one.Quantity ?? 1} × ${name}`), remove);
  });
  const add = ({ "New accessory": Name }) => Name.trim() && save([...all, { Name, Quantity: "1" }]);
  return [rows, fields("", { "New accessory": "its name" }, {}, add)];
}
