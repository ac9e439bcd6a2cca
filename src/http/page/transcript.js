// The call itself: who spoke when, and the evidence in place.

import { byId, fill, make, signed } from "./dom.js";

/** @typedef {import("./api.js").Turn} Turn @typedef {{from: number, to: number, score: number}} Mark */

const SVG = "http://www.w3.org/2000/svg";
const MOST_LANES = 8;
/** Evidence weaker than this share of the strongest is not marked. */
const FAINT = 0.08;

/** @param {number} seconds */
function clock(seconds) {
  const time = new Date(1000 * seconds).toISOString().slice(11, 19);
  return time.replace(/^00:0?|^0/, "");
}

/** @param {Turn[]} turns @param {import("./api.js").Answer} answer */
export function showCall(turns, { input, contributions }) {
  byId("call").hidden = turns.length === 0;
  const roles = input.roles === "inferred" ? ", roles inferred" : "";
  fill("facts", [`${input.words} words, read as ${input.format}${roles}.`]);

  /** @type {Mark[][]} */
  const marks = turns.map(() => []);
  const evidence = contributions.flatMap((part) => part.evidence);
  const strongest = Math.max(0, ...evidence.map((clue) => Math.abs(clue.score)));
  for (const { score, spans } of evidence.filter(
    (clue) => Math.abs(clue.score) >= FAINT * strongest,
  )) {
    for (const { turn, from, to } of spans) marks[turn].push({ from, to, score });
  }
  const origin = turns.reduce((first, turn) => Math.min(first, turn.start ?? first), Infinity);
  const rows = turns.map((turn, at) => {
    const time = turn.start === undefined ? [] : [make("time", "", clock(turn.start - origin))];
    const said = make("span", "said", ...highlighted(turn.text, marks[at], strongest));
    return make("li", "", make("span", "who", turn.speaker ?? "", ...time), said);
  });
  fill("transcript", rows);
  showTimeline(turns);
}

/** Spans count code points, where JavaScript's own indexes would count an emoji twice.
 * @param {string} text @param {Mark[]} marks @param {number} strongest */
function highlighted(text, marks, strongest) {
  if (marks.length === 0) return [text];
  const characters = Array.from(text);
  const cuts = [
    ...new Set([0, characters.length, ...marks.flatMap((mark) => [mark.from, mark.to])]),
  ].sort((a, b) => a - b);
  return cuts.slice(1).map((to, at) => {
    const piece = characters.slice(cuts[at], to).join("");
    const score = marks.reduce(
      (sum, mark) => sum + (mark.from < to && to <= mark.to ? mark.score : 0),
      0,
    );
    if (score === 0) return piece;
    const element = make("mark", score < 0 ? "against" : "for", piece);
    element.classList.toggle("strong", score > strongest / 2);
    element.title = signed(score);
    return element;
  });
}

/** A call without times is laid out by the length of what was said. @param {Turn[]} turns */
function showTimeline(turns) {
  const isTimed = turns.some((turn) => (turn.start ?? turn.duration) !== undefined);
  /** @type {Map<string, [number, number][]>} */
  const lanes = new Map();
  let [reached, first, last] = [0, Infinity, 0];
  turns.forEach((turn, at) => {
    const start = turn.start ?? reached;
    const guess = Math.max(start, turns[at + 1]?.start ?? start + turn.text.length / 15);
    reached = turn.end ?? (turn.duration === undefined ? guess : start + turn.duration);
    [first, last] = [Math.min(first, start), Math.max(last, reached)];
    const lane = lanes.get(turn.speaker ?? "speech") ?? [];
    lane.push([start, reached]);
    lanes.set(turn.speaker ?? "speech", lane);
  });
  const rows = [...lanes].slice(0, MOST_LANES).flatMap(([speaker, stretches]) => {
    const [svg, path] = [
      document.createElementNS(SVG, "svg"),
      document.createElementNS(SVG, "path"),
    ];
    path.setAttribute(
      "d",
      stretches
        .map(([start, end]) => `M${start - first} 0H${end - first}V1H${start - first}z`)
        .join(""),
    );
    const attributes = {
      viewBox: `0 0 ${last - first || 1} 1`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `${speaker}: ${stretches.length} turns`,
    };
    for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, value);
    svg.append(path);
    return [make("span", "who", speaker), svg];
  });
  const ends = isTimed
    ? ["0:00", clock(Math.max(0, last - first) || 0)]
    : ["no times: shown by length of text"];
  fill("timeline", [...rows, make("span", "axis", ...ends.map((end) => make("span", "", end)))]);
}
