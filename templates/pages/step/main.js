// Keeps the view, which says what is shown, and changes it for each button and key.

const KEYS = {
  ArrowLeft: ["line", -1], ArrowRight: ["line", 1], ArrowUp: ["turn", -1], ArrowDown: ["turn", 1],
  B: ["barrier", -1], b: ["barrier", 1], Home: ["end", -1], End: ["end", 1],
};

const view = { picked: null, fault: null, cell: null };

/** Each returns the step that lies one such move away in this direction, or undefined. */
const MOVES = {
  line: (by) => view.followed.find(view.at, by) ?? (view.block.steps[view.at + by] && view.at + by),
  turn: (by) => view.followed.otherTurn(view.at, by),
  barrier(by) {
    const barriers = view.block.steps.flatMap((step, at) => (step.isBarrier && (at - view.at) * by > 0 ? [at] : []));
    return barriers.at(by > 0 ? 0 : -1);
  },
  end: (by) => view.followed.trail.at(by > 0 ? -1 : 0)?.at,
};

function isRecorded(scene, number, thread) {
  const launch = scene.launches.find((each) => each.number === number);
  return Boolean(launch?.blocks.includes(Math.floor(thread / volume(launch.block))));
}

/** Returns the first cell of P that a thread is the last to store, or that falls to it. */
function cellOfThread({ cells, shape }, launch, thread) {
  for (let number = 0; cells && number < shape[0] * shape[2]; number++) {
    if (entry(cells.threads, number) === thread && entry(cells.launches, number) === launch.number) return [Math.floor(number / shape[2]), number % shape[2]];
  }
  return null;
}

/** Changes the view, and draws it. `position` is a step of the whole launch, and what is not given stays as it is. */
function go({ scene = view.scene, launch = view.launch, thread = view.thread, position = view.position, ...rest }) {
  const [isNewLaunch, block, fault] = [launch !== view.launch, Math.floor(thread / volume(launch.block)), view.fault];
  if (isNewLaunch) Object.assign(view, { picked: null, fault: null, pictures: new Pictures(launch) });
  if (isNewLaunch || block !== view.block.block) view.block = new BlockReplay(launch, block);
  if (isNewLaunch || thread !== view.thread) Object.assign(view, { followed: new ThreadReplay(view.block, thread), cell: cellOfThread(scene, launch, thread) });
  Object.assign(view, { scene, launch, thread, position, at: view.block.stepAt(position) }, rest);
  if (isNewLaunch) listChoices();
  if (isNewLaunch || fault !== view.fault) showFindings(view);
  view.step = view.block.steps[view.at];
  if (!view.step) return; // the launch stopped before this block began
  Object.assign(view, { memory: view.block.memory(view.at, thread), threads: view.block.threads(view.at) });
  for (const show of [showControls, showCode, showNow, showVariables, showInspector]) show(view);
  view.pictures.show(view);
}

function goToStep(at) {
  if (at !== undefined) go({ position: view.block.positions[at] });
}

function goToMoment(scene, { launch: number, thread, step }, rest) {
  go({ scene, launch: scene.launches.find((each) => each.number === number), thread, position: step, ...rest });
}

function goToFault(scene, fault) {
  goToMoment(scene, fault.moment, { fault, picked: null, ...(fault.cell && { cell: fault.cell }) });
}

/** Follows the thread of a cell of P, if it has one and the page holds its block. */
function goToCell(cell) {
  const outcome = outcomeOf(view.scene, cell);
  if (!outcome) return;
  if (outcome.thread >= 0 && isRecorded(view.scene, outcome.launch, outcome.thread)) {
    goToMoment(view.scene, { ...outcome, step: outcome.launch === view.launch.number ? view.position : 0 });
  }
  const number = view.launch.arrays.findIndex((array) => array.isMatrix && array.name === "P");
  go({ cell, picked: number < 0 ? null : [number, indexOf(view.launch.arrays[number], ...cell)] });
}

/** A cell of P leads to its thread. Enter on another leads to the store that filled it. */
function pickElement(number, index, byKey) {
  const [array, store] = [view.launch.arrays[number], view.memory.arrays[number].storeTo(index)];
  go({ picked: [number, index], ...(byKey && store && { thread: store.thread, position: store.step }) });
  if (array.isMatrix && array.name === "P") goToCell(cellOf(array, index));
}

