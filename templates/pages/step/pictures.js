// Draws the arrays and the warps from the view, each on a grid. What the student picks goes back to main.js.

const WARP = 32;
const LANE_LOOKS = {
  active: { fill: "write-faint", sign: "▶", ink: "good" },
  waiting: { fill: "warn-wash", sign: "Ⅱ", ink: "never" },
  idle: { fill: "well", sign: "·", ink: "muted" },
  left: { fill: "line", sign: "✕", ink: "muted" },
};

/** The picture of one array. */
class ArrayPicture {
  constructor(launch, number) {
    const array = (this.array = launch.arrays[number]);
    const [rows, cols] = array.isMatrix ? array.sides : [Math.ceil(Math.min(array.count, MOST_ELEMENTS) / array.pitch), array.pitch];
    const used = launch.steps.flatMap((step) => step.accesses).filter((access) => access.array === number).map((access) => numbers[access.indices]);
    const size = array.isMatrix ? ` ${rows} × ${cols}` : (array.sides.length ? array.sides : [array.count]).map((side) => `[${side}]`).join("");
    this.number = number;
    this.grid = new Grid({
      caption: [element("b", "", array.name), size, array.alias && `, your ${array.alias}`, array.byColumns && ", stored by columns"],
      label: `${array.name}${size}`,
      rows,
      cols,
      above: used.some((indices) => indices.some((index) => index < 0)),
      below: used.some((indices) => indices.some((index) => index >= array.count)),
      onPoint: (row, col) => go({ picked: [number, this.indexAt(row, col)] }),
      onPick: (row, col, byKey) => pickElement(number, this.indexAt(row, col), byKey),
    });
  }

  /** Returns where an element is drawn. One out of bounds goes in the extra row on its side. */
  cellAt(index) {
    const [row, col] = cellOf(this.array, index);
    if (isInside(this.array, index) || (row >= 0 && row < this.grid.rows && col >= 0 && col < this.grid.cols)) return [row, col];
    return [index < 0 ? -1 : this.grid.rows, ((col % this.grid.cols) + this.grid.cols) % this.grid.cols];
  }

  indexAt(row, col) {
    if (row >= 0 && row < this.grid.rows) return indexOf(this.array, row, col);
    return this.strays.get(String([row, col])) ?? (row < 0 ? col - this.array.pitch : this.array.count + col);
  }

  look(state, outcome, row, col) {
    const index = this.indexAt(row, col);
    if (!isInside(this.array, index)) {
      return state.strays.has(index) ? { fill: "bad", sign: state.strays.get(index) && "!", ink: "card" } : { fill: "bad-wash" };
    }
    const marks = state.marks[index];
    const fill = marks & THREAD_WROTE ? "write" : marks & THREAD_READ ? "read" : marks & BLOCK_WROTE ? "write-faint" : marks & BLOCK_READ ? "read-faint" : "well";
    const [hatched, text] = [state.unset[index], !state.unset[index] && shortNumber(state.values[index])];
    if (isStrayOrigin(view.launch, state.storeTo(index)?.from)) return { fill: "bad", text, sign: "!", ink: "card" };
    if (outcome?.unstored) return { fill, sign: "●", ink: "never" };
    if (outcome?.wrong) return { fill, text, sign: "✕", ink: "bad" };
    return hatched && marks & BLOCK_READ ? { fill: "bad-wash", hatched, sign: "?", ink: "bad" } : { fill, hatched, text };
  }

  show(view) {
    const { array, grid } = this;
    const state = view.memory.arrays[this.number];
    const ownLast = [...state.strays].sort(([, a], [, b]) => a - b);
    this.strays = new Map(ownLast.map(([index]) => [String(this.cellAt(index)), index]));
    grid.paint((row, col) => this.look(state, array.isMatrix && array.name === "P" && outcomeOf(view.scene, [row, col]), row, col));
    if (array.isMatrix && view.cell) {
      const [row, col] = view.cell;
      const needed = { M: [row, 0, { cols: grid.cols }], N: [0, col, { rows: grid.rows }], P: [row, col, {}] }[array.name];
      grid.outline(needed[0], needed[1], "open", { ...needed[2], dashed: array.name !== "P" });
    }
    for (const { array: number, index, from } of view.memory.own) {
      for (const [used, at] of [[number, index], from || []]) if (used === this.number) this.point(at, "ink");
    }
    const stored = view.picked && view.memory.arrays[view.picked[0]].storeTo(view.picked[1]);
    for (const [number, index] of [view.picked ?? [], stored?.from ?? []]) if (number === this.number) this.point(index, "link");
  }

  point(index, ink) {
    this.grid.outline(...this.cellAt(index), ink);
    this.grid.reveal(...this.cellAt(index));
  }
}

/** The pictures of one launch. */
class Pictures {
  constructor(launch) {
    const order = (array) => (array.isMatrix ? "MNP".indexOf(array.name) : 3);
    const size = volume(launch.block);
    const follow = (warp, lane) => go({ thread: view.block.first + Math.min(warp * WARP + lane, size - 1) });
    this.arrays = launch.arrays.map((_, number) => new ArrayPicture(launch, number)).sort((a, b) => order(a.array) - order(b.array));
    this.warps = new Grid({ label: "The block's threads, a warp in each row", rows: Math.ceil(size / WARP), cols: Math.min(size, WARP), onPoint: follow, onPick: follow });
    [this.shared, this.global] = [true, false].map((wanted) => this.arrays.filter(({ array }) => (array.space === "shared") === wanted));
    $("#global .grids").replaceChildren(...this.global.map(({ grid }) => grid.figure));
    $("#shared .grids").replaceChildren(...this.shared.map(({ grid }) => grid.figure));
    $("#warps .grids").replaceChildren(this.warps.figure);
    $("#shared").hidden = !this.shared.length;
    this.resize();
  }

  /** Fits M, N and P side by side, and gives the tiles room for their values. */
  resize() {
    const width = $("#global .grids").clientWidth;
    const fitted = (pictures, least, most) => {
      const room = width - pictures.length * (LEFT_MARGIN + 14);
      return Math.max(least, Math.min(most, Math.floor(room / pictures.reduce((sum, { grid }) => sum + grid.cols, 0))));
    };
    const first = this.global.slice(0, 3);
    const side = fitted(first, 2, Math.max(Math.min(34, Math.floor(280 / Math.max(...first.map(({ grid }) => grid.rows)))), 2));
    for (const { grid } of this.global) grid.resize(side);
    for (const { grid } of this.shared) grid.resize(fitted(this.shared.slice(0, 2), LEAST_FOR_TEXT, 32));
    this.warps.resize(Math.max(9, Math.min(this.warps.rows > 16 ? 12 : 16, Math.floor(($("#warps .grids").clientWidth - LEFT_MARGIN - 2) / WARP))));
  }

  show(view) {
    for (const picture of this.arrays) picture.show(view);
    this.warps.paint((warp, lane) => LANE_LOOKS[view.threads[warp * WARP + lane]?.status] ?? {});
    const own = view.thread - view.block.first;
    this.warps.cursor = [Math.floor(own / WARP), own % WARP];
    this.warps.outline(...this.warps.cursor, "ink");
  }
}
