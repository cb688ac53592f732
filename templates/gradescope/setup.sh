#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
# AUTOGRADER_ROOT moves the whole layout. MMGRADE_PYTHON names a Python that has all it needs, so nothing is fetched.
set -euo pipefail
umask 022
root=${AUTOGRADER_ROOT:-/autograder}
home=$root/installed
export DEBIAN_FRONTEND=noninteractive

is_new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

# Ubuntu 22.04 has Python 3.10, and its python3.11 package is a release candidate, so that is the last resort.
newer_python() {
    python3 -m venv "$home/uv" >&2 && "$home/uv/bin/pip" install --quiet --no-cache-dir uv >&2
    export UV_PYTHON_INSTALL_DIR=$home/python-builds UV_NO_CACHE=1
    if "$home/uv/bin/uv" python install --no-bin 3.12 >&2; then
        "$home/uv/bin/uv" python find --managed-python 3.12
    else
        apt-get install -y -qq --no-upgrade python3.11-venv >&2 && command -v python3.11
    fi
}

rm -rf "$home"
mkdir -p "$home/package" "$home/cache"
python=${MMGRADE_PYTHON:-}
if [[ -z $python ]]; then
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends --no-upgrade g++ python3-venv ca-certificates
    if is_new_enough python3; then base=python3; else base=$(newer_python); fi
    "$base" -m venv "$home/venv"
    python=$home/venv/bin/python
    "$python" -m pip install --quiet --no-cache-dir --requirement "$root/source/requirements.txt"
fi

# Without Landlock, student code runs as a user who can read whatever everyone can. That must include our headers,
# and must not include the rubric or the reference kernel.
cp -r "$root/source/grader" "$home/package/"
chmod -R u=rwX,go=rX "$home/package"
chmod go+x "$root"
chmod go= "$root/source" "$home/package/grader/data"

cat > "$home/run" <<END
#!/usr/bin/env bash
export PYTHONPATH=$(printf %q "$home/package") XDG_CACHE_HOME=$(printf %q "$home/cache") OPENBLAS_NUM_THREADS=1
exec $(printf %q "$python") -P -m grader.gradebook.gradescope.autograder "\$@"
END
chmod 700 "$home/run"

# This fills the cache, and fails the build unless the model solution earns full marks here.
"$home/run" prepare "$root"
