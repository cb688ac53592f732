// A picture of rows and columns on a canvas, in which a cell can be picked by mouse or by keyboard.

const LEAST_FOR_TEXT = 19; // pixels a side
const [LEFT_MARGIN, TOP_MARGIN] = [22, 13]; // for the numbers of the rows and columns
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** Returns a function that gives the present value of a colour in the style sheet. */
function palette() {
  const [style, known] = [getComputedStyle(document.documentElement), {}];
  return (name) => (known[name] ??= style.getPropertyValue(`--${name}`));
}

class Grid {
  /**
   * `above` and `below` ask for one more row, numbered -1 and `rows`, for what lies out of bounds.
   * `onPoint` gets a cell that is clicked or moved to, and `onPick` one that is clicked or entered.
   */
  constructor({ caption, label, rows, cols, above = false, below = false, onPoint, onPick }) {
    Object.assign(this, { rows, cols, top: -Number(above), bottom: rows + Number(below), cursor: null });
    this.canvas = Object.assign(element("canvas"), { tabIndex: 0 });
    this.canvas.setAttribute("role", "application");
    this.canvas.setAttribute("aria-label", `${label}. The arrow keys move, and Enter picks.`);
    this.scroller = element("div", "", this.canvas);
    this.figure = element("figure", "", caption && element("figcaption", "", caption), this.scroller);
    this.canvas.onclick = ({ offsetX, offsetY }) => {
      if (offsetX < LEFT_MARGIN || offsetY < TOP_MARGIN) return;
      this.moveTo(Math.floor((offsetY - TOP_MARGIN) / this.side) + this.top, Math.floor((offsetX - LEFT_MARGIN) / this.side));
      onPick(...this.cursor);
      this.canvas.blur(); // so that the arrow keys go on stepping
    };
    this.canvas.onkeydown = (event) => {
      const [row, col] = this.cursor ?? this.centre ?? [0, 0];
      if (event.key in ARROWS) onPoint(...this.moveTo(row + ARROWS[event.key][0], col + ARROWS[event.key][1]));
      else if (event.key === "Enter" || event.key === " ") onPick(...this.moveTo(row, col), true);
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
  }

  moveTo(row, col) {
    const within = (value, least, end) => Math.max(least, Math.min(value, end - 1));
    return (this.cursor = [within(row, this.top, this.bottom), within(col, 0, this.cols)]);
  }

  /** Gives each cell this many pixels a side. */
  resize(side) {
    const [width, height] = [LEFT_MARGIN + this.cols * side + 2, TOP_MARGIN + (this.bottom - this.top) * side + 2];
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    this.side = side;
    this.pen = this.canvas.getContext("2d");
    this.pen.scale(devicePixelRatio, devicePixelRatio);
  }

  corner(row, col) {
    return [LEFT_MARGIN + col * this.side, TOP_MARGIN + (row - this.top) * this.side];
  }

  /** Draws every cell as `look` describes it: its `fill`, any `text` or `sign` and their `ink`, and whether it is `hatched`. */
  paint(look) {
    this.colour = palette();
    this.pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    Object.assign(this.pen, { font: `${this.side < 25 ? 9 : 10}px sans-serif`, textAlign: "center", textBaseline: "middle", lineWidth: 1 });
    this.numberAxes();
    for (let row = this.top; row < this.bottom; row++) {
      for (let col = 0; col < this.cols; col++) this.paintCell(...this.corner(row, col), look(row, col));
    }
  }

  paintCell(x, y, { fill, text, sign, ink = "ink", hatched }) {
    const { pen, side, colour } = this;
    const inner = side - (side > 5);
    if (!fill) return;
    pen.fillStyle = colour(fill);
    pen.fillRect(x, y, inner, inner);
    if (hatched) {
      pen.strokeStyle = colour("muted");
      pen.globalAlpha = side < 9 ? 0.3 : 0.55;
      pen.beginPath();
      pen.moveTo(x, y + inner);
      pen.lineTo(x + inner, y);
      pen.stroke();
      pen.globalAlpha = 1;
    }
    pen.fillStyle = colour(ink);
    if (text && side >= LEAST_FOR_TEXT) pen.fillText(text, x + inner / 2, y + inner / 2 + 1, inner - 1);
    else if (sign && side >= 9) pen.fillText(sign, x + inner / 2, y + inner / 2 + 1, inner);
    else if (sign) pen.fillRect(x + inner / 4, y + inner / 4, inner / 2, inner / 2);
  }

  numberAxes() {
    const every = 2 ** Math.max(Math.ceil(Math.log2(18 / this.side)), 0);
    this.pen.fillStyle = this.colour("muted");
    for (let col = 0; col < this.cols; col += every) this.pen.fillText(col, this.corner(0, col)[0] + this.side / 2, TOP_MARGIN / 2);
    for (let row = 0; row < this.rows; row += this.side >= 12 ? 1 : every) this.pen.fillText(row, LEFT_MARGIN / 2, this.corner(row, 0)[1] + this.side / 2);
  }

  /** Draws a line round some cells. It stays easy to see round a cell of a few pixels. */
  outline(row, col, ink, { rows = 1, cols = 1, dashed = false } = {}) {
    const [[x, y], spare] = [this.corner(row, col), this.side < 9 && !dashed ? 2 : 0];
    Object.assign(this.pen, { strokeStyle: this.colour(ink), lineWidth: dashed ? 1.25 : 2 });
    this.pen.setLineDash(dashed ? [4, 3] : []);
    this.pen.strokeRect(x - spare - 0.5, y - spare - 0.5, cols * this.side + 2 * spare, rows * this.side + 2 * spare);
    this.pen.setLineDash([]);
  }

  /** Scrolls a cell into view within the picture, and starts the keyboard there. */
  reveal(row, col) {
    const [[x, y], { scroller, side }] = [this.corner(row, col), this];
    if (x < scroller.scrollLeft || x + side > scroller.scrollLeft + scroller.clientWidth) scroller.scrollLeft = x - scroller.clientWidth / 2;
    if (y < scroller.scrollTop || y + side > scroller.scrollTop + scroller.clientHeight) scroller.scrollTop = y - scroller.clientHeight / 2;
    this.centre = [row, col];
  }
}
