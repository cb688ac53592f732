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
continuing: [which, and, or, by the, when, where, into, while, or column, or row]  # the sentence goes on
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
  in all, all in all, version, shared memory version, either way, one of them, fill, entire, whole, full, int, const, size t, "#", choose, biggest, dim, conclude, observe, measure, correspondence, an even, lol, getting,
  in our case, in this case, in my case, for us, as instructed, by hand, literally, actually, really,
  as expected, as you can see, turns out, comes out as, came out as, comes out at, as a consequence, consequently,
  more precisely, i would, we would, i'll, we'll, we need, is charged, inputs, the two inputs, the two input matrices,
  both inputs, both matrices, ignoring the store, finally, of the kernel, per kernel launch, necessary, run at once,
  the hardware supports, arranged as, set up as, laid out as, under each, sits on, fall in,
  ":", "=", ",", "-", "(", ")"]

# After the answer, these are known only in a clause with a value: "mine is different" turns what came before it.
claiming: [does this, do this, needs this, need this, needs that, does the same, do the same, repeat, repeats, add up,
  adds up, together, a pair, on top, second kernel, fused, multiply only, tiled version, the slides, each side,
  i use it, i used it, i did, answer, ans, final answer, conclusion, mine, i get, i got, we get, different, is too, that many, does that,
  do that, fix, the sum, the total, loads every element, reads every element, all the threads load, all threads load,
  threads in the block, all 256 threads, and up, the other one, the second one, the first one, the last one, second pass, next row]
# After the answer, a clause with no value must be a reason. It is one if it begins so, or with "because".
reasons: [a load, a full row, row, column, independent, that's the point,
  each, every, a thread, an element, a row, a column, a block, a tile, all, the same, same, likewise, similarly,
  symmetric, by symmetry, there is, there are, there, threads, the thread, the loop, the kernel, my kernel, the code,
  the block, the multiply, the store, the final, the index, the row, the column, the element, the matrices, the shared,
  both, both matrices, we load, we read, we need, we use, i load, i copy, they are the same, they all, that's why, let n be the, let w be the, by thread, everything, it is needed, it is used, it is read,
  it is loaded by, it appears, it holds, this holds, to hold, to store, holding, for A and B, this is because, that is because,
  that is why, are, the kernel is, is memory bound, is the same, and so on, multiply, store, ignoring,
  not, "no", nothing, none, without, excluding, see, thanks, thank, regards, best]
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
  argument, apply, look, looking at, consider, think about, imagine, counter, atomic add, nvprof, profiler, nsight,
  edge, schedule, anew, afresh, integer, emit, ffma, gld, coefficient, melement, nelement, matmul, matrixmul,
  matrixmul h, memcpy, cuda memcpy, terrible, wasted, waste, bottleneck, limited by, dominate, peak, busy, occupy,
  occupancy, capacity, concurrently, simultaneously, parallel, indexed, vary, range, repeat, repeatedly, duplicate,
  formula, equation, expression, statement, function, program, algorithm, approach, method, design, logic, definition,
  form, build, built, multiplied, multiplies, combine, gather, collect, obtain, generate, evaluate, process, dedicated,
  exclusively, entirely, completely, equally, uniformly, exactly, physical, logical, amount, quantity, space, storage,
  footprint, chunk, portion, strip, submatrix, sub, horizontal, vertical, horizontally, vertically, left, 2d, high,
  thread idx, block idx, block dim, grid dim, unsigned, tells me, tells us, call, known as, g, as above, bs, cs, about, roughly,
  approximately, tends to, the question says, the question asks, as the question says, like the question says,
  we are told, we're told, the book calls this, textbook example, is ignored, are ignored, leaving out the store,
  drop the store, without the store, not counting the final store, not counting the write, the final write is ignored,
  ignoring the final write, store excluded, excluding the final store, not including the store, none of them share,
  nothing gets reused, nothing is special, nothing special, no element is special, no thread shares, cannot share,
  can't share, don't share, do not share, does not share, doesn't share, no attempt at reuse, without any caching,
  without caching, without sharing, without any reuse, no caches, didn't use shared memory, did not use shared memory,
  shared memory is not used, there is no reuse, no more and no less, double checked, between the threads,
  every other element, any other element, the other matrix, the other input, can't span, cannot span, the most that,
  half for A and half for B, half for A, half for B, on chip and don't count, on chip and do not count, see working,
  known problems none, thanks, thank you, regards, best regards, thanks for grading, question, lab, mp, tried, buy, reach, schedule, leaving, that's,
  explanation, reason, reasoning, working, note, solution, problem, q, lol, ok, okay]

# The lines above and below the answers may have only these, a name, a date or a reason.
headings: [answer, question, report, write up, writeup, solution, analysis, problem, written, name, ece, cs, machine problem,
  submitted, submission, txt, hey, hours, took, mp, homework, hw, sheet, worksheet, hi, hello, thanks, thank you, regards,
  best regards, lab, assignment, matrix, multiplication, multiply, cuda, gpu, kernel, tiling worksheet, fall, spring,
  autumn, winter, semester, week, due, student, group, section, parallel, programming, intro, introduction, exercise,
  part, my, here are, here is, dear, ta, professor, collaborators none, collaborators, none, known problems, known issues,
  sorry for my english, sorry this is late, thanks for grading, test passed, tests pass, time spent, about, this, me,
  result, so, ok, okay, q, why, comment, working, a, in, is, are, be, let, relevant, code, loop, inner, note, "*", "-", ",", ".", ":", "(", ")", "#", /, "\n", for, the, to, and, of]

# "With tiling it would be 1" is about another design, unless it has a word of `own`. Only there are these words known.
other_designs: [tiling, tiled, tile, shared memory, shared, naive, the store, the write, the final store, fma, fused]
supposing: [not, would, could, if, without, although, though, whereas, but, drop, cut, improve, improved, reduce, reduced,
  achieve, reach, become, instead, included, fused]
own: [my, mine, our, ours, here, actually, really]

# Anywhere outside an answer, even in a report around the sheet, these may take it back.
revising: [correction, corrected, i meant, i mean, typo, oops, disregard, superseded, supersedes, outdated, obsolete,
  retract, withdraw, swapped, swap, mixed up, wrong way round, placeholder, dummy, decoy, old draft, old answer, old version,
  wrong answer, is wrong, are wrong, incorrect, mistake, final answer, real answer, not my answer, not mine, should read,
  changed my mind, on second thought, scratch that, do not mark, do not grade, don't mark, don't grade,
  ignore my, ignore the above, ignore the answer, ignore answer, ignore the sheet, ignore these, ignore this, ignore what,
  "edit:", "update:", "ps", "p.s."]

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
