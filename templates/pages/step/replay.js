// Works out the state of a block, and of one of its threads, at any step. It touches no part of the page.

const MOST_ELEMENTS = 256 * 256; // as in arrays.py
const [BLOCK_READ, BLOCK_WROTE, THREAD_READ, THREAD_WROTE] = [1, 2, 4, 8];

/** What one array holds at some step, and who has touched it. */
class ArrayState {
  constructor(array) {
    const count = Math.min(array.count, MOST_ELEMENTS);
    this.array = array;
    this.values = Float64Array.from({ length: count }, (_, index) => (array.values === null ? 0 : Number(entry(array.values, index))));
    this.unset = Uint8Array.from({ length: count }, (_, index) => (array.unset === null ? 1 : entry(array.unset, index)));
    this.marks = new Uint8Array(count);
    this.stores = new Map(); // the last to each element: its step, its access, and the thread's position in that
    this.strays = new Map(); // for each index out of bounds, whether the followed thread has used it
  }

  apply(access, position, step, isFollowed) {
    const index = entry(access.indices, position);
    if (!isInside(this.array, index)) {
      this.strays.set(index, isFollowed || this.strays.get(index) === true);
    } else if (access.kind === "read") {
      this.marks[index] |= isFollowed ? BLOCK_READ | THREAD_READ : BLOCK_READ;
    } else {
      this.marks[index] |= isFollowed ? BLOCK_WROTE | THREAD_WROTE : BLOCK_WROTE;
      this.values[index] = Number(entry(access.values, position));
      this.unset[index] = entry(access.unset, position);
      this.stores.set(index, { step, access, position });
    }
  }

  /** Returns who last stored an element, at which step, and from which element of which array. */
  storeTo(index) {
    const store = this.stores.get(index);
    if (!store) return null;
    const { step, access, position } = store;
    const from = "fromArrays" in access ? [entry(access.fromArrays, position), entry(access.fromIndices, position)] : null;
    return { step, thread: numbers[access.threads][position], from };
  }
}

/** One block of a launch. A step is given by its position among those in which the block takes part. */
class BlockReplay {
  constructor(launch, block) {
    this.launch = launch;
    this.block = block;
    this.size = volume(launch.block);
    this.first = block * this.size;
    this.own = new Map(); // what `within` has returned
    this.positions = launch.steps.flatMap((step, position) => (this.within(step.threads).length ? [position] : []));
    this.steps = this.positions.map((position) => launch.steps[position]);
    this.ends = new Map(); // the last step of each thread that runs to its end
    const ended = new Set(this.within(launch.ended).map((position) => numbers[launch.ended][position]));
    for (let at = this.steps.length - 1; at >= 0 && ended.size; at--) {
      for (const thread of ended) if (positionOf(this.steps[at].threads, thread) >= 0 && ended.delete(thread)) this.ends.set(thread, at);
    }
  }

  /** Returns the positions, among these threads, of the block's own. */
  within(threads) {
    if (!this.own.has(threads)) {
      const [start, end] = [firstFrom(threads, this.first), firstFrom(threads, this.first + this.size)];
      this.own.set(threads, Array.from({ length: end - start }, (_, offset) => start + offset));
    }
    return this.own.get(threads);
  }

  /** Returns the block's last step that is not after this step of the launch. */
  stepAt(position) {
    return Math.max(this.positions.findLastIndex((each) => each <= position), 0);
  }

  /** Returns each array after a step, with this thread's own accesses to it in that step. */
  memory(at, thread) {
    const arrays = this.launch.arrays.map((array) => new ArrayState(array));
    const own = [];
    const afterBarrier = this.positions[this.steps.slice(0, at).findLastIndex((step) => step.isBarrier) + 1];
    for (let position = 0; position <= this.positions[at]; position++) {
      const step = this.launch.steps[position];
      if (position === afterBarrier) {
        for (const state of arrays.filter(({ array }) => array.space === "shared")) state.marks.fill(0);
      }
      for (const access of step.accesses) {
        for (const among of this.within(access.threads)) {
          const isFollowed = numbers[access.threads][among] === thread;
          if (isFollowed && position === this.positions[at]) own.push(this.describe(access, among, arrays[access.array]));
          arrays[access.array].apply(access, among, position, isFollowed);
        }
      }
    }
    return { arrays, own };
  }

  describe(access, position, state) {
    const index = entry(access.indices, position);
    const from = access.kind === "read" ? state.storeTo(index)?.from : "fromArrays" in access && [entry(access.fromArrays, position), entry(access.fromIndices, position)];
    return { array: access.array, kind: access.kind, index, value: entry(access.values, position), unset: entry(access.unset, position), from };
  }

