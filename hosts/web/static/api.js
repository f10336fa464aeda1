// Addresses are relative, so that the page works under any prefix.
import { t } from "./words.js";

const FACTS = {
  "turnchart-locale": navigator.language,
  "turnchart-timezone": Intl.DateTimeFormat().resolvedOptions().timeZone ?? "",
};

export class Refused extends Error {
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

export const address = (...parts) => ["api", ...parts.map(encodeURIComponent)].join("/");

/** The response's JSON. A reply is returned whatever its outcome, and any other error is thrown. */
export async function request(url, method = "GET", body = undefined) {
  const headers = body ? { ...FACTS, "content-type": "application/json" } : FACTS;
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
  if (response.status === 204) return null;
  const data = await response.json().catch(() => null);
  if (data && (response.ok || data.outcome)) return data;
  throw new Refused(response.status, data?.error ? t(data.error) : t("The server answered {status}.", { status: response.status }));
}

export const explained = (error) => (error instanceof Refused ? error.message : t("The server cannot be reached."));

/** Follows a conversation from the last event heard. A hidden tab lets go, since a browser has only six connections. */
export function follow(url, on, signal) {
  let source, retry, last;
  const close = () => {
    source?.close();
    clearTimeout(retry);
  };
  const open = () => {
    close();
    if (document.hidden || signal.aborted) return;
    source = new EventSource(`${url}/events?others=true${last ? `&after=${encodeURIComponent(last)}` : ""}`);
    for (const kind of ["action", "message", "state", "stream", "other"]) {
      source.addEventListener(kind, (event) => {
        last = event.lastEventId;
        on[kind](JSON.parse(event.data));
      });
    }
    source.addEventListener("deleted", on.deleted);
    source.onopen = () => on.trouble(null);
    source.onerror = async () => {
      close();
      // An event source never says why it failed, so ask.
      const error = await request(url).then(
        () => null,
        (error) => error,
      );
      if (signal.aborted) return;
      if (error?.status === 404) return on.deleted();
      if (error) on.trouble(error instanceof Refused ? error.message : t("Reconnecting…"));
      retry = setTimeout(open, 1000);
    };
  };
  document.addEventListener("visibilitychange", open, { signal });
  signal.addEventListener("abort", close);
  open();
}

/** Text that outlives a reload of this tab, if the browser allows and has room. */
export function kept(key) {
  return {
    get() {
      try {
        return JSON.parse(sessionStorage.getItem(key));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        sessionStorage.removeItem(key);
        if (value) sessionStorage.setItem(key, JSON.stringify(value));
      } catch {
        // It then lasts only as long as the page.
      }
    },
  };
}
