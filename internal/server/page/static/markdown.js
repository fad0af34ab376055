import { el } from "./dom.js";

const fence = /^\s*(`{3,}|~{3,})/;
const heading = /^#{1,6} +/;
const item = /^(\s*)(?:[-*+]|(\d{1,9})[.)]) +/;
const tableRule = /^\|[ :|-]+\|$/;

/**
 * Draws code, headings, lists, tables and bold text. Links, images and HTML
 * stay as written, so a reply cannot load or lead to anything.
 * @param {string} text
 */
export function markdown(text) {
  const lines = text.split("\n");
  /** Takes lines from the front while they pass. */
  const take = (/** @type {(line: string) => boolean} */ passes) => {
    const end = lines.findIndex((line) => !passes(line));
    return lines.splice(0, end < 0 ? lines.length : end);
  };
  const blocks = [];
  for (let line; (line = lines.shift()) !== undefined; ) {
    const marks = fence.exec(line)?.[1];
    if (marks) {
      blocks.push(el("pre", "code", take((next) => !next.trim().startsWith(marks)).join("\n")));
      lines.shift();
    } else if (heading.test(line)) {
      blocks.push(el("h3", "", ...inline(line.replace(heading, ""))));
    } else if (item.test(line)) {
      blocks.push(list([line, ...take((next) => item.test(next))]));
    } else if (line.startsWith("|") && tableRule.test(lines[0] ?? "")) {
      const body = take((next) => next.startsWith("|")).slice(1);
      blocks.push(el("table", "", row("th", line), ...body.map((next) => row("td", next))));
    } else if (line.trim()) {
      const rest = take((next) => next.trim() !== "" && ![fence, heading, item, /^\|/].some((start) => start.test(next)));
      blocks.push(el("p", "", ...inline([line, ...rest].join("\n"))));
    }
  }
  return blocks;
}

/** @param {string[]} lines */
function list(lines) {
  const items = lines.map((line) => {
    const [marker = "", indent, number] = item.exec(line) ?? [];
    const node = el("li", `${number ? "numbered" : ""} ${indent ? "nested" : ""}`, ...inline(line.slice(marker.length)));
    if (number) node.value = Number(number);
    return node;
  });
  return el("ul", "", ...items);
}

/**
 * @param {"th" | "td"} tag
 * @param {string} line
 */
function row(tag, line) {
  const cells = line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/);
  return el("tr", "", ...cells.map((cell) => el(tag, "", ...inline(cell.trim().replaceAll("\\|", "|")))));
}

/** @type {(text: string) => (Node | string)[]} */
export function inline(text) {
  return text.split(/(`[^`\n]+`|\*\*[^*\n]+\*\*)/).map((piece, i) => {
    if (i % 2 === 0) return piece;
    return piece.startsWith("`") ? el("code", "", piece.slice(1, -1)) : el("strong", "", ...inline(piece.slice(2, -2)));
  });
}