function listChoices() {
  const { scene, launch } = view;
  $("#scene").selectedIndex = view.scenes.indexOf(scene);
  $("#launch").replaceChildren(...scene.launches.map((each) => new Option(`${each.number + 1} of ${scene.launchCount}: ${each.kernel}`, "", false, each === launch)));
  $("#launch").parentElement.hidden = scene.launchCount === 1;
  $("#block").replaceChildren(...launch.blocks.map((block) => new Option(coordinateWords(block, launch.grid), block)));
  [..."xyz"].forEach((axis, number) => {
    $(`#thread-${axis}`).max = launch.block[number] - 1;
    $(`#thread-${axis}`).parentElement.hidden = number > 0 && launch.block[number] === 1;
  });
  $("#cell").hidden = !scene.cells;
  [$("#cell-row").max, $("#cell-col").max] = [scene.shape[0] - 1, scene.shape[2] - 1];
}

function showControls() {
  Object.assign($("#time"), { max: view.block.steps.length - 1, value: view.at });
  $("#position").value = `Step ${view.at + 1} of ${view.block.steps.length}`;
  $("#block").value = view.block.block;
  coordinates(view.thread - view.block.first, view.launch.block).forEach((value, number) => ($(`#thread-${"xyz"[number]}`).value = value));
  [$("#cell-row").value, $("#cell-col").value] = view.cell ?? ["", ""];
  // Not `disabled`, which would take the keyboard's focus away.
  for (const each of document.querySelectorAll("[data-move]")) each.setAttribute("aria-disabled", MOVES[each.dataset.move](Number(each.dataset.by)) === undefined);
}

function onKey(event) {
  const isTyping = event.target.matches("select, input[type=number]") || (event.target.matches("input") && event.key.length > 1);
  const isBracket = event.key === "[" || event.key === "]"; // many keyboards need AltGr or Option for these
  if (isTyping || event.metaKey || (isBracket ? event.ctrlKey && !event.altKey : event.ctrlKey || event.altKey)) return;
  if (event.key in KEYS) goToStep(MOVES[KEYS[event.key][0]](KEYS[event.key][1]));
  else if (event.key === "Escape" && view.picked) go({ picked: null });
  else if (isBracket) {
    const { first, size } = view.block;
    go({ thread: first + ((view.thread - first + (event.key === "]" ? 1 : size - 1)) % size) });
  } else return;
  event.preventDefault();
}

function listen() {
  const typed = (id) => Math.max(0, Math.min(Math.floor(Number($(id).value)) || 0, Number($(id).max)));
  for (const each of document.querySelectorAll("[data-move]")) each.onclick = () => goToStep(MOVES[each.dataset.move](Number(each.dataset.by)));
  for (const item of document.querySelectorAll(".fault")) {
    const scene = view.scenes[item.dataset.scene];
    item.onclick = () => goToFault(scene, scene.faults[item.dataset.fault]);
  }
  for (const axis of "xyz") {
    $(`#thread-${axis}`).onchange = () => {
      const [width, height] = view.launch.block;
      go({ thread: view.block.first + typed("#thread-x") + width * (typed("#thread-y") + height * typed("#thread-z")) });
    };
  }
  $("#cell").onchange = () => goToCell([typed("#cell-row"), typed("#cell-col")]);
  $("#time").oninput = ({ target }) => goToStep(Number(target.value));
  $("#block").onchange = ({ target }) => go({ thread: view.thread + (target.value - view.block.block) * view.block.size });
  $("#scene").onchange = ({ target }) => goToMoment(view.scenes[target.selectedIndex], view.scenes[target.selectedIndex].start);
  $("#launch").onchange = ({ target }) => {
    const launch = view.scene.launches[target.selectedIndex];
    go({ launch, thread: launch.blocks[0] * volume(launch.block), position: 0 });
  };
  $("#code").onclick = ({ target }) => {
    const isThere = ({ step }) => lineAt(step.place)?.contains(target);
    if (getSelection().isCollapsed) goToStep(view.followed.find(view.at, 1, isThere) ?? view.followed.find(view.at, -1, isThere));
  };
  document.onkeydown = onKey;
  const redraw = () => {
    view.pictures.resize();
    go({});
  };
  addEventListener("resize", redraw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
}

unpack($("#recording").textContent).then(({ scenes, start }) => {
  const scene = scenes[start.scene];
  view.scenes = scenes;
  $("main").hidden = false;
  listen();
  if (start.cell) {
    goToMoment(scene, scene.start);
    goToCell(start.cell);
  } else if (start.moment) {
    goToMoment(scene, start.moment);
  } else {
    goToFault(scene, scene.faults[start.fault]);
  }
  $("#loading").remove();
});
