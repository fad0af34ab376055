/**
 * @typedef {{id: string, title: string, updated: string}} Session
 * @typedef {{id: string, name: string, input: unknown}} Call
 * @typedef {{callId: string, text: string, isError?: boolean}} Result
 * @typedef {{kind: "text" | "reasoning", text?: string}
 *   | {kind: "image"}
 *   | {kind: "call", call: Call}
 *   | {kind: "result", result: Result}} Part
 * @typedef {{role: string, parts: Part[], origin?: string}} Message
 * @typedef {{rule: string, severity: string, line: number, column: number, message: string}} Finding
 * @typedef {{name: string, state: string, reason?: string, needs?: string[]}} Server
 * @typedef {{sessionId: string, model: string, mode: string}} Meta
 * @typedef {{type: "text_delta" | "reasoning_delta", text: string}
 *   | {type: "tool_call"} & Call
 *   | {type: "tool_start", id: string, summary: string}
 *   | {type: "tool_output", id: string, text: string}
 *   | {type: "tool_result", id: string, output: string, isError: boolean, diff?: string}
 *   | {type: "tool_denied", id: string, reason: string, remedy?: string}
 *   | {type: "subagent", id: string, event: AgentEvent}
 *   | {type: "todo", items: {text: string, status: string}[]}
 *   | {type: "notice" | "error", message: string}
 *   | {type: "retry", reason: string}
 *   | {type: "step_complete"}
 *   | {type: "turn_complete", stop: string, cost: number}} AgentEvent
 */

const tokenKey = "polycode-token";

export const token = {
  get: () => sessionStorage.getItem(tokenKey) ?? "",
  set: (/** @type {string} */ value) => sessionStorage.setItem(tokenKey, value),
  forget: () => sessionStorage.removeItem(tokenKey),
};

/**
 * Throws the server's own explanation of a refusal.
 * @param {string} method
 * @param {string} path
 * @param {string} [body]
 * @param {AbortSignal} [signal]
 */
async function request(method, path, body, signal) {
  const headers = { Authorization: `Bearer ${token.get()}`, "Content-Type": "application/json" };
  const response = await fetch(path, { method, headers, body, signal }).catch(() => {
    throw new Error("The server cannot be reached. Check your connection and try again.");
  });
  if (response.ok) return response;
  if (response.status === 401) throw new Error("The server does not know that token.");
  /** @type {{detail?: string}} */
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered ${response.status}.`);
}

/** @type {(method: string, path: string, body?: string) => Promise<any>} */
const json = async (method, path, body) => (await request(method, path, body)).json();

/** @type {() => Promise<{auth: boolean}>} */
export const health = () => json("GET", "health");

/** @type {() => Promise<{sessions: Session[]}>} */
export const sessions = () => json("GET", "sessions");

/** @type {(id: string) => Promise<{title: string, messages: Message[]}>} */
export const session = (id) => json("GET", `sessions/${encodeURIComponent(id)}`);

/** @type {(id: string) => Promise<unknown>} */
export const deleteSession = (id) => request("DELETE", `sessions/${encodeURIComponent(id)}`);

/** @type {() => Promise<{config: string, findings: Finding[], servers: Server[]}>} */
export const mcp = () => json("GET", "mcp");

/** @type {(config: string) => Promise<{ok: boolean, findings: Finding[]}>} */
export const validate = (config) => json("POST", "mcp/validate", config);

/** @type {(config: string) => Promise<{servers: Server[]}>} */
export const save = (config) => json("POST", "credentials/inject", JSON.stringify({ files: { ".mcp.json": config } }));

/**
 * Runs one turn, and throws if the stream ends before its "done".
 * @param {{message: string, sessionId?: string}} turn
 * @param {AbortSignal} signal
 * @param {(meta: Meta) => void} onMeta
 * @param {(event: AgentEvent) => void} onEvent
 */
export async function chat(turn, signal, onMeta, onEvent) {
  const response = await request("POST", "chat", JSON.stringify(turn), signal);
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) throw new Error("The connection ended before the turn did. Send a message to continue.");
    const frames = (rest + value).split("\n\n");
    rest = frames.pop() ?? "";
    for (const frame of frames) {
      const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(frame) ?? [];
      if (name === "meta") onMeta(JSON.parse(data));
      if (name === "event") onEvent(JSON.parse(data));
      if (name === "done") return;
    }
  }
}
