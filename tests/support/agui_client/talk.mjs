// Reads {url, headers, runs} on stdin, makes each run with one HttpAgent, and prints what the agent then holds.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const { HttpAgent } = createRequire(resolve(process.argv[2], "package.json"))("@ag-ui/client");
const { url, headers, runs } = JSON.parse(readFileSync(0, "utf8"));
const agent = new HttpAgent({ url, headers });
const seen = [];
for (const [number, { text, chip }] of runs.entries()) {
  if (text !== undefined) agent.addMessage({ id: `said-${number}`, role: "user", content: text });
  const forwardedProps = chip ? { action: agent.state.chips.find(({ label }) => label === chip).action } : {};
  const run = { custom: [] };
  const subscriber = {
    onCustomEvent: ({ event }) => void run.custom.push([event.name, event.value]),
    onRunErrorEvent: ({ event }) => void (run.error = event.code),
  };
  const { result } = await agent.runAgent({ forwardedProps }, subscriber);
  seen.push({ ...run, result, state: agent.state.state });
}
console.log(JSON.stringify({ runs: seen, messages: agent.messages.map(({ role, content }) => [role, content]) }));
