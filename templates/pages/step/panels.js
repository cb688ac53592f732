// Writes the page's text from the view, which main.js keeps. What the student clicks goes back to main.js.

const MOST_ACCESSES_LISTED = 32;
const $ = (selector) => document.querySelector(selector);
const listings = [...document.querySelectorAll("#code .source")];
const lineAt = (place) => place && listings[place[0]].querySelector(`[data-line="${place[1]}"]`);
const lineWords = (place) => (!place ? "no line of yours" : `line ${place[1]}${listings.length > 1 ? ` of ${listings[place[0]].dataset.name}` : ""}`);
const isStrayOrigin = (launch, from) => Boolean(from) && from[0] >= 0 && !isInside(launch.arrays[from[0]], from[1]);

function showCode(view) {
  for (const line of document.querySelectorAll("#code .at, #code .related")) line.className = "";
  const { last } = view.threads[view.thread - view.block.first];
  const [own, others] = [lineAt(view.block.steps[last]?.place), lineAt(view.step.place)];
  if (others) others.className = "related";
  if (!own) return;
  own.className = "at";
  const box = $("#code");
  const top = own.getBoundingClientRect().top - box.getBoundingClientRect().top;
  if (top < own.offsetHeight || top + 2 * own.offsetHeight > box.clientHeight) box.scrollTop += top - box.clientHeight / 2;
}

function statusWords(view, thread) {
  const { status, last } = view.threads[thread - view.block.first];
  const [own, others] = [lineWords(view.block.steps[last]?.place), lineWords(view.step.place)];
  if (status === "active") return `runs ${own}`;
  if (status === "waiting") return `waits at the barrier on ${own}${last === view.at ? "" : `, while others run ${others}`}`;
  return status === "left" ? `has left, after ${own}, and others run ${others}` : `is on another path, after ${own}, while others run ${others}`;
}

function accessWords(launch, { array: number, kind, index, value, unset, from }) {
  const array = launch.arrays[number];
  const named = [`${VERBS[kind]} `, element("code", "", elementWords(array, index))];
  if (!isInside(array, index)) return [...named, element("span", "alarm", `, ${strayWords(array, index)}`)];
  const flat = array.isMatrix && element("span", "muted", ` (element ${index})`);
  if (unset) return [...named, flat, element("span", "alarm", kind === "read" ? ", which is unset" : " with an unset value")];
  return [...named, flat, ` = ${numberWords(value, 4)}`, from && element("span", isStrayOrigin(launch, from) ? "alarm" : "", `, ${originWords(launch, from)}`)];
}

function showNow(view) {
  const { launch, memory } = view;
  $("#now h2").textContent = `${capitalised(threadWords(launch, view.thread, true))} ${statusWords(view, view.thread)}`;
  const items = memory.own.slice(0, MOST_ACCESSES_LISTED).map((access) => element("li", "", accessWords(launch, access)));
  if (memory.own.length > items.length) items.push(element("li", "muted", "and more, which the pictures show"));
  if (view.block.ends.get(view.thread) === view.at) items.push(element("li", "", "and ends"));
  const astray = view.step.accesses.flatMap((access) => {
    const position = view.block.within(access.threads).find((each) => !isInside(launch.arrays[access.array], entry(access.indices, each)));
    return position === undefined ? [] : [numbers[access.threads][position]];
  });
  if (astray.length && memory.own.every(({ array, index }) => isInside(launch.arrays[array], index))) {
    const link = button("link", threadWords(launch, astray[0]), () => go({ thread: astray[0] }));
    items.push(element("li", "", element("span", "alarm", "Other threads go out of bounds here"), ", such as ", link));
  }
  $("#now ul").replaceChildren(...items);
}

function variableChip(launch, parts) {
  const hasChanged = ({ before, after }) => !Object.is(before, after);
  const pieces = parts.map((part, number) => {
    const [was, is] = [part.before, part.after].map((value) => valueWords(launch, part, value));
    const value = element(hasChanged(part) ? "mark" : "span", part.after === undefined ? "alarm" : "", hasChanged(part) && !part.isNew ? `${was} → ${is}` : is);
    value.dataset.name = part.name + part.part;
    return [number ? ", " : "", part.part && element("span", "muted", `${part.part} `), value];
  });
  return element("div", parts.some(hasChanged) ? "changed" : "", element("dt", "", parts[0].name), element("dd", "", pieces.flat()));
}

function loopButtons(view) {
  const turns = view.followed.trail[view.followed.reached(view.at)]?.turns ?? [];
  return turns.map(([loop, turn], depth) => {
    const where = `loop on ${lineWords(view.launch.loops[loop])}`;
    const [back, on] = [-1, 1].map((by) => {
      const made = button("", by < 0 ? "◀" : "▶", () => goToStep(view.followed.otherTurn(view.at, by, depth + 1)));
      made.id = `loop-${loop}-by${by}`;
      made.setAttribute("aria-label", `${by < 0 ? "Previous" : "Next"} turn of the ${where}`);
      return made;
    });
    return element("span", "pair", back, `turn ${turn} of the ${where}`, on);
  });
}

