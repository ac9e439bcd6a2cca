#!/usr/bin/env bash
# Builds one image that stands in for both the Rust and the HAProxy base image, where no registry
# can be reached: Debian, the installed toolchain and vendored crates. Prints the image's name.
# Needs root and debootstrap.
set -euo pipefail
cd "$(dirname "$0")/.."
base=calltheme-debian:bookworm
image="calltheme-stand-in:$({ rustc --version; cat Cargo.lock; } | sha256sum | cut -c1-12)"
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT

if ! docker image inspect "$base" >/dev/null 2>&1; then
    debootstrap --variant=minbase --include=gcc,libc6-dev,haproxy bookworm "$work/debian" >"$work/log" ||
        { tail "$work/log" >&2; exit 1; }
    tar -C "$work/debian" --exclude=./var/cache/apt --exclude=./usr/share -c . | docker import - "$base" >&2
fi

if ! docker image inspect "$image" >/dev/null 2>&1; then
    mkdir -p "$work/image/rust/bin"
    sysroot=$(rustc --print sysroot)
    cp -a "$sysroot/lib" "$work/image/rust"
    cp -a "$sysroot"/bin/{cargo,rustc} "$work/image/rust/bin"
    cargo vendor --quiet --locked "$work/image/rust/vendor" >/dev/null
    cat >"$work/image/rust/config.toml" <<'CONFIG'
source.crates-io.replace-with = "vendored"
source.vendored.directory = "/opt/rust/vendor"
CONFIG
    cat >"$work/image/Dockerfile" <<DOCKERFILE
FROM $base
COPY rust /opt/rust
ENV CARGO_HOME=/opt/rust PATH=/opt/rust/bin:/usr/sbin:/usr/bin
DOCKERFILE
    docker build --quiet --tag "$image" "$work/image" >&2
fi
echo "$image"
