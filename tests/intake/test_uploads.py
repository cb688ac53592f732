"""One student's upload, as it really comes."""

import gzip
import io
import os
import random
import tarfile
import tracemalloc
import zipfile

import pytest
from msgspec.structs import replace
from packing import tarred, under, zipped
from support import solution, write_files

from grader.answers import mark_answers, read_documents
from grader.errors import UsageError
from grader.intake import limits, read_path
from grader.rubric.handout import handout_files
from grader.rubric.load import load_rubric

RUBRIC = load_rubric("mp1.1")
GOOD = solution()
HOST, KERNEL = "matrixmul.cu", "matrixmul_kernel.cu"
EDITED = {HOST: GOOD[HOST], KERNEL: GOOD[KERNEL]}
OTHER_KERNEL = solution(kernel="shared")[KERNEL]
ANSWERS = {"answers.txt": "1. 16 times\n2. 1:1\n"}


def said(submission):
    return [(finding.code, finding.severity) for finding in submission.findings]


def is_clean(submission):
    return (submission.findings, submission.code_doubt, submission.refusal) == ((), "", "")


WHOLE = GOOD | ANSWERS
PACKINGS = {
    "ada.zip": zipped(under("MP1-matrixmul/", WHOLE)),
    "ada.tgz": tarred(under("./home/ada/MP 1 é/", WHOLE)),
    "ada.tar": tarred(WHOLE, ""),
    "ada.tar.bz2": tarred(WHOLE, "bz2"),
    "ada.tar.xz": tarred(WHOLE, "xz"),
    "ada.TGZ": zipped(WHOLE),
    "ada.tar-1.gz": tarred(WHOLE),
    "ada.tar.gz": gzip.compress(tarred({"inner.zip": zipped(WHOLE)})),
    "ada.ZIP": zipped({f"MP1\\{name}": text for name, text in WHOLE.items()}),
}


@pytest.mark.parametrize("name", PACKINGS)
def test_every_packing_gives_the_same_submission(read, name):
    plain = read(WHOLE)
    assert is_clean(plain)
    assert (plain.sources, list(plain.documents)) == (GOOD, ["answers.txt"])
    assert read(PACKINGS[name], name) == plain


def test_the_digest_follows_names_and_contents(read):
    uploads = (WHOLE, WHOLE | {"answers.txt": "1. once"}, GOOD | {"other.txt": ANSWERS["answers.txt"]})
    assert len({read(files).digest for files in uploads}) == 3


def test_clutter_and_build_products_are_listed_and_ignored(read):
    clutter = {
        "__MACOSX/MP1/._matrixmul.cu": b"\0\5\26\7",
        "MP1/._answers.txt": b"\0\5\26\7",
        "MP1/.DS_Store": b"\0",
        "MP1/matrixmul_kernel.cu~": OTHER_KERNEL,
        "MP1/#matrixmul_kernel.cu#": OTHER_KERNEL,
        "MP1/matrixmul_kernel.cu.bak": OTHER_KERNEL,
        "MP1/.matrixmul.cu.swp": b"b0VIM\0",
        "MP1/~$answers.docx": b"\0",
        "MP1/obj/matrixmul.cu.o": b"\x7fELF",
        "MP1/matrixmul": b"\x7fELF" + bytes(limits.FILE_BYTES),
    }
    submission = read(zipped(under("MP1/", WHOLE) | clutter), "ada.zip")
    assert is_clean(submission)
    assert submission.digest == read(WHOLE).digest
    assert len(submission.files) == len(WHOLE) + len(clutter)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1", "utf-16"])
def test_sources_as_windows_saves_them(read, encoding):
    text = "// größe, déjà vu\n" + GOOD[KERNEL]
    assert read(GOOD | {KERNEL: text.replace("\n", "\r\n").encode(encoding)}).sources[KERNEL] == text


def test_the_starter_supplies_what_was_not_uploaded(read):
    submission = read(EDITED)
    assert is_clean(submission)
    assert set(submission.from_starter) == {"matrixmul.h", "matrixmul_gold.cpp"}
    assert submission.sources["matrixmul.h"] == RUBRIC.code.starter["matrixmul.h"]


