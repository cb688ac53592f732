# The English that the marker knows, whatever the question. A question's own words come from its rubric.
# Letter case, a plural's s, and the endings -ed and -ing do not matter.
#
# These are allow-lists: prose with any other word goes to review. So adding a word can make a wrong mark final.
# Add none that can deny, doubt, compare, scale, quote or take back a value, except within a harmless phrase.

# Arithmetic
multiplied: ["*", x, times, multiplied by]
divided: [/, divided by, over]
added: [+, plus]
calculating: [^, squared, sqrt, ceil, floor, "%"]
against: [":", to, vs, versus, against, per, for, for each, for every, to each, to every]  # the bar of a ratio
modifiers: [global, global memory, total, separate, different, distinct, individual, single, single precision, "off chip", device, cuda]

carrying_on: [multiply, add, divide, sum, plus, "+", "*", x, times, over]  # a clause that begins so goes on calculating

# These divide a value among things. Beside the answer, the thing must be one that the question names.
distributing: [per, each, every, all, both, /, apiece, for each, for every, to each, to every, any, given]

# Where clauses begin
concluding: [so, thus, hence, therefore, "->", i.e., giving, meaning, which, that is, in other words, namely, as a result]
explaining: [because, since, as, where, bc]
joining: [",", "(", ")", "-", ":", and, or, but, while, when, with, into, after, by the, regardless]  # only after a value
linking_verbs: [need, take, use, make, give, give, fill, fit, cover, come, hold]

# Grammar: never what a number counts, and never what a question is about
function: [a, an, the, and, at, by, for, from, in, into, of, on, onto, to, with, is, are, was, were, be, been, being, it,
  its, this, that, these, those, there, here, they, them, their, i, we, you, my, our, who, when, while, then, do, does,
  did, has, have, having, had, will, can, must, get, gets, got, gives, makes, means, only, just, exactly, also, too,
  during, across, throughout, within, through, along, after, before, overall, altogether, respectively, what,
  how, many, much, needed, required, total, cover, fit, itself, mine, is what, up]

# These may stand in the same clause as the answer.
linking: [a, an, the, and, at, by, for, from, in, of, on, to, is, are, be, being, it, its, this, that, there, here, they,
  them, their, i, we, my, our, mine, do, does, has, have, will, get, got, give, gives, make, makes, means, only, just,
  exactly, precisely, simply, also, too, then, during, overall, altogether, respectively, total, answer, ans, final answer,
  result, conclusion, finally, need, require, use, take, perform, issue, count, equal, come to, comes out to, works out to,
  ends up, reduces to, simplifies to, leaves, yields, number of, amount of, i think, i believe, kernel, code,
  implementation, execution, kernel launch, run of the kernel, memory, global memory, dram, case, assignment, lab, brought in,
  pulled, each one, every one, every single, a single, vs, versus, against, compute, computation, block size, fit, hold,
  must, should, allocate, request, declare, set, i'd, i would use, i would request, ask for, set up, namely, currently, here, us, they're, exact, average, on average,
  in fact, at once, we launch, i launch, launched with, i get, i got, we get, rate, over the course of, made of, a total of, basically, essentially,
  of course, naturally, as written, clearly, therefore, always, regardless of size, going by the source code, sm can, block can, find, found, calculate, obtain, receive, relation, factor, reuse factor, enough, so that,
  in all, all in all, version, shared memory version, either way, one of them, fill, entire, whole, full, int, const, size t, "#", choose, biggest, dim,
  ":", "=", ",", "-", "(", ")"]

# After the answer, these are known only in a clause with a value: "mine is different" turns what came before it.
claiming: [answer, ans, final answer, conclusion, mine, i get, i got, we get, different, is too, that many, does that,
  do that, fix]
sizes: [size, width, height, side, length, dimension, row, column, same]  # all that a symbol may be said to be

