import { el, visible } from "./dom.js";
import { markdown } from "./markdown.js";

/** @import { AgentEvent, Call, Message, Result } from "./api.js" */

const liveOutputLimit = 20_000;

/** A tool call: one line that opens to its input, output or diff. */
class Card {
  /** @param {Call} call */
  constructor(call) {
    const input = /** @type {Record<string, unknown>} */ (Object(call.input));
    const subject = input.command ?? input.pattern ?? input.path ?? input.url ?? input.description ?? "";
    this.summary = el("span", "subject", String(subject));
    this.status = el("span", "status", "running");
    /** @type {HTMLElement} */
    this.input = el("pre", "input", typeof input.command === "string" ? input.command : JSON.stringify(call.input, null, 2));
    // A stored conversation has no diffs, but an edit's input shows the change.
    if (typeof input.old === "string" && typeof input.new === "string") {
      this.input = drawDiff(`${input.old.replace(/^/gm, "-")}\n${input.new.replace(/^/gm, "+")}`);
    }
    this.output = el("pre", "output");
    this.child = new Thread(el("div", "child"));
    const head = el("summary", "", el("span", "name", call.name), this.summary, this.status);
    this.node = el("details", "card running", head, this.input, this.child.node, this.output);
  }

  /**
   * @param {"done" | "failed" | "refused" | "stopped"} status
   * @param {string} text
   * @param {string} [diff]
   */
  finish(status, text, diff) {
    this.node.className = `card ${status}`;
    this.status.textContent = status;
    this.output.textContent = visible(text);
    if (diff) this.input.replaceWith(drawDiff(diff));
    this.node.open ||= Boolean(diff) || status === "failed" || status === "refused";
  }
}

/** @param {string} diff */
function drawDiff(diff) {
  /** @type {Record<string, string>} */
  const kinds = { "+": "added", "-": "removed", "@": "hunk" };
  const lines = diff.replace(/^--- .*\n\+\+\+ .*\n/, "").replace(/\n$/, "").split("\n");
  return el("div", "diff", ...lines.map((line) => el("div", kinds[line[0]] ?? "", line)));
}

/** @type {(result: Result) => AgentEvent} */
function outcome({ callId: id, text, isError = false }) {
  const reason = text.replace(/^Refused: /, "");
  return isError && reason !== text ? { type: "tool_denied", id, reason } : { type: "tool_result", id, output: text, isError };
}

/** Draws a conversation, from its events or from its stored messages. */
export class Thread {
  /** @type {Map<string, Card>} */
  #cards = new Map();
  /** @type {{kind: string, text: string, node: HTMLElement, body: HTMLElement, due: boolean}[]} the reply in progress */
  #blocks = [];
  /** @type {HTMLElement | undefined} */
  #plan;

  /** @param {HTMLElement} node */
  constructor(node) {
    this.node = node;
  }

  /** @param {string} text */
  user(text) {
    this.#blocks = [];
    this.node.append(el("div", "user", text));
  }

  /**
   * @param {"notice" | "problem"} kind
   * @param {string} text
   */
  note(kind, text) {
    this.node.append(el("p", kind, text));
  }

  /** Marks the calls that will now never finish. */
  end() {
    for (const card of this.#cards.values()) {
      if (card.node.classList.contains("running")) card.finish("stopped", card.output.textContent ?? "");
      card.child.end();
    }
  }

  /** @param {Message[]} messages */
  replay(messages) {
    for (const { role, parts } of messages) {
      for (const part of parts) {
        if (part.kind === "call") this.show({ type: "tool_call", ...part.call });
        else if (part.kind === "result") this.show(outcome(part.result));
        else if (part.kind === "image") this.note("notice", "An image");
        else if (role === "user") this.user(part.text ?? "");
        else this.#write(part.kind, part.text ?? "");
      }
      this.#blocks = [];
    }
    this.end();
  }

  /** @type {(event: AgentEvent) => void} */
  show(event) {
    const card = "id" in event ? this.#cards.get(event.id) : undefined;
    switch (event.type) {
      case "text_delta":
        return this.#write("text", event.text);
      case "reasoning_delta":
        return this.#write("reasoning", event.text);
      case "retry":
        this.#blocks.splice(0).forEach((block) => block.node.remove());
        return this.note("notice", `Trying again: ${event.reason}`);
      case "step_complete":
        this.#blocks = [];
        return;
      case "tool_call": {
        const added = new Card(event);
        this.#cards.set(event.id, added);
        this.#blocks = [];
        return this.node.append(added.node);
      }
      case "tool_start":
        return card?.summary.replaceChildren(visible(event.summary));
      case "tool_output":
        return card?.output.replaceChildren((card.output.textContent + visible(event.text)).slice(-liveOutputLimit));
      case "tool_result":
        return card?.finish(event.isError ? "failed" : "done", event.output, event.diff);
      case "tool_denied":
        return card?.finish("refused", event.reason + (event.remedy ? `\nThe operator can allow it: ${event.remedy}` : ""));
      case "subagent":
        return card?.child.show(event.event);
      case "todo":
        this.#plan?.remove();
        this.#plan = el("ul", "plan", ...event.items.map((item) => el("li", item.status, item.text)));
        return this.node.append(this.#plan);
      case "notice":
        return this.note("notice", event.message);
      case "error":
        return this.note("problem", event.message);
    }
  }

  /**
   * Adds to the reply, and redraws it at most once a frame.
   * @param {string} kind
   * @param {string} text
   */
  #write(kind, text) {
    if (!text) return;
    if (this.#blocks.at(-1)?.kind !== kind) {
      const body = el("div", "reply");
      const node = kind === "text" ? body : el("details", "reasoning", el("summary", "", "Reasoning"), body);
      this.#blocks.push({ kind, text: "", node, body, due: false });
      this.node.append(node);
    }
    const block = this.#blocks[this.#blocks.length - 1];
    block.text += text;
    if (block.due) return;
    block.due = true;
    requestAnimationFrame(() => {
      block.due = false;
      block.body.replaceChildren(...markdown(block.text));
    });
  }
}
