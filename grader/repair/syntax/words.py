"""The words and operators of C++ that the edits tell apart."""

INTEGER_TYPES = frozenset(
    {"int", "unsigned", "signed", "long", "short", "char", "size_t", "uint", "ptrdiff_t"}
    | {f"{sign}int{bits}_t" for sign in ("", "u") for bits in (16, 32, 64)}
)
REAL_TYPES = frozenset({"float", "double", "half", "__half", "__nv_bfloat16"})
QUALIFIERS = frozenset(
    {"const", "constexpr", "static", "extern", "volatile", "register", "struct", "__restrict__", "__restrict"}
    | {"__shared__", "__constant__", "__device__", "__managed__"}
)
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
