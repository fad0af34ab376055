// @ts-check
// An editor made of the protocol's own client. It starts the agent named by its
// arguments, sends the calls that it reads on stdin, and prints what comes back.
// It fails on any message that breaks the protocol's schema.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Readable, Writable } from "node:stream";

const modules = `${process.env.POLY_ACP_SDK}/node_modules`;
/** @type {typeof import("@agentclientprotocol/sdk")} */
const acp = await import(`${modules}/@agentclientprotocol/sdk/dist/v1/stable/acp.js`);
const { Ajv2020 } = await import(`${modules}/ajv/dist/2020.js`);
const { $defs } = JSON.parse(readFileSync(`${modules}/@agentclientprotocol/sdk/schema/v1/schema.json`, "utf8"));
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema({ $defs }, "acp");

/** @param {object} message */
const print = (message) => console.log(JSON.stringify(message));

/** @param {string} method @param {string} suffix @param {unknown} value */
function check(method, suffix, value) {
  const name = Object.keys($defs).find((name) => $defs[name]["x-method"] === method && name.endsWith(suffix));
  if (!ajv.validate(`acp#/$defs/${name}`, value)) {
    console.error(`${JSON.stringify(value)} is no ${name}: ${ajv.errorsText()}`);
    process.exit(1);
  }
}

const agent = spawn(process.argv[2], process.argv.slice(3), { stdio: ["pipe", "pipe", "inherit"] });
agent.on("exit", (code) => (process.exitCode = code ?? 1));
const stream = acp.ndJsonStream(Writable.toWeb(agent.stdin), Readable.toWeb(agent.stdout));
// The client mends what it can, so the check comes before it.
const readable = stream.readable.pipeThrough(
  new TransformStream({
    transform(message, next) {
      if ("method" in message && !message.method.startsWith("$/")) {
        check(message.method, "id" in message ? "Request" : "Notification", message.params);
      }
      next.enqueue(message);
    },
  }),
);

/** @type {string[]} */
let answers = [];
await acp
  .client({ name: "editor" })
  .onNotification("session/update", ({ params }) => print({ update: params.update }))
  .onRequest("session/request_permission", ({ params }) => {
    print({ question: params });
    const optionId = answers.shift();
    return optionId === "never" ? new Promise(() => {}) : { outcome: optionId ? { outcome: "selected", optionId } : { outcome: "cancelled" } };
  })
  .connectWith({ readable, writable: stream.writable }, async (editor) => {
    for await (const line of createInterface({ input: process.stdin })) {
      const call = JSON.parse(line);
      if (call.method === "session/cancel") {
        await editor.notify(call.method, call.params);
        continue;
      }
      answers = call.answers ?? [];
      editor.request(call.method, call.params).then(
        (result) => {
          check(call.method, "Response", result);
          setImmediate(print, { result }); // after the updates that came before it
        },
        (error) => setImmediate(print, { error: { code: error.code, message: error.message } }),
      );
    }
    agent.stdin.destroy();
  });
