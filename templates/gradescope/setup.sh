#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
# AUTOGRADER_ROOT moves the whole layout. MMGRADE_PYTHON names a Python that has all it needs, so nothing is fetched.
set -euo pipefail
umask 022
root=${AUTOGRADER_ROOT:-/autograder}
home=$root/installed
export DEBIAN_FRONTEND=noninteractive

# Student code runs as another user, who cannot reach a Python under /root.
is_usable() {
    "$1" -c 'import pathlib, sys
is_open = all(above.stat().st_mode & 1 for above in pathlib.Path(sys.base_prefix).parents)
sys.exit(sys.version_info < (3, 11) or not is_open)' 2>/dev/null
}

# Gradescope offers Ubuntu, Fedora and Rocky Linux images. An image of the course's own may have no package manager.
install_packages() {
    local for_debian=$1 for_red_hat=$2 manager
    if command -v apt-get >/dev/null; then
        apt-get update -qq && apt-get install -y -qq --no-install-recommends --no-upgrade $for_debian
    elif manager=$(command -v dnf || command -v microdnf || command -v yum); then
        "$manager" install -y $for_red_hat
    fi
}

find_python() {
    local name
    for name in python3 python3.13 python3.12 python3.11; do
        if is_usable "$name"; then command -v "$name"; return; fi
    done
    return 1
}

python_from_uv() {
    export UV_PYTHON_INSTALL_DIR=$home/python-builds UV_NO_CACHE=1
    python3 -m venv "$home/uv" >&2 &&
        "$home/uv/bin/pip" install --quiet --no-cache-dir uv >&2 &&
        "$home/uv/bin/uv" python install --no-bin 3.12 >&2 &&
        "$home/uv/bin/uv" python find --managed-python 3.12
}

# This is the last resort, since Ubuntu 22.04's python3.11 package is a release candidate.
python_from_packages() {
    install_packages python3.11-venv python3.11 >&2 && find_python
}

lacks() {
    echo "This image has no $1, and none could be installed. Choose an Ubuntu, Fedora or Rocky Linux image." >&2
    exit 1
}

rm -rf "$home"
mkdir -p "$home/package" "$home/cache"
python=${MMGRADE_PYTHON:-}
if [[ -z $python ]]; then
    install_packages "g++ python3-venv ca-certificates" "gcc-c++ binutils findutils python3 ca-certificates"
    command -v g++ >/dev/null || lacks g++
    base=$(find_python || python_from_uv || python_from_packages) || lacks "Python 3.11 or later outside /root"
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
