// A form message's fields, submitted whole. Typing in the chat still answers them one at a time.
import { h } from "./dom.js";

export const isForm = ({ category, data }) =>
  category === "form" && Array.isArray(data?.fields) && Boolean(data.submit);

/** What was submitted, in words. */
export function answers({ data }, action) {
  const given = data.fields.filter((field) => action[field.name]);
  return given.map((field) => `${field.label}: ${action[field.name]}`).join("\n") || "Continue";
}

export function form({ data }, draft, send) {
  const typed = draft.get() ?? {};
  const inputs = data.fields.map((field) => {
    const options = { name: field.name, required: Boolean(field.required), autocomplete: "off" };
    const value = typed[field.name] ?? data.form_data?.[field.name] ?? field.default ?? "";
    const choices = field.choices?.includes(value) ? field.choices : [value, ...(field.choices ?? [])];
    const input = field.choices?.length
      ? h(
          "select",
          options,
          choices.map((choice) => h("option", choice)),
        )
      : h("input", options);
    input.value = value;
    return input;
  });
  const values = () => Object.fromEntries(inputs.map((input) => [input.name, input.value]));
  // An optional default that was left alone is not sent, so that an answer such as "€40" may settle another field.
  const isUntouched = (field, value) =>
    !field.required && value === field.default && !(field.name in (data.form_data ?? {}));
  const onsubmit = (event) => {
    event.preventDefault();
    const given = Object.entries(values()).filter(([, value], at) => !isUntouched(data.fields[at], value));
    send({ ...Object.fromEntries(given), type: data.submit });
  };
  const labels = data.fields.map((field, at) =>
    h("label", h("span", field.label, !field.required && h("small", " optional")), inputs[at]),
  );
  return h(
    "form.card.form",
    { onsubmit, oninput: () => draft.set(values()) },
    h("fieldset", labels, h("button.chip.primary", { type: "submit" }, "Continue")),
  );
}
