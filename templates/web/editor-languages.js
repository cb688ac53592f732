// Highlighting, indenting and comments for CUDA and for Python. editor.css colours the classes.
import { StreamLanguage, cpp, parseMixed, pythonLanguage, syntaxHighlighting, tagHighlighter, tags } from "./codemirror.js";

const CUDA_FILE = /\.(cuh?|h|hh|hpp|hxx|c|cc|cpp|cxx|inl|inc)$/i;
const PYTHON_FILE = /\.py$/i;
const CUDA_KEYWORD = /^__(global|device|host|shared|constant|restrict)__$/;
const CUDA_BUILT_IN = /^(threadIdx|blockIdx|blockDim|gridDim|warpSize|dim3)$/;
const CUDA_STRING = /^(r?("""|'''))[^]*__(global|device)__[^]*\2$/;

// This mode goes token by token. The full grammar of C++ would take `__global__` and `<<<` for errors.
const cuda = StreamLanguage.define({
  ...cpp,
  token(stream, state) {
    const style = cpp.token(stream, state);
    if (style === "comment" || style === "string") return style;
    return CUDA_KEYWORD.test(stream.current()) ? "keyword" : CUDA_BUILT_IN.test(stream.current()) ? "builtin" : style;
  },
});

// CuPy and PyCUDA take their kernels as strings.
const python = pythonLanguage.configure({
  wrap: parseMixed(({ name, from, to }, input) => {
    const [, opening, closing] = (name === "String" && input.read(from, to).match(CUDA_STRING)) || [];
    return opening ? { parser: cuda.parser, overlay: [{ from: from + opening.length, to: to - closing.length }] } : null;
  }),
});

export const highlighting = syntaxHighlighting(
  tagHighlighter([
    { tag: tags.comment, class: "comment" },
    { tag: [tags.keyword, tags.typeName, tags.meta, tags.bool], class: "keyword" },
    { tag: tags.standard(tags.variableName), class: "built-in" },
    { tag: [tags.number, tags.string], class: "literal" },
  ]),
);

// Returns null for a file that is not code.
export const languageOf = (name) => (PYTHON_FILE.test(name) ? python : CUDA_FILE.test(name) ? cuda : null);