def test_a_missing_required_file_is_a_warning(read):
    submission = read({HOST: GOOD[HOST]})
    assert (said(submission), submission.code_doubt) == ([("missing-file", "warning")], "")
    assert KERNEL in submission.from_starter


@pytest.mark.parametrize("files", [ANSWERS, {"matrixmul.h": GOOD["matrixmul.h"]}, {"a.out": b"\x7fELF"}])
def test_no_source_at_all_goes_to_review(read, files):
    submission = read(files)
    assert said(submission) == [("missing-file", "error")]
    assert submission.code_doubt and not submission.refusal


@pytest.mark.parametrize(
    "spelling",
    [
        "{}-1.cu",
        "{} (2).cu",
        "{}.cu.txt",
        "{}.CU",
        "{} - Copy.cu",
        "ada_{}.cu",
        "{}-0b1e4a0c-93f7-4c1e-8d0a-7f5a6c2e9b11.cu",
    ],
)
def test_renamed_files_are_taken_and_said(read, spelling):
    submission = read({spelling.format(name[:-3]): text for name, text in EDITED.items()})
    assert submission.sources == read(EDITED).sources
    assert (said(submission), submission.code_doubt, submission.documents) == ([("missing-file", "note")] * 2, "", {})


def test_includes_follow_a_file_to_its_expected_name(read):
    host = GOOD[HOST].replace('"matrixmul_kernel.cu"', '"..\\Kernels\\MatrixMul_Kernel.cu"')
    submission = read({"src/MatrixMul.cu": host, "kernels/MatrixMul_Kernel.cu": GOOD[KERNEL]})
    assert submission.sources == read(EDITED).sources


def test_an_included_header_is_found_outside_the_solution_s_folder(read):
    kernel = '#include "../common/Mine.h"\n#include <math.h>\n' + GOOD[KERNEL]
    submission = read(under("src/", GOOD | {KERNEL: kernel}) | {"common/mine.h": "// mine", "other/math.h": "?"})
    assert submission.sources == GOOD | {KERNEL: kernel.replace("../common/Mine.h", "mine.h"), "mine.h": "// mine"}


def test_a_guess_by_content_is_put_in_doubt(read):
    submission = read({"one.cu": GOOD[KERNEL], "two.cu": GOOD[HOST]})
    assert submission.sources == read(EDITED).sources
    assert "guess" in submission.code_doubt


def test_a_file_that_the_solution_includes_stays_itself(read):
    submission = read({HOST: GOOD[HOST].replace(KERNEL, "mine.cu"), "mine.cu": GOOD[KERNEL]})
    assert (submission.sources["mine.cu"], submission.code_doubt) == (GOOD[KERNEL], "")
    assert KERNEL in submission.from_starter


def test_a_one_file_lab_under_any_name(read):
    rubric = load_rubric("libwb")
    text = rubric.code.solution["template.cu"]
    submission = read({"template.cu": rubric.code.starter["template.cu"], "lab3.cu": text}, rubric=rubric)
    assert (submission.sources, submission.code_doubt) == ({"template.cu": text}, "")
    assert read(text.encode(), "ada.cu", rubric).sources == {"template.cu": text}
    assert "other.cu" in read({"lab3.cu": text, "other.cu": text + "int x;"}, rubric=rubric).code_doubt


@pytest.mark.parametrize("rival", [f"old/{KERNEL}", "matrixmul_kernel (1).cu", "MatrixMul_Kernel.cu"])
def test_rival_copies_go_to_review(read, rival):
    submission = read(GOOD | {rival: OTHER_KERNEL})
    assert submission.sources == GOOD
    assert rival in submission.code_doubt


def test_one_name_twice_in_an_archive_loses_neither(read):
    assert read(tarred([*GOOD.items(), (KERNEL, OTHER_KERNEL)]), "ada.tgz").code_doubt


def test_identical_copies_and_the_starter_are_no_rivals(read):
    windows = {name: text.replace("\n", "\r\n") for name, text in GOOD.items()}
    submission = read(RUBRIC.code.starter | under("work/a/", GOOD) | {"work/all.zip": zipped(windows)})
    assert is_clean(submission)
    assert submission.sources == GOOD


def test_an_edited_copy_beside_the_starter_s_is_the_one_compiled(read):
    submission = read(GOOD | {KERNEL: RUBRIC.code.starter[KERNEL], "matrixmul_kernel (1).cu": GOOD[KERNEL]})
    assert (submission.sources, submission.code_doubt) == (GOOD, "")


