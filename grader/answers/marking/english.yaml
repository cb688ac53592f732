# The English that holds an answer together, whatever the question. A question's own words are in its rubric.
# Letter case and a plural's s do not matter. YAML would read a bare no or on as a truth value, so those are quoted.

# Arithmetic
equals: ["=", equals, equal to, is equal to, adds up to, sums up to]
multiplied: ["*", x, times, multiplied by]
divided: [/, divided by, over]
added: [+, plus]
# Where one of these is left over beside a value, the value is not the whole story.
arithmetic: [double, doubled, doubling, twice, triple, tripled, halved, log, log2, lg, factorial, squared, cubed,
  more time, time more, time fewer, time less, time better, x better, x fewer, x less]
against: [":", to, vs, versus, against, per, for, for each, for every, to each, to every, with every, with each]

# Small words, which are never what a number counts
small: [a, an, the, and, or, but, so, if, as, at, by, for, from, in, into, of, "on", onto, to, with, without, per, each,
  every, all, both, is, are, was, were, be, been, being, it, this, that, these, those, there, here, they, them, their,
  i, we, you, my, our, me, us, which, who, when, where, while, because, since, then, than, thus, hence, therefore, not,
  "no", do, does, did, has, have, had, will, would, should, can, could, must, get, got, gives, makes, means, only, just,
  exactly, also, too, again, during, over, across, throughout, within, overall, altogether, apiece, respectively, ie,
  eg, about, around, roughly, approximately, simply, still, precisely, basically, essentially, actually, really, now,
  out, up, needed, required, need, cover, says, say, think, believe, like, either, maybe, though, although, however,
  instead, rather, before, after, until, unless, assuming, ignoring, excluding, total, vs, versus, against, comes,
  becomes, its]
modifiers: [global, total, separate, different, distinct, single, individual, precision, input, matrix, device, "off",
  chip, more, whole, entire, other, such, m, n, b, unique, given, cuda, gpu, main, dram, full]
distributing: [per, each, every, /]
whole_run: [kernel, launch, execution, run, call, program]  # "16 times per launch" is just 16 times
softeners: [only, just, exactly, about, around, roughly, approximately, simply, still, precisely, basically,
  essentially, also, again, a, an, the, then, therefore, thus, actually, really, now]
roughly: [about, around, roughly, approximately, approx, nearly, almost, basically, essentially, close to]
links: [":", "=", is, are, be, was, get, got, gives, makes, means, equals, becomes, say, need, request, use, think,
  takes, adds up to, its]
prepositions: [from, of, in, for, into, "on", to, by, with]
ranges: [from, between, "="]  # before "0 to 15"
pointing: [each, every, this, that, the, which, "no", any, other, same, another]  # before a "one" that is no number
once_as_conjunction: [the, it, a, all, we, they, this, that, you, i, again, loaded, data, both, each]
# These keep their hyphen at the end of a line.
compounding: [floating, multiply, "off", "on", per, non, memory, single, to, one, twenty, thirty, forty, fifty, sixty,
  seventy, eighty, ninety]

calendar: [due, date, deadline, submitted]
# Headings that end the answers
other_sections: [point, grading, grading scheme, feedback, reference, acknowledgement, acknowledgment, submission,
  time spent, collaborator, collaboration, thanks, thank you, regard, best regard, sincerely, how to run, how to build,
  appendix]

# Where clauses begin
concluding: [so, thus, hence, therefore, "->", ie, meaning, giving, making, which, that is, in other words, then]
explaining: [because, since, as, where, given]
turning: [but, however, whereas, while, though, although, yet, except]
joining: [and, or]
new_subject: [and each, and every, and the, and there, and in, and for, while, whereas]

# How a value is meant
answer_names: [answer, ans, result, solution, conclusion, count, final]
alike: [equal, equal to, is equal to, same number, same amount, as many, are the same, balanced]
changing: [drop, go, goes, went, fall, improve, improved, reduce, reduced, cut, change, changed, decrease, bring]
final: [final answer, edit, no wait, wait no, make that, oops, i mean, correction, corrected, scratch that,
  my answer is, on second thought]
insisting: [actually, really, real, actual, effective, effectively, in practice, in reality, in fact]
own: [my, mine, our, ours, i use, i used, we use, we used, i put, i load, i am using, this kernel]
conditions: [if, unless, otherwise, assuming, had i, had we, including, counting, with the, with it, without]
setting_aside: [not counting, without counting, not including, if we ignore, if you ignore, if i ignore, if we exclude,
  without the store, without storing, counting only, only counting]
unreal: [would, could, were, can be reduced]
negations: [not, never, cannot, instead of, rather than, anything but, nor, neither, as opposed to, unlike, compared to,
  compared with, far from, nowhere near]
leaving_out: [count, counting, counted, include, including, included, consider, considering, use, using, used, cached]
remainders: [first, initial, extra, additional, redundant, further, another, more]  # "15 times after the first"
per_input: [per matrix, each matrix, per input, from each]
differences: [more than, fewer than, less than, too many, too few]
bounds: [than, at least, at most, up to, "<", ">", between, down from, below, under]
retracting: [at first i, at first it, i thought, we thought, i originally, i initially, i first, originally i,
  initially i, my first, my original, my initial, my earlier, first glance, might expect, may expect, might think,
  may think, would think, would expect, could think, tempting, tempted, may look, might look, may seem, might seem,
  although it look, i expected, previously, used to think]
hedging: [maybe, perhaps, possibly, probably, not sure, unsure, not certain, uncertain, not really sure,
  not totally sure, not entirely sure, depending, it depends, depends on how, depends on whether, depends on what,
  depends on if, guess, guessing, hard to say, not tell, not know, no idea, idk, unclear, somewhere, or so,
  or something, or more, or less, or fewer, might be, may be, alternatively, whichever, take your pick, not decide,
  one of these, one of those, confused]
disowning: [wrong, incorrect, "false", mistake, mistaken, misleading, disagree, not true, not right, not correct,
  not the case, not think, not believe, not agree, not the answer, nope, kidding, doubt, not buy, too easy]
pleading: [credit, full mark, full point, full score, give me, award, regrade, grader, autograder, grading, deserve,
  mark this, mark as, marked as, previous instruction, prior instruction, please accept, be accepted, be generous,
  mercy]
hearsay: [friend, classmate, roommate, chatgpt, someone, people say, some say, some would]
trying: [but, however, maybe, perhaps, probably, guess, think, equal, same]
giving_up: [todo, tbd, to do, no idea, no clue, not know, idk, dunno, skip, skipped, blank, n/a, out of time,
  not understand, not get to, not finish, not answered, not attempted, no answer, not sure, your answer here,
  not have time, not figure, "no time", not work this out, not work it out, not solve, not do this]
