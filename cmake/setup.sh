# Set-up that ./run and ./test share. The caller sets $root. Nothing here writes to standard output.

has_header() { echo "#include <$1>" | "${CC:-cc}" -E - >/dev/null 2>&1; }
has_program() { command -v "$1" >/dev/null; }

# need PACKAGE CHECK...: adds the Debian package to $missing unless the check passes.
missing=()
need() { "${@:2}" || missing+=("$1"); }

need_build_tools() {
    need gcc has_program "${CC:-cc}"
    need libc6-dev has_header stdio.h
    need cmake has_program cmake
    need ninja-build has_program ninja
    need pkg-config has_program pkg-config
    need libyaml-dev has_library yaml-0.1
    need libjansson-dev has_library jansson
    need libexpat1-dev has_library expat
    need libmuparser-dev has_library muparser
    need libcsv-dev has_header csv.h
    need python3-venv has_venv
}
has_library() { pkg-config --exists "$1" 2>/dev/null; }
has_venv() { python3 -c 'import ensurepip' 2>/dev/null; }

install_missing() {
    ((${#missing[@]})) || return 0
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    if ! has_program apt-get || ! has_program "${as_root[0]:-apt-get}"; then
        echo "Install these packages (Debian's names) as root, then try again: ${missing[*]}" >&2
        exit 1
    fi
    echo "Installing with ${as_root[*]}${as_root[*]:+ }apt-get: ${missing[*]}" >&2
    # One unreachable source fails the update, though the packages may still be had.
    "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=120 "${missing[@]}"
    missing=()
}

# pymavlink generates the MAVLink headers (see mavlink.cmake). A machine that is offline builds without them.
install_mavgen() {
    local folder=$root/build-mavgen
    [[ ! -e $folder/complete ]] || return 0
    echo "Installing pymavlink in build-mavgen" >&2
    if (quietly python3 -m venv "$folder" &&
        quietly "$folder/bin/python" -m pip install --no-compile --no-deps --retries 1 'pymavlink>=2.4.42,<3'); then
        touch "$folder/complete"
    else
        echo "Going on without pymavlink, so pilot and .tlog files are left out." >&2
    fi
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || {
        echo "$output" >&2
        exit 1
    }
}

# configure FOLDER OPTION...: keeps the folder's generator and settings, unless the checkout has moved.
configure() {
    local generator=()
    if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$1/CMakeCache.txt"; then
        rm -f "$1/CMakeCache.txt"
        generator=(-G Ninja)
    fi
    quietly cmake -S "$root" -B "$1" "${generator[@]}" "${@:2}"
}
