import * as api from "./api.js";
import { byId, el, field, reporting } from "./dom.js";
import { inline } from "./markdown.js";

const config = field("config");
let loaded = "";

/** Reports whether the text differs from what the server has. */
export const unsaved = () => config.value !== loaded;

/** Loads the saved config, unless that would lose an edit. */
export async function openEditor() {
  const saved = await api.mcp();
  byId("mcp-form").hidden = false;
  drawServers(saved.servers);
  if (unsaved()) return;
  config.value = saved.config;
  loaded = config.value;
  draw(saved.findings, "");
}

/**
 * Draws the numbered lines behind the text, and the findings at and below them.
 * @param {api.Finding[]} findings
 * @param {string} verdict
 */
function draw(findings, verdict) {
  const lines = config.value.split("\n").map((text) => el("div", "", el("span", "ghost", text)));
  for (const finding of findings) {
    lines[finding.line - 1]?.classList.add(finding.severity);
    lines[finding.line - 1]?.append(el("span", "remark", finding.message.split("; ")[0]));
  }
  byId("lines").replaceChildren(...lines);
  byId("findings").replaceChildren(...findings.map(drawFinding));
  byId("verdict").textContent = verdict;
  config.ariaInvalid = String(findings.some((finding) => finding.severity === "error"));
}

/** @param {api.Finding} finding */
function drawFinding({ line, column, severity, rule, message }) {
  const jump = el("button", "quiet", `Line ${line}`);
  jump.type = "button";
  jump.onclick = () => {
    const before = config.value.split("\n").slice(0, line - 1);
    const at = before.reduce((sum, text) => sum + text.length + 1, Math.max(column - 1, 0));
    config.focus();
    config.setSelectionRange(at, at);
    byId("lines").children[line - 1]?.scrollIntoView({ block: "nearest", inline: "start" });
  };
  return el("li", severity, jump, el("span", "", message), el("code", "", rule));
}

/** @param {api.Server[]} servers */
function drawServers(servers) {
  const rows = servers.map(({ name, state, reason, needs }) => {
    const notes = [reason ?? "", ...(needs ?? []).map((step) => `To start it: ${step}`)];
    return el("li", "", el("strong", "", name), el("span", "badge", state), ...notes.map((note) => el("p", "muted", ...inline(note))));
  });
  byId("servers").replaceChildren(...(rows.length ? rows : [el("li", "muted", "None yet.")]));
}

/** @param {boolean} save */
async function check(save) {
  const text = config.value;
  const { ok, findings } = await api.validate(text);
  const errors = findings.filter((finding) => finding.severity === "error").length;
  let verdict = ok ? "Valid." : `${save ? "Not saved: " : ""}${errors} ${errors === 1 ? "error" : "errors"}.`;
  if (ok && save) {
    drawServers((await api.save(text)).servers);
    loaded = text;
    verdict = "Saved.";
  }
  if (config.value === text) draw(findings, verdict);
}

const save = reporting(() => check(true));
byId("check").onclick = reporting(() => check(false));
byId("mcp-form").onsubmit = save;
config.oninput = () => draw([], unsaved() ? "Not saved yet." : "");
config.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) save(event);
};
