// @ts-check
// Draws the findings page from its JSON. Only one page of rows is in the document at a time.
"use strict";

/**
 * @typedef {[compiler: string, level: string, verdict: string | null]} Outcome
 * @typedef {{signature: string, title: string, subject: string, verdict: string, status: string,
 *   hits: number, bytes: number, first: number, version: string, target: string, case: string | null,
 *   files: [string, string][], expected: string | null, actual: string, ending: string,
 *   diagnostics: string, commands: string, outcomes: Outcome[], notes: string[], words?: string}} Finding
 * @typedef {{exercised: Record<string, number>, unsupported: string[], muted: Record<string, string>}} Features
 * @typedef {"signature" | "subject" | "verdict" | "title" | "status" | "hits" | "bytes" | "first"} Column
 * @typedef {Node | string} Child
 */

const PAGE_SIZE = 100;
/** @type {[Column, string][]} */
const COLUMNS = [
  ["signature", "Signature"], ["subject", "Subject"], ["verdict", "Verdict"], ["title", "Title"],
  ["status", "Status"], ["hits", "Hits"], ["bytes", "Bytes"], ["first", "First seen (UTC)"],
];
/** @type {("subject" | "verdict" | "status")[]} */
const CHOICES = ["subject", "verdict", "status"];
const KEYWORDS =
  "auto bool break case chan char const continue default defer do double else enum extern float for func go " +
  "goto if import inline int interface long map package range register restrict return short signed sizeof " +
  "static struct switch type typedef typeof union unsigned var void volatile while";
const TOKEN = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$(?![^])))`,
    String.raw`(?<string>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)`,
    String.raw`(?<directive>^[ \t]*#[ \t]*\w+)`,
    String.raw`(?<number>\b\d[\w.]*)`,
    String.raw`(?<keyword>\b(?:${KEYWORDS.replaceAll(" ", "|")}|_[A-Z_]\w+|(?:u?int|float|complex)\d+)\b)`,
  ].join("|"),
  "gm",
);

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {{findings: Finding[], runs: number, cases: number, features: Record<string, Features>}} */
const store = JSON.parse(byId("data").textContent ?? "");
const view = { column: /** @type {Column} */ ("first"), descending: true, page: 0, shown: store.findings };

