#!/usr/bin/env bash
# Shared by the scripts beside it: installing what is missing, and building. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(build-essential cmake pkg-config zlib1g-dev libhts-dev libjansson-dev libisal-dev)
test_packages=(check python3 python3-numpy python3-pytest python3-biopython python3-jsonschema
    bedtools tabix bcftools smalt-examples)

# install_packages PACKAGE...: installs those that are missing, through sudo unless we are root.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. The build needs: $*" >&2
        return
    fi
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_for_building() {
    install_packages "${build_packages[@]}"
}

install_for_testing() {
    install_packages "${build_packages[@]}" "${test_packages[@]}"
}

# build FOLDER TARGET [CMAKE OPTION...]
build() {
    local folder=$1 target=$2
    shift 2
    cmake -S "$root" -B "$folder" "$@" >&2
    cmake --build "$folder" --target "$target" --parallel "$(nproc)" >&2
}

# mention_gpu FOLDER: says how to add the GPU to a build that lacks it.
mention_gpu() {
    if "$1/motifscan" devices | grep -q 'no CUDA code'; then
        echo "Built for the CPU only. To add the GPU, install NVIDIA's CUDA Toolkit" \
            "(https://developer.nvidia.com/cuda-downloads) and run this again." >&2
    fi
}
