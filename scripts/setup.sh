# shellcheck shell=bash
# Sourced by scripts/run and scripts/test: installs what a bare Debian or Ubuntu lacks.

# The libraries that Undine loads as it runs.
LOADED_PACKAGES=(
    ocl-icd-libopencl1 libgl1 libegl1 libegl-mesa0 libglx-mesa0 libgl1-mesa-dri libvulkan1
    libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libwayland-client0 libwayland-egl1
)

# Only x86-64 links without OpenCL's library.
[ "$(uname -m)" = x86_64 ] || LINKED_PACKAGES=(ocl-icd-opencl-dev)

# With the C linker, a lister of OpenCL devices, and the encoder of videos.
# shellcheck disable=SC2034
RUN_PACKAGES=(gcc libc6-dev ca-certificates curl clinfo ffmpeg "${LINKED_PACKAGES[@]}" "${LOADED_PACKAGES[@]}")

say() { echo "undine: $*" >&2; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

install_packages() {
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] && return
    say "installing with apt-get: ${missing[*]}"
    as_root apt-get update -qq >&2 &&
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Prints the PCI vendor of each display controller.
gpu_vendors() {
    local card
    for card in /sys/bus/pci/devices/*; do
        if grep -qs '^0x03' "$card/class"; then cat "$card/vendor"; fi
    done
}

# Succeeds if OpenCL offers a GPU of the vendor $1 that can build the kernels. Mesa's old Clover cannot.
offers_gpu_of() {
    RUSTICL_ENABLE=${RUSTICL_ENABLE:-radeonsi} clinfo --raw 2>/dev/null | awk -v vendor="$1" '
        $2 == "CL_DEVICE_VENDOR_ID" && $3 == vendor { is_vendors[$1] = 1 }
        $2 == "CL_DEVICE_TYPE" && /GPU/ { is_gpu[$1] = 1 }
        $2 == "CL_DEVICE_OPENCL_C_VERSION" && $5 >= 1.2 { is_recent[$1] = 1 }
        END { for (device in is_vendors) if (is_gpu[device] && is_recent[device]) exit 0; exit 1 }'
}

# For every card, since the first of a laptop's two is the slow one.
install_opencl_drivers() {
    local vendor
    for vendor in $(gpu_vendors); do
        offers_gpu_of "$vendor" && continue
        case $vendor in
            0x8086) install_packages intel-opencl-icd ;;
            0x1002) install_packages mesa-opencl-icd ;;
            0x10de) install_nvidia_opencl ;;
        esac || say "could not install the OpenCL driver for a GPU; see docs/drivers.md"
    done
    # The CPU is what Undine turns to if a GPU's driver fails.
    install_packages pocl-opencl-icd
}

# The OpenCL part must match the kernel driver, which is not ours to replace.
install_nvidia_opencl() {
    local version
    version=$(cut -d. -f1 /sys/module/nvidia/version 2>/dev/null) || return
    if grep -qx 'ID=debian' /etc/os-release; then
        install_packages nvidia-opencl-icd
    else
        install_packages "libnvidia-compute-$version"
    fi
}

has_recent_rust() {
    local have
    have=$(cargo --version 2>/dev/null | cut -d' ' -f2) &&
        printf '%s\n' "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)" "$have" | sort -C -V
}

install_rust() {
    has_recent_rust && return
    PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    has_recent_rust && return
    if command -v rustup >/dev/null; then
        say "installing the stable Rust toolchain with rustup"
        rustup toolchain install stable >&2
        export RUSTUP_TOOLCHAIN=stable
    else
        say "installing Rust for this user with rustup, from https://rustup.rs"
        curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2
    fi
}

# Takes the packages to install. Call it in the checkout's top folder.
set_up() {
    if command -v apt-get >/dev/null; then
        install_packages "$@"
        install_opencl_drivers
    else
        say "this is not Debian or Ubuntu: OpenCL and OpenGL must already be installed"
    fi
    install_rust
}
