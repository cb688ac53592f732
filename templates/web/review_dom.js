// What all parts of the review page use: finding elements, calling the server, and saying how that went.
export { element } from "./dom.js";

export const find = (selector, root = document) => root.querySelector(selector);
export const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Returns the server's answer. If it refuses, the error has its whole answer as `refusal`. */
export async function call(path, body = {}) {
  const isForm = body instanceof FormData;
  const request = isForm ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, { method: "POST", ...request }).catch(() => {
    throw new Error("The server does not answer, so this may not be saved. Run mmgrade review again and open its new link.");
  });
  const answer = response.headers.get("Content-Type")?.includes("json") ? await response.json() : await response.text();
  if (response.ok) return answer;
  const message = answer.error ?? (typeof answer === "string" ? answer : "The server refused that.");
  throw Object.assign(new Error(message), { refusal: answer });
}

export function setStatus(text, tone = "") {
  Object.assign(find("#status"), { textContent: text, className: tone });
}

export function openDialog(id) {
  const dialog = find(`#${id}`);
  find(".refusal", dialog).textContent = "";
  if (!dialog.open) dialog.showModal();
}

export function closeDialogs() {
  for (const dialog of findAll("dialog[open]")) dialog.close();
}