/** @param {string} tag @param {string} className @param {Child[]} children */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {number} count */
const digits = (count) => count.toLocaleString("en-US");
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${digits(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {number} seconds */
const moment = (seconds) => new Date(seconds * 1000).toISOString().slice(0, 16).replace("T", " ");
/** @param {string} text */
const withCode = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", "", part) : part));

/** @param {string} source */
function highlighted(source) {
  const block = element("pre", "");
  let done = 0;
  for (const match of source.matchAll(TOKEN)) {
    const kind = Object.entries(match.groups ?? {}).find(([, text]) => text)?.[0] ?? "";
    block.append(source.slice(done, match.index), element("span", kind, match[0]));
    done = match.index + match[0].length;
  }
  block.append(source.slice(done));
  return block;
}

/** @param {Outcome[]} outcomes @param {(verdicts: (string | null)[]) => string} describe */
function matrix(outcomes, describe) {
  if (!outcomes.length) return element("p", "faint", "Nothing to show.");
  const levels = [...new Set(outcomes.map(([, level]) => level))].sort();
  const titles = ["Compiler", ...levels.map((level) => level || "default")];
  const table = element("table", "", element("tr", "", ...titles.map((title) => element("th", "", title))));
  for (const [compiler, own] of Map.groupBy(outcomes, ([name]) => name)) {
    const cells = levels.map((level) => {
      const verdicts = own.filter((outcome) => outcome[1] === level).map((outcome) => outcome[2]);
      return element("td", verdicts.some(Boolean) ? "fails" : "passes", verdicts.length ? describe(verdicts) : "");
    });
    table.append(element("tr", "", element("td", "", compiler), ...cells));
  }
  return table;
}

/** @param {Finding} finding */
function detail(finding) {
  /** @param {string} title @param {string | null} text */
  const part = (title, text) => (text ? [element("h3", "", title), element("pre", "", text)] : []);
  const ran = finding.expected !== null;
  const outputs = [
    part("Expected", ran ? finding.expected || "(no output)" : ""),
    part(`Actual: ${finding.ending}`, ran ? finding.actual || "(no output)" : finding.actual),
  ];
  const cell = element(
    "td",
    "",
    ...finding.files.flatMap(([name, text]) => [element("h3", "", name), highlighted(text)]),
    element("div", "pair", ...outputs.map((output) => element("div", "", ...output))),
    ...part(ran ? "Standard error" : `Compiler: ${finding.ending}`, finding.diagnostics || (ran ? "" : "(no output)")),
    ...part("To reproduce", finding.commands),
    ...part("To generate the unreduced case", finding.case),
    element("h3", "", "Compilers"),
    element("div", "scrolls", matrix(finding.outcomes, ([verdict]) => verdict ?? "ok")),
    ...[finding.version, finding.target, ...finding.notes].filter(Boolean).map((note) => element("p", "faint", note)),
  );
  cell.setAttribute("colspan", String(COLUMNS.length));
  return element("tr", "detail", cell);
}

/** @param {Finding} finding */
function row(finding) {
  const link = element("a", "", finding.signature);
  link.setAttribute("href", `#${finding.signature}`);
  /** @type {Partial<Record<Column, Child[]>>} */
  const special = {
    signature: [link],
    title: withCode(finding.title),
    status: [element("span", finding.status, finding.status)],
    hits: [digits(finding.hits)],
    bytes: [digits(finding.bytes)],
    first: [moment(finding.first)],
  };
  const cells = COLUMNS.map(([column]) => element("td", column, ...(special[column] ?? [String(finding[column])])));
  const made = element("tr", "finding", ...cells);
  made.addEventListener("click", (event) => {
    event.preventDefault();
    const opened = made.classList.toggle("opened");
    link.setAttribute("aria-expanded", String(opened));
    if (opened) made.after(detail(finding));
    else made.nextElementSibling?.remove();
  });
  return made;
}

/** @param {Finding[]} findings */
function timeline(findings) {
  if (!findings.length) return element("p", "faint", "Nothing to show.");
  const [left, right, top, bottom] = [56, 552, 10, 160];
  const times = findings.map((finding) => finding.first).sort((one, other) => one - other);
  const [start, end] = [times[0], times[times.length - 1]];
  /** @type {Map<number, number>} The height of the curve at each pixel where it steps. */
  const steps = new Map();
  times.forEach((time, at) => {
    const x = left + Math.round(((time - start) / Math.max(end - start, 1)) * (right - left - 8));
    steps.set(x, bottom - ((at + 1) / times.length) * (bottom - top));
  });
  const path = [...steps].map(([x, y]) => `H${x}V${y.toFixed(1)}`).join("");
  return shape(
    "svg",
    { viewBox: "0 0 560 184", role: "img", "aria-label": `${counted(times.length, "finding")} by ${moment(end)}` },
    shape("path", { class: "axis", d: `M${left} ${top}V${bottom}H${right}` }),
    shape("path", { class: "curve", d: `M${left} ${bottom}${path}H${right}` }),
    shape("text", { x: left - 6, y: top + 4, "text-anchor": "end" }, digits(times.length)),
    shape("text", { x: left - 6, y: bottom, "text-anchor": "end" }, "0"),
    shape("text", { x: left, y: bottom + 18 }, moment(start)),
    shape("text", { x: right, y: bottom + 18, "text-anchor": "end" }, moment(end)),
  );
}

/** @param {[string, Features]} entry */
function features([subject, { exercised, unsupported, muted }]) {
  const used = Object.entries(exercised).sort((one, other) => other[1] - one[1]);
  const mutes = Object.entries(muted);
  /** @param {string[]} names */
  const chips = (names) => element("div", "chips", ...names.map((name) => element("code", "", name)));
  const counts = `${used.length} exercised, ${unsupported.length} unsupported, ${mutes.length} muted`;
  return element(
    "details",
    "",
    element("summary", "", element("strong", "", subject), `: ${counts}`),
    element("h3", "", "Exercised, with the number of cases"),
    chips(used.map(([name, cases]) => `${name} ${digits(cases)}`)),
    element("h3", "", "Unsupported"),
    chips(unsupported),
    element("h3", "", "Muted"),
    ...mutes.map(([signature, words]) => element("div", "", element("code", "", signature), " ", ...withCode(words))),
  );
}

function drawRows() {
  const first = view.page * PAGE_SIZE;
  const rows = view.shown.slice(first, first + PAGE_SIZE);
  byId("rows").replaceChildren(...rows.map(row));
  byId("range").textContent = rows.length
    ? `${digits(first + 1)}–${digits(first + rows.length)} of ${digits(view.shown.length)}`
    : "No findings";
  byId("previous").disabled = view.page === 0;
  byId("next").disabled = first + PAGE_SIZE >= view.shown.length;
}

function sortRows() {
  const { column, descending } = view;
  const sign = descending ? -1 : 1;
  view.shown.sort((one, other) => sign * (Number(one[column] > other[column]) - Number(one[column] < other[column])));
  COLUMNS.forEach(([name], at) => {
    const order = descending ? "descending" : "ascending";
    byId("columns").children[at].setAttribute("aria-sort", name === column ? order : "none");
  });
  view.page = 0;
  drawRows();
}

function filterRows() {
  const wanted = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = CHOICES.map((name) => ({ name, value: byId(name).value })).filter(({ value }) => value);
  /** @param {Finding} it */
  const words = (it) => (it.words ??= [it.signature, it.subject, it.title, it.files].join(" ").toLowerCase());
  view.shown = store.findings.filter(
    (it) => chosen.every(({ name, value }) => it[name] === value) && wanted.every((word) => words(it).includes(word)),
  );
  const outcomes = view.shown.flatMap((finding) => (finding.verdict === "disputed" ? [] : finding.outcomes));
  const subjects = Object.entries(store.features).filter(([name]) => [name, ""].includes(byId("subject").value));
  byId("timeline").replaceChildren(timeline(view.shown));
  byId("matrix").replaceChildren(matrix(outcomes, (all) => `${digits(all.filter(Boolean).length)} / ${digits(all.length)}`));
  byId("features").replaceChildren(...(subjects.length ? subjects.map(features) : [element("p", "faint", "No runs.")]));
  sortRows();
}

/** A link to `#signature` shows that finding, opened. */
function followLink() {
  byId("search").value = location.hash.slice(1);
  filterRows();
  if (location.hash && view.shown.length === 1) /** @type {HTMLElement} */ (byId("rows").firstChild).click();
}

for (const [column, title] of COLUMNS) {
  const button = element("button", "", title);
  button.addEventListener("click", () => {
    view.descending = column === view.column ? !view.descending : ["hits", "first"].includes(column);
    view.column = column;
    sortRows();
  });
  byId("columns").append(element("th", column, button));
}
for (const name of CHOICES) {
  const values = [...new Set(store.findings.map((finding) => finding[name]))].sort();
  byId(name).append(...values.map((value) => new Option(value, value)));
}
for (const [id, step] of Object.entries({ previous: -1, next: 1 })) {
  byId(id).addEventListener("click", () => {
    view.page += step;
    drawRows();
  });
}
const unfixed = store.findings.filter((finding) => !["fixed", "ignored"].includes(finding.status)).length;
byId("totals").textContent =
  `${counted(store.findings.length, "finding")}, ${digits(unfixed)} open, ` +
  `from ${counted(store.cases, "case")} in ${counted(store.runs, "run")}`;
byId("filters").addEventListener("input", filterRows);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", followLink);
followLink();