def test_a_whole_solution_in_one_file_needs_no_stand_in(read):
    submission = read(
        {HOST: GOOD[HOST].replace(f'#include "{KERNEL}"', GOOD[KERNEL]), "add.cu": "__global__ void f();"}
    )
    assert not submission.code_doubt


def test_the_unchanged_starter_is_said(read):
    assert [finding.title for finding in read(RUBRIC.code.starter).findings] == ["this is the starter"]


def test_own_headers_are_kept_and_the_toolkit_s_are_not(read):
    own = {"util.h": "// mine", "inc/more.cuh": "// mine", "cutil_inline.h": "// not NVIDIA's", "wbMine.h": "// mine"}
    toolkit = dict.fromkeys(("cutil.h", "inc/helper_cuda.h", "cuda_runtime.h"), "// Copyright 2006 NVIDIA Corporation")
    toolkit |= {"lib/wb.h": '#include "wbArg.h"', "lib/wbArg.h": "", "lib/wbArg.cpp": ""}
    submission = read(under("MP1/", GOOD | own | toolkit) | {"MP0/vector_add.cu": "__global__ void add() {}"})
    assert submission.sources == GOOD | own


def test_documents_are_whatever_may_hold_answers(read):
    word = zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": "<w/>"})
    documents = {"ANSWERS": "16", "a/q.docx": word, "q.zip": word, "s.JPG": b"\xff\xd8", "x.odt": b"PK\3\4", "r.1": "1"}
    submission = read(GOOD | documents | {"Makefile": "all:", "CMakeLists.txt": "project()", "run.sh": "make"})
    assert submission.documents.keys() == documents.keys()
    assert submission.documents["q.zip"] == word


def test_what_we_handed_out_is_no_document_until_it_is_edited(read):
    ours = handout_files(RUBRIC) | dict.fromkeys((".mmgrade-check/report.html", "o/report.html", "o/result.json"), "x")
    assert list(read(ours | WHOLE).documents) == ["answers.txt"]
    assert list(read(ours | GOOD | {"TASK.md": ours["TASK.md"] + "16 times"}).documents) == ["TASK.md"]


def test_a_written_only_rubric(read):
    rubric = load_rubric("tiling-worksheet")
    assert read(b"%PDF-1.4", "ada.pdf", rubric).documents == {"ada.pdf": b"%PDF-1.4"}
    assert "RAR" in read(b"Rar!\x1a\x07\0", "ada.rar", rubric).refusal


def encrypted():
    data = bytearray(zipped(GOOD))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def nested(depth):
    return zipped(GOOD) if depth == 1 else zipped({"again.zip": nested(depth - 1)})


def huge_member(size, kind=tarfile.REGTYPE):
    info = tarfile.TarInfo("big.o")
    info.size, info.type = size, kind
    return gzip.compress(info.tobuf(tarfile.GNU_FORMAT) + bytes(limits.MB))


