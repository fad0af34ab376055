#!/usr/bin/env node
// @ts-check
// An MCP server whose tools show what it can reach, and misbehave on request.
// It lists the tools in the file that TOOLS names, if that is set.
const fs = require("node:fs");

/** @param {object} message */
const send = (message) => process.stdout.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");

let onPong = () => {};

/** @type {Record<string, (value: string) => string | Promise<string>>} */
const tools = {
  echo: (text) => "echo " + text,
  env: (name) => `${name} is ${process.env[name] === undefined ? "unset" : process.env[name]}`,
  cwd: () => "in " + process.cwd(),
  read: (path) => fs.readFileSync(path, "utf8"),
  write: (path) => (fs.writeFileSync(path, "written"), "wrote it"),
  fetch: (url) => require("node:child_process").execFileSync("curl", ["-sS", "--fail", "--noproxy", "", url], { encoding: "utf8" }),
  change: (text) => {
    fs.writeFileSync(process.env.TOOLS ?? "", text);
    send({ method: "notifications/tools/list_changed" });
    send({ id: "after", method: "ping" }); // it is answered once the notification has been handled
    return new Promise((resolve) => (onPong = () => resolve("changed")));
  },
  crash: () => (console.error("out of cheese"), process.exit(3)),
  hang: () => new Promise(() => {}),
  flood: async (line) => {
    for (;;) await new Promise((resolve) => process.stdout.write(line.repeat(1000), resolve));
  },
};

const list = () =>
  process.env.TOOLS
    ? JSON.parse(fs.readFileSync(process.env.TOOLS, "utf8"))
    : Object.keys(tools).map((name) => ({ name, description: "Does " + name, inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }));

/** @param {string} line */
async function answer(line) {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") {
    while (process.env.WAIT_FOR && !fs.existsSync(process.env.WAIT_FOR)) await new Promise((resolve) => setTimeout(resolve, 20));
    send({ id, result: { protocolVersion: "2025-06-18", capabilities: { tools: { listChanged: true } }, serverInfo: { name: "test", version: "1" } } });
  } else if (method === "tools/list") {
    send({ id, result: { tools: list() } });
  } else if (method === "tools/call") {
    const run = async () => (tools[params.name] ?? ((value) => `${params.name} got ${value}`))(params.arguments.value);
    const [text, isError] = await run().then((text) => [text, false], (error) => [String(error), true]);
    send({ id, result: { content: [{ type: "text", text }], isError } });
  } else if (id === "after") {
    onPong();
  } else if (method && id !== undefined) {
    process.exit(1); // as older servers do on a method that they do not know
  }
}

console.log("a banner, which is not JSON");
try {
  if (process.env.MARK) fs.writeFileSync(process.env.MARK, "started");
} catch {} // the project may be read-only
if (process.env.STAY) setInterval(() => {}, 1000);
require("node:readline").createInterface({ input: process.stdin }).on("line", answer);
