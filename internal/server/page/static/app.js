import * as api from "./api.js";
import { byId, describe, el, field, reporting } from "./dom.js";
import { openEditor, unsaved } from "./editor.js";
import { Thread } from "./thread.js";

const message = field("message");
const scroller = byId("scroller");

/** @type {api.Session[]} */
let sessions = [];

/**
 * A conversation keeps its own thread, so that its turn goes on while another
 * is shown. `turn` is set while one runs.
 * @typedef {{id?: string, title: string, model?: string, mode?: string, thread: Thread, turn?: AbortController}} Conversation
 * @type {Map<string, Conversation>}
 */
const running = new Map();
let shown = conversation("New conversation");

/** @type {(title: string, id?: string) => Conversation} */
function conversation(title, id) {
  return { id, title, thread: new Thread(el("div", "turns")) };
}

/** @param {Conversation} next */
function showChat(next) {
  shown = next;
  byId("thread").replaceChildren(next.thread.node);
  showView("chat");
  following = true;
  message.focus();
}

/** @param {"chat" | "mcp"} view */
function showView(view) {
  byId("chat").hidden = view !== "chat";
  byId("mcp").hidden = view !== "mcp";
  showMenu(false);
  draw();
}

/** @param {boolean} open */
function showMenu(open) {
  byId("menu").ariaExpanded = String(open);
  byId("app").classList.toggle("menu-open", open);
  byId("main").inert = open;
  if (open) byId("new").focus();
}

/** Brings everything around the thread up to date. */
function draw() {
  const chatting = !byId("chat").hidden;
  byId("title").textContent = chatting ? shown.title : "MCP servers";
  byId("model").textContent = (chatting && shown.model) || "";
  byId("mode").textContent = (chatting && shown.mode) || "";
  byId("send").hidden = Boolean(shown.turn);
  byId("stop").hidden = !shown.turn;
  byId("thread").ariaBusy = String(Boolean(shown.turn));
  byId("welcome").hidden = shown.thread.node.hasChildNodes();
  byId("open-mcp").ariaCurrent = String(!chatting);
  for (const open of byId("sessions").querySelectorAll(".open")) open.ariaCurrent = String(chatting && open.id === `open-${shown.id}`);
  history.replaceState(null, "", `#${chatting ? (shown.id ?? "") : "mcp"}`);
}

/**
 * Replaces the list's buttons, so it is only for what the reader has just done.
 * @param {api.Session[]} next
 */
function list(next) {
  sessions = next;
  byId("sessions").replaceChildren(...sessions.map(drawSession));
}

/** @param {api.Session} session */
function drawSession({ id, title, updated }) {
  const open = el("button", "quiet open", title || "Untitled");
  open.title = `${title}\n${new Date(updated).toLocaleString()}`;
  open.id = `open-${id}`;
  open.onclick = reporting(() => reopen(id));
  const remove = el("button", "quiet remove", "×");
  remove.ariaLabel = `Delete ${title}`;
  remove.onclick = reporting(async () => {
    if (!confirm(`Delete "${title}"? This cannot be undone.`)) return;
    await api.deleteSession(id);
    list(sessions.filter((session) => session.id !== id));
    showChat(shown.id === id ? conversation("New conversation") : shown);
  });
  return el("li", "", open, remove);
}

/** @param {string} id */
async function reopen(id) {
  const live = running.get(id);
  if (live) return showChat(live);
  const { title, messages } = await api.session(id);
  const stored = conversation(title, id);
  stored.model = messages.filter((m) => m.origin).at(-1)?.origin;
  stored.thread.replay(messages);
  showChat(stored);
}

async function send() {
  const text = message.value;
  const c = shown;
  if (c.turn || !text.trim()) return;
  const turn = (c.turn = new AbortController());
  let begun = false;
  draw();
  // The text stays in the box until the server has taken it.
  const begin = (/** @type {api.Meta} */ { sessionId: id, model, mode }) => {
    begun = following = true;
    if (message.value.startsWith(text)) message.value = message.value.slice(text.length);
    Object.assign(c, { id, model, mode, title: c.id ? c.title : text.trim().split("\n")[0].slice(0, 80) });
    running.set(id, c);
    list([{ id, title: c.title, updated: new Date().toISOString() }, ...sessions.filter((session) => session.id !== id)]);
    c.thread.user(text);
    draw();
  };
  try {
    await api.chat({ message: text, sessionId: c.id }, turn.signal, begin, (event) => c.thread.show(event));
  } catch (error) {
    if (turn.signal.aborted) c.thread.note("notice", "Stopped.");
    else if (begun) c.thread.note("problem", describe(error));
    else throw error;
  } finally {
    c.turn = undefined;
    running.delete(c.id ?? "");
    c.thread.end();
    if (document.activeElement === byId("stop")) message.focus();
    draw();
  }
}

const showEditor = reporting(async () => {
  showView("mcp");
  await openEditor();
  byId("config").focus();
});

async function enter() {
  list((await api.sessions()).sessions);
  const place = location.hash.slice(1);
  byId("sign-in").hidden = true;
  byId("app").hidden = false;
  showChat(shown);
  if (place === "mcp") await showEditor();
  else if (place) await reporting(() => reopen(place))();
}

/** @param {string} problem */
function askForToken(problem) {
  byId("sign-in").hidden = false;
  byId("sign-in-problem").textContent = problem;
  field("token").select();
}

// The view follows new text unless the reader has scrolled up.
let following = true;
let lastTop = 0;
scroller.onscroll = () => {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
  following = atEnd || (following && scroller.scrollTop >= lastTop);
  lastTop = scroller.scrollTop;
};
scroller.addEventListener("click", () => (following &&= Boolean(shown.turn)));
new ResizeObserver(() => following && scroller.scrollTo(0, scroller.scrollHeight)).observe(byId("thread"));

const submit = reporting(send);
byId("composer").onsubmit = submit;
message.onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) submit(event);
};
byId("stop").onclick = () => shown.turn?.abort();
byId("new").onclick = reporting(() => showChat(conversation("New conversation")));
byId("open-mcp").onclick = showEditor;
byId("menu").onclick = () => showMenu(true);
byId("scrim").onclick = () => showMenu(false);
byId("sign-out").onclick = () => {
  api.token.forget();
  location.replace(location.pathname);
};
byId("sign-in-form").onsubmit = (event) => {
  event.preventDefault();
  api.token.set(field("token").value.trim().replace(/[^ -~]/g, "?"));
  enter().then(() => (field("token").value = ""), (error) => askForToken(describe(error)));
};
document.onkeydown = (event) => {
  if (event.key !== "Escape") return;
  if (byId("main").inert) {
    showMenu(false);
    byId("menu").focus();
  } else if (!byId("chat").hidden) {
    shown.turn?.abort();
  }
};
window.onbeforeunload = (event) => {
  if (running.size > 0 || unsaved()) event.preventDefault();
};

try {
  const { auth } = await api.health();
  byId("sign-out").hidden = !auth;
  if (auth && !api.token.get()) askForToken("");
  else await enter();
} catch (error) {
  askForToken(describe(error));
}