function showVariables(view) {
  const { launch, thread } = view;
  const frames = new Map();
  for (const part of view.followed.variables(view.at)) {
    if (!frames.has(part.frame)) frames.set(part.frame, new Map());
    const named = frames.get(part.frame);
    const known = named.get(part.name);
    named.set(part.name, known?.[0].scope === part.scope ? [...known, part] : [part]); // an inner one hides an outer
  }
  const builtIn = { threadIdx: coordinates(thread - view.block.first, launch.block), blockIdx: coordinates(view.block.block, launch.grid), blockDim: launch.block, gridDim: launch.grid };
  const axes = launch.block[2] * launch.grid[2] > 1 ? "xyz" : "xy";
  const given = Object.entries(builtIn).map(([name, values]) =>
    variableChip(launch, [...axes].map((axis, number) => ({ name, part: `.${axis}`, kind: "number", before: values[number], after: values[number] }))));
  const focused = document.activeElement.id;
  $("#variables > div").replaceChildren(
    element("div", "loops", loopButtons(view)),
    ...[...frames].reverse().flatMap(([frame, named]) => [
      element("h3", "", "in ", element("code", "", launch.scopes[frame].function)),
      element("dl", "", [...named.values()].sort((a, b) => (a.length > 1) - (b.length > 1)).map((parts) => variableChip(launch, parts))),
    ]),
    element("h3", "", "given by the launch"),
    element("dl", "", given),
  );
  if (focused.startsWith("loop-")) document.getElementById(focused)?.focus();
}

/** Returns what became of a cell of P, and whose it is. */
function outcomeOf({ cells, shape }, [row, col]) {
  if (!cells || row < 0 || row >= shape[0] || col < 0 || col >= shape[2]) return null;
  const of = (name) => entry(cells[name], row * shape[2] + col);
  return { value: of("values"), expected: of("expected"), wrong: of("wrong"), unstored: of("unstored"), launch: of("launches"), thread: of("threads") };
}

function outcomeWords(view, cell) {
  const { value, expected, wrong, unstored, launch: number, thread } = outcomeOf(view.scene, cell);
  const launch = view.scene.launches.find((each) => each.number === number);
  const who = launch && thread >= 0 ? threadWords(launch, thread, true) : `a thread of launch ${number + 1}`;
  const fate = unstored
    ? [element("span", "alarm", "No thread ever stores it. "), `${view.scene.cells.coverage} `, thread >= 0 ? `That puts ${who} on it. ` : ""]
    : [`In the end ${who} leaves ${numberWords(value, 5)} there, `, wrong ? element("span", "alarm", `and it should be ${numberWords(expected, 5)}. `) : "which is right. "];
  if (thread < 0 || isRecorded(view.scene, number, thread)) return fate;
  return [...fate, "This page does not hold that block. To get it, step again with the size ", element("code", "", String(view.scene.shape)), " and the cell ", element("code", "", String(cell)), "."];
}

function showInspector(view) {
  $("#inspector").hidden = !view.picked;
  if (!view.picked) return;
  const [number, index] = view.picked;
  const [array, state] = [view.launch.arrays[number], view.memory.arrays[number]];
  const parts = [element("code", "", element("strong", "", elementWords(array, index)))];
  if (!isInside(array, index)) {
    parts.push(` is ${strayWords(array, index)}. `);
  } else {
    const store = state.storeTo(index);
    parts.push(array.isMatrix && ` (element ${index})`, state.unset[index] ? " is unset now. " : ` holds ${numberWords(state.values[index] ?? NaN)} now. `);
    if (store) {
      const words = `${capitalised(threadWords(view.launch, store.thread))} stored it on ${lineWords(view.launch.steps[store.step].place)}`;
      parts.push(button("link", words, () => go({ thread: store.thread, position: store.step })), store.from ? `, ${originWords(view.launch, store.from)}. ` : ". ");
    } else if (array.space === "shared") {
      parts.push("No thread of this block has stored it yet. ");
    }
  }
  if (array.isMatrix && array.name === "P" && outcomeOf(view.scene, cellOf(array, index))) parts.push(...outcomeWords(view, cellOf(array, index)));
  $("#inspector").replaceChildren(element("span", "", parts), " ", button("", "Close", () => go({ picked: null })));
}

function raceSide(launch, moment) {
  const block = new BlockReplay(launch, Math.floor(moment.thread / volume(launch.block)));
  const at = block.stepAt(moment.step);
  const followed = new ThreadReplay(block, moment.thread);
  const accesses = block.memory(at, moment.thread).own.filter(({ array, index }) => String([array, index]) === String(moment.element));
  const turns = followed.trail[followed.reached(at)].turns.map(([loop, turn]) => `, in turn ${turn} of the loop on ${lineWords(launch.loops[loop])}`);
  const who = `${capitalised(threadWords(launch, moment.thread, true))}, in warp ${Math.floor((moment.thread - block.first) / WARP)}`;
  const { place } = block.steps[at];
  return element("div", "",
    element("p", "", button("link", who, () => go({ thread: moment.thread, position: moment.step })), ", ", accessWords(launch, accesses.at(-1))),
    element("p", "muted", `on ${lineWords(place)}`, turns),
    element("pre", "", lineAt(place)?.textContent.trim()));
}

/** Unfolds the finding that was opened last. A race gets its two accesses side by side. */
function showFindings(view) {
  for (const item of document.querySelectorAll(".fault")) {
    const isOpen = view.fault === view.scenes[item.dataset.scene].faults[item.dataset.fault];
    item.setAttribute("aria-expanded", isOpen);
    document.getElementById(item.getAttribute("aria-controls")).hidden = !isOpen;
  }
  for (const note of document.querySelectorAll("[data-note]")) note.hidden = view.scenes[note.dataset.note] !== view.scene;
  $("#cut").hidden = !view.launch.isCut;
  $("#race").hidden = !view.fault?.other;
  if (view.fault?.other) $("#race .sides").replaceChildren(raceSide(view.launch, view.fault.other), raceSide(view.launch, view.fault.moment));
}