  /** Returns, for each thread, whether it is "active", "waiting", "idle" or "left" in a step, and the last step that it ran. */
  threads(at) {
    const states = Array.from({ length: this.size }, () => ({ status: "idle", last: -1 }));
    const among = (threads) => this.within(threads).map((position) => states[numbers[threads][position] - this.first]);
    this.steps.slice(0, at + 1).forEach((step, number) => {
      const next = number < at && this.steps[number + 1];
      if (next && !step.isBarrier && !next.isBarrier && next.threads === step.threads) return; // which has the same effect
      const running = among(step.threads);
      const isRelease = running.some(({ status }) => status === "waiting");
      for (const state of states) {
        if (state.status === "active" || (isRelease && state.status === "waiting")) state.status = "idle";
      }
      for (const state of running) Object.assign(state, { status: step.isBarrier ? "waiting" : "active", last: number });
    });
    for (const [thread, end] of this.ends) if (end < at) states[thread - this.first].status = "left";
    return states;
  }
}

/** One thread of a block: the steps that it runs, each with the turn that it is in of each loop. */
class ThreadReplay {
  constructor(block, thread) {
    this.block = block;
    this.thread = thread;
    this.trail = [];
    let turns = [];
    block.steps.forEach((step, at) => {
      if (positionOf(step.threads, thread) < 0) return;
      const started = step.turn && positionOf(step.turn[1], thread) >= 0 ? step.turn[0] : null;
      const before = new Map(turns);
      turns = step.loops.map((loop) => [loop, (before.get(loop) ?? 0) + (loop === started)]).filter(([, turn]) => turn);
      this.trail.push({ at, step, turns });
    });
  }

  /** Returns the position in the trail of the thread's last step that is not after this one, or -1. */
  reached(at) {
    return this.trail.findLastIndex((each) => each.at <= at);
  }

  /** Returns the first step in this direction that passes the test, or undefined. */
  find(at, by, test = () => true) {
    const passes = (each) => (each.at - at) * by > 0 && test(each);
    return (by > 0 ? this.trail.find(passes) : this.trail.findLast(passes))?.at;
  }

  /** Returns the same line in the next or previous turn of a loop. With no such turn, it leaves the loop or enters one. */
  otherTurn(at, by, depth) {
    const here = this.trail[this.reached(at)];
    depth ??= here?.turns.length ?? 0;
    if (!depth) return this.find(at, by, ({ turns }) => turns.length);
    const outer = (each) => String(each.turns.slice(0, depth));
    const beyond = this.find(at, by, (each) => outer(each) !== outer(here));
    if (beyond === undefined) return undefined;
    const next = this.trail[this.reached(beyond)];
    const inThatTurn = next.turns[depth - 1]?.[0] === here.turns[depth - 1][0] ? this.trail.filter((each) => outer(each) === outer(next)) : [];
    const onThisLine = inThatTurn.filter(({ step }) => String(step.place) === String(here.step.place));
    const alike = onThisLine.find(({ turns }) => String(turns.slice(depth)) === String(here.turns.slice(depth)));
    return (alike ?? onThisLine[0] ?? inThatTurn[0])?.at ?? beyond;
  }

  /** Returns the variables in scope at a step, each with what it held before and after. One that holds nothing has undefined. */
  variables(at) {
    const { steps, variables, scopes } = this.block.launch;
    const values = new Map();
    let [before, current] = [values, null];
    for (let position = 0; position <= this.block.positions[at]; position++) {
      const step = steps[position];
      if (positionOf(step.threads, this.thread) >= 0) {
        const ended = new Set(current?.scopes.filter((scope) => !step.scopes.includes(scope)));
        for (const number of ended.size ? [...values.keys()] : []) if (ended.has(variables[number].scope)) values.delete(number);
        current = step;
        if (position === this.block.positions[at]) before = new Map(values);
      }
      for (const [number, threads, assigned, unset] of step.assignments) {
        const among = positionOf(threads, this.thread);
        if (among >= 0) values.set(number, entry(unset, among) ? undefined : entry(assigned, among));
      }
    }
    if (!current?.place) return [];
    const innermost = scopes[current.scopes.at(-1)]?.frame;
    const inScope = variables.flatMap((variable, number) => {
      const { frame } = scopes[variable.scope];
      const hasValue = values.has(number) || variable.constant !== null;
      // Only the innermost function's line is known. A parameter may stand below the line on which its function starts.
      const linesAgo = frame === innermost && frame !== variable.scope ? current.place[1] - variable.line : 0;
      if (!current.scopes.includes(variable.scope) || linesAgo < 0 || (linesAgo === 0 && !hasValue)) return [];
      const [was, is] = [before, values].map((each) => variable.constant ?? each.get(number));
      return [{ ...variable, frame, before: was, after: is, isNew: linesAgo === 0 && !before.has(number) }];
    });
    return inScope.sort((a, b) => current.scopes.indexOf(a.frame) - current.scopes.indexOf(b.frame));
  }
}
