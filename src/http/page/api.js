// The public API, and the curl command that does the same.

/**
 * @typedef {{speaker?: string, text: string, start?: number, end?: number, duration?: number}} Turn
 * @typedef {{feature: string, score: number, spans: {turn: number, from: number, to: number}[]}} Evidence
 * @typedef {{view: string, score: number, evidence: Evidence[]}} Contribution
 * @typedef {{theme: string, probability: number, score: number}} ThemeScore
 * @typedef {{format: string, turns: number, words: number, roles: string}} Input
 * @typedef {{theme: ?string, confidence: number, abstained: ?string, themes: ThemeScore[],
 *   baseline: number, contributions: Contribution[], input: Input, warnings: string[]}} Answer
 */

const LONGEST_INLINE = 4000;

export class Failure extends Error {
  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** @param {string} path @param {string} key @param {string | File} [body] @returns {Promise<any>} */
export async function request(path, key, body) {
  const headers = new Headers(key ? { authorization: `Bearer ${key}` } : {});
  const response = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    headers,
    body,
  }).catch(() => {
    throw new Failure(0, "The server could not be reached.");
  });
  const json = await response
    .json()
    .catch(() => ({ detail: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Failure(response.status, json.detail);
  return json;
}

/** @param {string} text */
function quote(text) {
  return `'${text.split("'").join("'\\''")}'`;
}

/** @param {string} path @param {boolean} needsKey @param {string | File} body */
export function curl(path, needsKey, body) {
  const key = needsKey ? ['-H "Authorization: Bearer $CALLTHEME_API_KEY"'] : [];
  // Only --data-raw leaves text that begins with @ as text.
  const isInline = typeof body === "string" && body.length <= LONGEST_INLINE;
  const name = typeof body === "string" ? "transcript.txt" : body.name;
  const data = isInline ? `--data-raw ${quote(body)}` : `--data-binary ${quote(`@./${name}`)}`;
  return [`curl ${quote(new URL(path, location.href).href)}`, ...key, data].join(" \\\n  ");
}
