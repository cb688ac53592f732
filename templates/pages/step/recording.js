// Unpacks the recording that grader/stepping/packing.py wrote. The page holds these scripts one after another.
"use strict";

const ALIGNMENT = 8;
const NUMBER_TYPES = {
  b1: Uint8Array, u1: Uint8Array, i1: Int8Array, u2: Uint16Array, i2: Int16Array, u4: Uint32Array, i4: Int32Array,
  u8: BigUint64Array, i8: BigInt64Array, f4: Float32Array, f8: Float64Array,
};

/** The recording's arrays of numbers. Everything else names them by position. */
const numbers = [];

async function unpack(text) {
  const letters = atob(text);
  const deflated = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) deflated[at] = letters.charCodeAt(at);
  const bytes = await new Response(new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  const padded = (size) => Math.ceil(size / ALIGNMENT) * ALIGNMENT;
  const headSize = new DataView(bytes).getUint32(0, true);
  const recording = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, ALIGNMENT, headSize)));
  let at = ALIGNMENT + padded(headSize);
  for (const [kind, size] of recording.numbers) {
    numbers.push(new NUMBER_TYPES[kind](bytes, at, size / NUMBER_TYPES[kind].BYTES_PER_ELEMENT));
    at += padded(size);
  }
  return recording;
}

/** Returns an entry of an array of numbers. One whose entries are all the same has been cut down to the first. */
function entry(array, position) {
  return numbers[array][numbers[array].length === 1 ? 0 : position];
}

/** Returns the position of the first of these ascending threads that is not below `thread`. */
function firstFrom(threads, thread) {
  const ascending = numbers[threads];
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < thread) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Returns a thread's position among these, or -1. */
function positionOf(threads, thread) {
  const position = firstFrom(threads, thread);
  return numbers[threads][position] === thread ? position : -1;
}

const volume = (sides) => sides[0] * sides[1] * sides[2];
const coordinates = (number, [width, height]) => [number % width, Math.floor(number / width) % height, Math.floor(number / (width * height))];

/** Returns the row and column at which an array's element is drawn. An index out of bounds gets those that it would have. */
function cellOf(array, index) {
  const line = Math.floor(index / array.pitch);
  return array.byColumns ? [index - line * array.pitch, line] : [line, index - line * array.pitch];
}

const indexOf = (array, row, col) => (array.byColumns ? col * array.pitch + row : row * array.pitch + col);
const isInside = (array, index) => index >= 0 && index < array.count;
