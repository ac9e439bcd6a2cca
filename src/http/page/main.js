// The form: choosing a call and a model, and asking the server.

import { showAnswer, showFailure } from "./answer.js";
import { curl, Failure, request } from "./api.js";
import { byId, fill, make } from "./dom.js";
import { SAMPLES } from "./samples.js";
import { showCall } from "./transcript.js";

const text = /** @type {HTMLTextAreaElement} */ (byId("text"));
const picker = /** @type {HTMLInputElement} */ (byId("file"));
const key = /** @type {HTMLInputElement} */ (byId("key"));
const model = /** @type {HTMLSelectElement} */ (byId("model"));

/** @type {Record<number, string>} */
const FAILURES = {
  0: "No connection",
  401: "A key is needed",
  413: "That is too large",
  503: "The server is busy",
};

/** A file is sent as it is, so that the server sees its encoding. @type {File | undefined} */
let file;
let latest = 0;

/** @param {File} [chosen] */
function setFile(chosen) {
  file = chosen;
  picker.value = "";
  fill("file-name", [file ? file.name : "Or drop a file"]);
  if (file) text.value = "";
}

async function listModels() {
  /** @type {{default: ?string, models: {name: string}[]}} */
  const list = await request("v1/models", key.value.trim());
  fill(
    "model",
    list.models.map(({ name }) => new Option(name, name, false, name === list.default)),
  );
}

/** @param {unknown} error */
function fail(error) {
  if (!(error instanceof Failure)) return showFailure("Something went wrong", String(error));
  const needsKey = error.status === 401;
  const detail = needsKey ? "Enter this server's API key, then find the theme." : error.message;
  showFailure(FAILURES[error.status] ?? "That could not be read", detail);
  if (needsKey) {
    byId("key-field").hidden = false;
    key.focus();
  }
}

async function classify() {
  const [turn, body, secret] = [++latest, file ?? text.value, key.value.trim()];
  byId("output").setAttribute("aria-busy", "true");
  try {
    if (model.length === 0) await listModels();
    const path = `v1/classify?${new URLSearchParams({ model: model.value, explain: "true" })}`;
    fill("curl", [curl(path, secret !== "", body)]);
    byId("command").hidden = false;
    const [answer, call] = await Promise.all([
      request(path, secret, body),
      request("v1/convert", secret, body),
    ]);
    if (turn !== latest) return;
    showAnswer(answer);
    showCall(call.turns, answer);
  } catch (error) {
    if (turn !== latest) return;
    fail(error);
  }
  byId("output").setAttribute("aria-busy", "false");
  byId("verdict").scrollIntoView({ block: "nearest" });
}

/** @param {FileList | null | undefined} files */
function take(files) {
  if (!files?.length) return;
  setFile(files[0]);
  classify();
}

const buttons = Object.entries(SAMPLES).map(([name, sample]) => {
  const button = make("button", "", name);
  button.addEventListener("click", () => {
    text.value = sample;
    setFile();
  });
  return button;
});
fill("samples", buttons);

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  classify();
});
text.addEventListener("input", () => setFile());
text.addEventListener(
  "keydown",
  (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && classify(),
);
model.addEventListener("change", () => (file || text.value) && classify());
picker.addEventListener("change", () => take(picker.files));
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") take(event.dataTransfer.files);
  });
}
listModels().catch(fail);