REFUSED = {
    "encrypted": encrypted,
    "RAR": lambda: b"Rar!\x1a\x07\x01\0",
    "7-Zip": lambda: b"7z\xbc\xaf\x27\x1c",
    "empty": lambda: b"",
    "not a zip or tar": lambda: b"<html>Please log in</html>",
    "cut short": lambda: tarred(GOOD)[:-30],
    "truncated": lambda: zipped(GOOD)[:-30],
    "damaged or": lambda: tarred(GOOD, "")[: 512 + -len(GOOD[HOST]) % 512 + len(GOOD[HOST])],
    "damaged": lambda: huge_member(400 * limits.MB, tarfile.GNUTYPE_LONGNAME),
    "bzip2": lambda: zipped(GOOD, zipfile.ZIP_BZIP2),
    "limit of 4 archives": lambda: nested(5),
    "limit of 5,000 files": lambda: zipped(dict.fromkeys(map(str, range(5001)), "")),
    "limit of 500 MB": lambda: huge_member(8000 * limits.MB),
    "limit of 1 MB for source": lambda: zipped(GOOD | {KERNEL: GOOD[KERNEL] + " " * limits.MB}),
    "limit of 30 MB": lambda: zipped(GOOD | {KERNEL: bytes(31 * limits.MB)}),
    "limit of 1,000 characters": lambda: tarred({"a/" * 600 + HOST: ""}),
    "not a text file": lambda: zipped(GOOD | {KERNEL: bytes(range(256))}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause_and_takes_little_memory(read, cause):
    data = REFUSED[cause]()
    tracemalloc.start()
    submission = read(data, "ada.tgz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cause in submission.refusal
    assert said(submission) == [("bad-upload", "error")]
    assert peak < 20 * limits.MB


def test_the_limits_on_packed_and_held_size(read, monkeypatch):
    monkeypatch.setattr(limits, "HELD_BYTES", 2 * limits.MB)
    assert "limit of 2 MB" in read(zipped(GOOD | dict.fromkeys("abc", "0" * limits.MB)), "ada.zip").refusal
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", limits.MB)
    assert "limit of 1 MB for one archive" in read(tarred(GOOD | {"a": bytes(limits.MB)}, ""), "ada.tar").refusal


def test_a_bad_inner_archive_does_not_sink_the_rest(read):
    submission = read(tarred(GOOD | {"old.zip": encrypted(), "answers.rar": b"Rar!\x1a\x07"}), "ada.tgz")
    assert (submission.sources, submission.refusal, submission.code_doubt) == (GOOD, "", "")
    assert said(submission) == [("bad-upload", "warning")] * 2
    assert "answers.rar" in submission.documents
    assert "rest.7z" in read({HOST: GOOD[HOST], "rest.7z": b"7z\xbc\xaf"}).code_doubt


def test_paths_and_links_lead_nowhere(read, tmp_path):
    secret = write_files(tmp_path, {"secret.txt": "canary"}) / "secret.txt"
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, kind in (("answers.txt", tarfile.SYMTYPE), ("hard.txt", tarfile.LNKTYPE), ("dev", tarfile.CHRTYPE)):
            info = tarfile.TarInfo(name)
            info.type, info.linkname = kind, str(secret)
            archive.addfile(info)
    escaping = {f"../../{name}": text for name, text in GOOD.items()} | {f"{tmp_path}/written": "x"}
    submission = read({"a.zip": zipped(escaping), "b.tar": stream.getvalue()})
    assert submission.sources == GOOD
    assert said(submission) == [("bad-upload", "warning")] * 3
    assert not any(".." in path or path.startswith("/") for path in submission.files)
    assert list(tmp_path.iterdir()) == [secret]
    assert "canary" not in repr(submission)


def test_links_and_pipes_in_a_folder_are_not_opened(tmp_path):
    write_files(tmp_path, {"private/secret.txt": "canary"})
    folder = write_files(tmp_path / "ada", GOOD)
    (folder / "answers.txt").symlink_to(tmp_path / "private/secret.txt")
    (folder / "more").symlink_to(tmp_path / "private")
    os.mkfifo(folder / "pipe.txt")
    submission = read_path(folder, RUBRIC)
    assert (submission.sources, len(submission.findings)) == (GOOD, 3)
    marks = mark_answers(read_documents(submission.documents), RUBRIC, None)
    assert {marked.criterion.status for marked in marks} == {"review"}
    assert "canary" not in repr(submission)


def test_names_that_are_not_unicode_can_be_stored(read):
    name = os.fsdecode(b"r\xe9ponses.txt")
    for submission in (read(GOOD | {name: "16"}), read(tarred(GOOD | {name: "16"}), "ada.tgz")):
        assert list(submission.documents) == ["r\ufffdponses.txt"]


def test_a_path_that_is_not_there(tmp_path):
    with pytest.raises(UsageError, match="no such"):
        read_path(tmp_path / "typo", RUBRIC)


@pytest.mark.parametrize("packed", [zipped(WHOLE), tarred(WHOLE), tarred(WHOLE, "xz")], ids=["zip", "tgz", "txz"])
def test_a_damaged_archive_never_raises_or_changes_the_code(read, packed):
    rng = random.Random(1)
    rubric = replace(RUBRIC, code=replace(RUBRIC.code, starter={}))
    for _ in range(120):
        data = bytearray(packed)
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        submission = read(bytes(data), "ada.zip", rubric)
        assert set(submission.sources.values()) <= set(GOOD.values())
