# The slips that the benchmark makes. Each is a regular expression over one line, and what it becomes.
# They were written as mistakes that students make, and share no table with the search.
# @name is a name or a field, such as `row` or `M.width`. @index, @size and @array are names that a solution lists as such.
# In a replacement, {index}, {size} and {array} stand for another such name that the same function uses.

# The search has a kind of edit that undoes each of these.
known:
  comparison: [[' < ', ' <= '], [' >= ', ' > '], [' < ', ' > '], [' >= ', ' < ']]
  logic: [['&&', '||'], ['\|\|', '&&']]
  operator: [[' \+ ', ' - '], [' \+ ', ' * '], [' \* ', ' + '], [' \+= ', ' = '], [' / ', ' % '], [' % ', ' / '], [' - ', ' + ']]
  axis: [['\.x\b', '.y'], ['\.y\b', '.x']]
  built-in: [['threadIdx', 'blockIdx'], ['blockIdx', 'threadIdx'], ['blockDim', 'gridDim'], ['blockIdx', 'blockDim']]
  index: [['@index', '{index}']]
  size: [['@size', '{size}'], ['\.width', '.height'], ['\.height', '.width']]
  literal-size: [['@size', '16']]
  array: [['@array', '{array}']]
  first-value: [['= 0(\.0f?)?(?=[;,])', '= 1'], ['(float \w+) = 0(\.0f?)?', '\1']]
  off-by-one: [['(< @name)(?=[;)]| &&)', '\1 - 1'], ['(@name)\]', '\1 + 1]'], [' - 1\b', ''], [' \+ 1\b', '']]
  missing-factor: [[' \* @size', ''], ['@size \* ', ''], [' \* sizeof\(float\)|sizeof\(float\) \* ', '']]
  missing-term: [[' \+ @index(?=[\];)]| <)', '']]
  subscripts: [['\[(@name)\]\[(@name)\]', '[\2][\1]'], ['\[(@index) \* (@size) \+ (@index)\]', '[\3 * \2 + \1]']]
  parentheses: [['(?<![\w>])\(([^()]+ [+-] [^()]+)\)(?= [*/])', '\1']]
  rounding: [['\((@name) \+ @name - 1\)', '\1'], ['\(float\)|1\.0 \* ', ''], ['ceilf?\(', '(']]
  type: [['^(\s*(?:__shared__ )?)float(?= \w)', '\1int'], ['sizeof\(float\)', 'sizeof(char)']]
  shared: [['(?<!extern )__shared__ ', ''], ['^(\s*)(float \w+) = 0[.0f]*;', '\1__shared__ \2;']]
  barrier: [['__syncthreads\(\);', '']]
  guard: [[' && [^&?;]+?(?=\)( |$)| \?)', ''], ['^(\s*)if \([^;]*\)(?= \{| \w+\[)', '\1'], ['if \(.*\) return;', '']]
  arguments: [['(?<=[(<])(@name), (@name)(?=[,)>])', '\2, \1'], ['(?<=, )(@name), (@name)(?=[,)])', '\2, \1']]
  direction: [['HostToDevice', 'DeviceToHost'], ['DeviceToHost', 'HostToDevice'], ['CopyFromDevice', 'CopyToDevice']]
  stray-statement: [['^(\s*)((\w+) \+= .*\*.*;)$', '\1{ \3 = 0; \2 }'], ['^(\s*if \([^;]*\))(?= \{$|$)', '\1;']]

# The search has no kind of edit that was written to undo these.
foreign:
  two-on-a-line: [['@index(.+?)@size', '{index}\1{size}'], ['\.x\b(.*)\.x\b', '.y\1.y'], [' < (.*) < ', ' <= \1 > ']]
  lost-row: [['(?<=\[)(@index|\([^()]*\)) \* @size \+ ', '']]
  lost-operand: [[' \* [\w.]+(\[[^;]*\])?;', ';']]
  bit-operator: [[' \* ', ' << '], [' \+ ', ' ^ '], [' \+ ', ' & ']]
  stray-function: [['(?<=[=*] )([\w.]+(\[[^\]]*\])+)', 'fabsf(\1)'], ['\] = (\w+);', '] = roundf(\1);']]
  chained-test: [['(@name) < (@name) && (@name) < (@name)', '\1 < \2 < \4'], [' && ', ', ']]
  home-made-rounding: [['\((@name) \+ (@name) - 1\) / \2', '\1 / \2 + \1 % 2'], ['\((@name) - 1\) / (@name) \+ 1', 'sqrt(\1)']]
  constant-index: [['(?<=\[)[^\[\]]* [*+] [^\[\]]*(?=\])', '0']]
