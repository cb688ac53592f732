// The words for threads, elements and values. They go into the page as text, never as markup.

const GLOBAL_REACH = 1n << 33n; // how far from an array a pointer may be, and still be meant for it
const SHARED_REACH = 1n << 23n;
const VERBS = { read: "reads", write: "writes", atomic: "atomically sets" };

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter(Boolean));
  return made;
}

function button(className, text, action) {
  return Object.assign(element("button", className, text), { type: "button", onclick: action });
}

/** Returns "(3, 1)", with only the coordinates that the launch uses. */
function coordinateWords(number, sides) {
  const used = sides[2] > 1 ? 3 : sides[1] > 1 ? 2 : 1;
  return used === 1 ? String(number) : `(${coordinates(number, sides).slice(0, used).join(", ")})`;
}

function threadWords(launch, thread, withBlock) {
  const size = volume(launch.block);
  const block = withBlock && volume(launch.grid) > 1 ? ` of block ${coordinateWords(Math.floor(thread / size), launch.grid)}` : "";
  return `thread ${coordinateWords(thread % size, launch.block)}${block}`;
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

function numberWords(value, digits = 6) {
  return typeof value === "bigint" || Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(digits)));
}

/** Returns a value in at most four or five characters, for a cell of a picture. */
function shortNumber(value) {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value < 0 ? "-∞" : "∞";
  if (size >= 1e4 || (size && size < 0.05)) return value.toExponential(0).replace("+", "");
  return Number.isInteger(value) || size >= 9.95 ? value.toFixed(0) : value.toFixed(1);
}

/** Returns "M[3][5]" or "tile[53]". An index out of bounds is given as it is. */
function elementWords(array, index) {
  if (!array.sides.length || !isInside(array, index)) return `${array.name}[${index}]`;
  if (array.isMatrix) return `${array.name}[${cellOf(array, index).join("][")}]`;
  const subscripts = array.sides.map((side, number) => Math.floor(index / array.sides.slice(number + 1).reduce((a, b) => a * b, 1)) % side);
  return `${array.name}[${subscripts.join("][")}]`;
}

function strayWords(array, index) {
  return `${index < 0 ? "before the start" : "past the end"} of ${array.name}, which has ${array.count} elements`;
}

/** Returns where a value in shared memory was loaded from. */
function originWords(launch, [number, index]) {
  if (number < 0) return number === -1 ? "not from global memory" : "computed from several loads";
  const array = launch.arrays[number];
  return `from ${elementWords(array, index)}${isInside(array, index) ? "" : `, ${strayWords(array, index)}`}`;
}

function pointerWords(launch, address, isReference) {
  if (address === 0n) return "null";
  for (const array of launch.arrays) {
    const [offset, reach] = [address - BigInt(array.address), array.space === "shared" ? SHARED_REACH : GLOBAL_REACH];
    if (offset < -reach || offset >= reach) continue;
    const index = Math.floor(Number(offset) / array.itemSize);
    return isReference ? `is ${elementWords(array, index)}` : `&${array.name}[${index}]`;
  }
  return isReference ? "a reference" : `0x${address.toString(16)}`;
}

function valueWords(launch, variable, value) {
  if (value === undefined) return "unset";
  if (variable.kind === "bool") return String(Boolean(value));
  return variable.kind === "number" ? numberWords(value) : pointerWords(launch, BigInt(value), variable.kind === "reference");
}
