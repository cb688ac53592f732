# The English that the marker knows, whatever the question. A question's own words come from its rubric.
# Letter case and a plural's s do not matter.

# These bear on final marks, so add no word that can deny, doubt, compare or scale a value.
numbers: {one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11,
  twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18, nineteen: 19,
  twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90, once: 1, twice: 2}
numerals: [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], [a, b, c, d, e, f, g, h], [i, ii, iii, iv, v, vi, vii, viii],
  [one, two, three, four, five, six], [first, second, third, fourth]]  # of labels
same: {"=>": "->", "-->": "->", "**": ^, "|": ":", plus: +, "[": (, "{": (, "]": ), "}": ), matrices: matrix, every: each}
operators: {x: "*", time: "*", multiplied by: "*", divided by: /, over: /, to: ":"}
bytes: {byte: 1, b: 1, kb: 1024, kib: 1024, kbyte: 1024, kilobyte: 1024, mb: 1048576, mib: 1048576, megabyte: 1048576,
  gb: 1073741824, gib: 1073741824, gigabyte: 1073741824}
against: [vs, versus, against, per, for, for each]  # the bar of a ratio whose terms have units
modifiers: [global, global memory, separate, different, off chip]  # between a number and its unit
# A plain sentence may have these beside the question's own words.
linking: [a, an, the, of, from, is, are, be, will, gets, has, have, does, makes, it, there, exactly, answer, so, thus,
  hence, therefore, ",", ":", "=", "->"]

# The rest only pick the value that a score is suggested for.
function: [a, an, the, and, at, by, for, from, in, into, of, "on", to, with, is, are, was, be, it, its, this, that, there,
  i, we, my, do, does, has, have, will, can, should, what, how, many, much, each, per, total, overall, or, need, cover]
stating: [is, are, be, "=", ":", get, got, gives, giving, makes, it's, that's, only, exactly, just, total, by]
concluding: [so, thus, hence, therefore, "->", i.e., giving, answer, meaning]
explaining: [because, since, as, where, bc, although, though, if, when, while]
setting_aside: [not, "no", isn't, don't, if, would, could, might, than, instead, thought, expect, originally, normally,
  naive, textbook, ideally, tiling, tiled, said, says, half, copied, stored, used]
correcting: [meant, edit, correction, actually, really, final, mine, but]
# The value whose signs weigh most is suggested, if they come to this much.
least_weight: -2
weights: {has_unit: 2, names_another: -3, has_verb: 1, has_noun: -2, names_subject: 1, opens: 1, stands_alone: 1, is_stated: 1,
  concludes: 2, corrects: 3, is_remark: -1, is_set_aside: -5, is_shared_out: -5, is_a_size: -2}