# These may stand anywhere else in the answer.
neutral: [".", ",", ";", ":", "-", "(", ")", "=", "\n", "#", by the, between them, over, times, "*", "+", plus, or column, or its column,
  or the column, or a column, or row, or N,
  A, b, c, i, j, k, m, n, p, r, w, x, y, md, nd, pd, ms, ns, tx, ty, pvalue, idx, dim,
  # The machine
  thread, block, grid, warp, scheduler, sm, gpu, hardware, host, memory, shared, smem, chip, register, bandwidth, byte,
  float, floating point, fp, word, kernel, launch, cuda, sync, syncthreads, barrier, traffic, bound, resident, sizeof,
  # The matrices
  matrix, element, entry, value, number, item, cell, row, column, col, side, width, height, size, length, dimension,
  wide, tall, long, square matrix, tile, tiling, array, input, output, operand, index, position, location, address,
  coordinate, piece, part, patch, region, area, direction, axis, data, pair, term, product, dot, inner, sum, partial,
  multiplication, addition, multiply, add, mul, mult, operation, op, flop, arithmetic, math, calculation, ratio,
  instruction, int, const,
  # What a kernel does
  load, read, reading, fetch, access, request, reload, reread, store, write, written, copy, copied, bring, brought, pull,
  grab, touch, stage, cache it, keep, kept, hold, held, sit, stay, live, fill, put, place, use, reuse, share, serve,
  feed, need, compute, calculate, produce, contribute, accumulate, handle, own, belong, correspond, match, appear, occur,
  happen, involve, participate, take part, depend on, walk, go, goes, run, execute, iterate, loop, iteration, step, pass,
  trip, phase, body, line, work, cost, cancel, simplify, reduce to, define, launch, cover, span, contain, consist, split,
  divide, lay out, laid out, arrange, support, allow, come, follow, see, know, show, shown, check, find, found, assign,
  responsible, supply, provide,
  # How
  same, corresponding, matching, particular, specific, whole, entire, full, respective, independent, independently,
  separately, individually, directly, straight, likewise, similarly, symmetric, symmetry, together, all of, inside, down,
  way, either way, apiece, other thread, the other, the others, this one, that one, the one, naive, simple, basic, plain,
  version, constant, general, in general, regardless, redundant, redundantly, cooperatively, enough, such, time, way,
  maximum, max, largest, limit, fully, evenly, nothing is shared, nothing is reused, nothing is cached, as well, out of,
  # Harmless phrases, whose words are not harmless alone
  no reuse, no data reuse, no sharing, no shared memory, no tiling, no caching, without tiling, without shared memory,
  without reuse, not use shared memory, don't use shared memory, doesn't use shared memory, not using shared memory,
  not counting the store, ignoring the store, ignore the store, excluding the store, store is ignored, store ignored,
  store is not counted, store not counted, ignoring the final store, ignoring the write, ignoring the storing,
  once it is, once they are, once loaded, at once, of course, let, let's,
  nothing is kept, between threads, everything, thing, necessary, often, source code, comment, compiler, ptx, lecture, slide, chapter, top, lie, fall, made,
  make up, worth, set, group, section, around the loop, re, first, second, last, next, later, now, already, at the start,
  afterwards, beforehand, up front, point, dot product, respect, due, due to, thanks to, via, upon, among, amongst, cycle,
  local, variable, accumulator, running, final, resulting, original, current, spread, distribute, map, consume, visit,
  scan, traverse, sweep, move, transfer, send, sent, save, avoid, buffer, scalar, vector, unique, similar, identical,
  analogous, equivalent, equivalently, typical, standard, straightforward, low, high, poor, inefficient, wasteful, slow,
  fast, performance, efficiency, intensity, why, fix, pick, whose, specifically, overall, therefore, always, still,
  obviously, clearly, simple, assume that, determine, derive, observe, verify, confirm, test, passed, print, write up,
  sums up, adds up, out of, out from, comes out, carry out, carried out, ends up, turns out, shows up, as expected,
  i'm, we're, done, both of, cached in shared memory, not cached, not shared, not reused, isn't reused, aren't shared,
  no cache, doesn't depend on, does not depend on, not depend on, no matter, no other thread, no. of, never loaded,
  store is not counted, store isn't counted, store doesn't count, we ignore the store, shared memory reads are not counted,
  for example, as an example, hit, summing, room, ask, an even, over the course of, as written, as i wrote it, cores,
  is the same, each way, holding, nvcc, sass, fuses, main, coalesced, adjacent, neighboring, neighbouring, consecutive,
  # Headings and greetings
  explanation, reason, reasoning, why, working, note, question, report, write up, solution, analysis, problem, written,
  name, q, ece, cs, machine problem, submitted, lol, txt, hey, ok, okay, hours, took, mp, homework, sheet, worksheet, hi, hello, thanks, thank you, regards, best regards]

# A value in a clause with one of these is passed over when a score is suggested. They never make a mark final.
setting_aside: [not, "no", never, isn't, don't, doesn't, if, unless, would, could, might, than, instead, rather, unlike,
  thought, expect, originally, initially, naive, textbook, book, ideal, ideally, bonus, tiling, tiled, without, loop,
  fewer, less, more, normally, usually, example, rule out, copied, launched, stored, used, shared memory, said, says]
# A value in a clause with one of these is never suggested.
scaling: [half, double, million, twice as, log, square of, square root, k times]
# A value after one of these is suggested in place of those before it.
correcting: [i meant, i mean, edit, correction, wait, oops, final answer, make that, scratch that, my answer is]
# Where no value is written, these suggest a ratio of 1:1.
alike: [equal, the same, as many, balanced, matched]

# Headings after which the text is no longer part of an answer
other_sections: [points, grading, grading scheme, feedback, references, acknowledgements, submission, time spent,
  collaborators, thanks, thank you, regards, best regards, sincerely, how to run, how to build, appendix]
# An answer that is nothing but one of these is blank.
no_answer: [todo, to do, tbd, n/a, na, no idea, no clue, i don't know, don't know, idk, skip, skipped, blank, left blank,
  not answered, not attempted, no answer, your answer here, answer, ans, why]
