// The page's own words. They are written in English, and the chart's locale may have others for them.

let words = new Map();
/** For dates and numbers. Undefined leaves them to the browser. */
export let locale;

export function speak(language) {
  words = new Map(Object.entries(language.words));
  locale = words.size ? language.locale : undefined;
  document.documentElement.lang = language.locale;
}

/** One of the chart's labels, such as an option of a field. */
export const labelled = (text) => words.get(text) ?? text;

/** Words of the page, with their `{placeholders}` filled. */
export function t(text, params = {}) {
  const template = words.get(`page.${text}`);
  if (template === undefined && words.has(text)) return words.get(text);
  return (template ?? text).replace(/\{\{|\}\}|\{(\w+)[^{}]*\}/g, (all, name) => (name ? (params[name] ?? all) : all[0]));
}

/** A price to be edited. Three decimals keep their point, since "1,250" would be read as thousands. */
export function editablePrice(text) {
  const hasComma = locale && (0.5).toLocaleString(locale).includes(",");
  return hasComma ? String(text).replace(/^(\d+)\.(?!\d{3}\b)(?=\d)/, "$1,") : text;
}
