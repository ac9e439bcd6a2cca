// The theme, its rivals, and what each view contributed.

import { byId, fill, make, signed } from "./dom.js";

/** @type {Record<string, string>} */
const VIEWS = {
  customer_words: "Customer's words",
  agent_words: "Agent's words",
  turn_taking: "Turn taking",
  timing: "Timing",
  entities: "Things named",
  topics: "Topics",
  meaning: "Meaning",
};

/** @type {Record<string, [string, string]>} */
const ABSTENTIONS = {
  no_speech: ["Nobody spoke", "This call has no words in it, so there is nothing to go on."],
  unfamiliar_words: [
    "These words are unfamiliar",
    "The model knows too few of this call's words. It may be in another language, or about something new.",
  ],
  low_confidence: [
    "Too close to call",
    "No theme is likely enough to name. These were the nearest.",
  ],
};

/** @param {number} share */
function percent(share) {
  if (share > 0.99) return ">99%";
  return share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** @param {string} kicker @param {string} title @param {string} reason @param {boolean} isDoubt */
function headline(kicker, title, reason, isDoubt) {
  fill("kicker", [kicker]);
  fill("theme", [title]);
  fill("reason", [reason]);
  byId("verdict").classList.toggle("doubt", isDoubt);
}

/** @param {string} className @param {number} from @param {number} width */
function bar(className, from, width) {
  const element = make("span", className);
  element.style.left = `${100 * from}%`;
  if (className !== "zero") element.style.width = `${100 * width}%`;
  return element;
}

/** @param {string} name @param {Node[]} marks @param {string} value */
function row(name, marks, value) {
  return make(
    "li",
    "",
    make("span", "", name),
    make("span", "track", ...marks),
    make("span", "value", value),
  );
}

/** @param {string} title @param {string} detail */
export function showFailure(title, detail) {
  headline("No answer", title, detail.charAt(0).toUpperCase() + detail.slice(1), true);
  fill("warnings", []);
  fill("rivals", []);
  byId("why").hidden = true;
  byId("call").hidden = true;
}

/** @param {import("./api.js").Answer} answer */
export function showAnswer(answer) {
  if (answer.theme === null) {
    const [title, reason] = ABSTENTIONS[answer.abstained ?? ""];
    headline("No theme given", title, reason, true);
  } else {
    headline(
      "Theme",
      answer.theme,
      `The model is ${percent(answer.confidence).replace(">", "over ")} sure.`,
      false,
    );
  }
  fill(
    "warnings",
    answer.warnings.map((warning) => make("li", "", `Note: ${warning}.`)),
  );
  fill(
    "rivals",
    answer.themes.map((it) =>
      row(it.theme, [bar("bar", 0, it.probability)], percent(it.probability)),
    ),
  );
  byId("why").hidden = answer.themes.length === 0;
  if (answer.themes.length > 0) showContributions(answer);
}

/** @param {import("./api.js").Answer} answer */
function showContributions({ theme, themes: [best], baseline, contributions }) {
  fill("why-title", [theme === null ? `Why ${best.theme} came nearest` : `Why ${best.theme}`]);
  const start = signed(baseline) === "0.00" ? "" : `, with a baseline of ${signed(baseline)},`;
  fill("sum", [`These parts${start} add up to its score of ${signed(best.score)}.`]);
  const scores = contributions.map((part) => part.score);
  const lowest = Math.min(0, ...scores);
  const range = Math.max(0, ...scores) - lowest || 1;
  const rows = contributions.map(({ view, score, evidence }) => {
    const size = bar(
      score < 0 ? "bar against" : "bar",
      (Math.min(0, score) - lowest) / range,
      Math.abs(score) / range,
    );
    const item = row(VIEWS[view] ?? view, [size, bar("zero", -lowest / range, 0)], signed(score));
    item.classList.toggle("idle", signed(score) === "0.00");
    const clues = evidence.filter(
      (clue) => Math.abs(clue.score) >= 0.05 && contributions.length <= 8,
    );
    const marks = clues.map((clue) =>
      make("mark", clue.score < 0 ? "against" : "for", `${clue.feature} ${signed(clue.score)}`),
    );
    if (marks.length > 0) item.append(make("span", "clues", ...marks));
    return item;
  });
  fill("views", rows);
}
