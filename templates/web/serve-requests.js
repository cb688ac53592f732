// Sends files to the server. Every failure becomes an Error whose message is fit to show.

// The queue gives each client a turn. A whole lab may share one address, so each tab has an id of its own.
const CLIENT_ID = crypto.getRandomValues(new Uint32Array(4)).join("-");
const UNREACHABLE =
  "The server cannot be reached. Keep this page open: you can still edit and download. " +
  "If you must sign in again, do that in another tab.";

async function post(path, files, fields, signal) {
  if (!files.length) throw new Error("There are no files yet.");
  const body = new FormData();
  for (const file of files) body.append("upload", file);
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const request = { method: "POST", body, headers: { "X-Client-Id": CLIENT_ID }, redirect: "error", signal };
  const response = await fetch(path, request).catch(() => Promise.reject(new Error(UNREACHABLE)));
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({})); // a proxy answers with a page of its own
  throw new Error(refusal.detail ?? (response.status === 413 ? "The upload is too large." : UNREACHABLE));
}

// Posts a request that queues. `onPlace` is told its place each second, which is 0 once it has started.
// `signal` closes the connection, and the server then drops the request.
export async function postAndWait(path, files, { fields = {}, onPlace, signal }) {
  const reader = (await post(path, files, fields, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  let last = {};
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    signal.throwIfAborted();
    if (done) break;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) {
      last = JSON.parse(line);
      if ("place" in last) onPlace(last.place);
    }
  }
  if (last.reply) return last.reply;
  throw new Error(last.detail ?? UNREACHABLE);
}
