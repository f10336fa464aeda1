// A form message's fields, submitted whole. Typing in the chat still answers them one at a time.
import { fill, h } from "./dom.js";
import { editablePrice, labelled, t } from "./words.js";

const LEAVING = { go_back: "Back", cancel: "Cancel" };

export const isForm = ({ category, data }) =>
  category === "form" && Array.isArray(data?.fields) && Boolean(data.submit);

/** Whether the form has a button of its own for this action. */
export const leaves = (type) => Object.hasOwn(LEAVING, type);

/** A field of yes or no lists them in lower case. */
const choiceOf = (value) => (["yes", "no"].includes(value) ? t(value) : labelled(value));

/** What was submitted or pressed, in words. Null for an action that is not the form's. */
export function answers({ data }, action) {
  if (action.type !== data.submit) return leaves(action.type) ? t(LEAVING[action.type]) : null;
  const given = data.fields.filter((field) => action[field.name]);
  const shown = ({ name, choices }) => (choices?.includes(action[name]) ? choiceOf(action[name]) : action[name]);
  return given.map((field) => `${field.label}: ${shown(field)}`).join("\n") || t("Continue");
}

/** `draft` keeps what is entered, for all of the form's steps. `actions` are those that the chart takes now. */
export function form({ data }, actions, draft, send) {
  const keyOf = (name) => `${data.form_type} ${name}`;
  const stored = (name) => data.form_data?.[name] ?? null;
  // An entry stands until the chart holds another value than it did then, as after an answer in the chat.
  const entered = (name) => {
    const entry = draft.get()?.[keyOf(name)];
    return entry && JSON.stringify(entry.over) === JSON.stringify(stored(name)) ? entry.value : null;
  };
  const inputs = data.fields.map((field) => {
    const options = { name: field.name, required: Boolean(field.required), autocomplete: "off" };
    // Left empty, a secret that is held is kept.
    if (field.secret) {
      const held = stored(field.name);
      return h("input", { ...options, type: "password", required: options.required && !held, placeholder: held ?? "" });
    }
    const held = stored(field.name) ?? field.default ?? "";
    const value = entered(field.name) ?? (field.name === "price" && !field.choices?.length ? editablePrice(held) : held);
    const choices = field.choices?.includes(value) ? field.choices : [value, ...(field.choices ?? [])];
    const input = field.choices?.length
      ? h(
          "select",
          options,
          choices.map((choice) => h("option", { value: choice }, choiceOf(choice))),
        )
      : h("input", options);
    input.value = value;
    return input;
  });
  const hint = h("p.aside", { role: "status" });
  let isTouched = false;
  const oninput = ({ target: { name, value, type } }) => {
    isTouched = true;
    fill(hint);
    if (type !== "password") draft.set({ ...draft.get(), [keyOf(name)]: { value, over: stored(name) } });
  };
  // The Enter that ended the step before may come twice, and would pass over this one unseen.
  const onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.repeat || (!isTouched && inputs.includes(event.target)))) return;
    event.preventDefault();
    fill(hint, t("Fill this in, or press Continue to leave it as it is."));
  };
  // An optional default that was left alone is not sent, so that an answer such as "€40" may settle another field.
  const isLeftAlone = (field, value) => !field.required && value === field.default && stored(field.name) === null;
  const onsubmit = (event) => {
    event.preventDefault();
    const given = inputs.filter((input, at) => !isLeftAlone(data.fields[at], input.value));
    send({ ...Object.fromEntries(given.map((input) => [input.name, input.value])), type: data.submit });
  };
  const labels = data.fields.map((field, at) =>
    h("label", h("span", field.label, !field.required && h("small", ` ${t("optional")}`)), inputs[at]),
  );
  const leaving = Object.entries(LEAVING)
    .filter(([type]) => actions.includes(type))
    .map(([type, label]) => h("button.chip.quiet", { type: "button", onclick: () => send({ type }) }, t(label)));
  const element = h(
    "form.card.form",
    { onsubmit, oninput, onkeydown, "data-field": data.field },
    h("fieldset", labels, hint, h(".buttons", h("button.chip.primary", { type: "submit" }, t("Continue")), leaving)),
  );
  // The second click of a double click may land on the next step's button.
  const ignoreSecond = (event) => {
    if (event.detail <= 1 || !event.target.matches("button")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  element.addEventListener("click", ignoreSecond, { capture: true });
  return element;
}
