// What all parts of the page of `mmgrade serve` use: its elements, its settings, the student's files and the status line.
import { Workspace } from "./serve-workspace.js";

export const $ = (id) => document.getElementById(id);
export const settings = JSON.parse($("settings").textContent);
export const workspace = new Workspace(settings.assignment, settings.starter);

export function say(text, tone = "") {
  for (const id of ["status", "step-status"]) Object.assign($(id), { textContent: text, className: tone });
}
