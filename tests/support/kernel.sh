# shellcheck shell=bash
# debian_kernel: sets `kernel` to Debian's cloud kernel, for emulators, and prints it. The package
# is only downloaded and unpacked, so no boot loader is installed. PINTICK_KERNEL names another.
debian_kernel() {
  kernel=${PINTICK_KERNEL:-$PINTICK_BUILD/kernel/vmlinuz}
  if [[ ! -f $kernel ]]; then
    local package
    download_kernel linux-image-cloud-amd64
    mkdir -p "$(dirname "$kernel")"
    dpkg-deb --fsys-tarfile "$package"_*.deb | tar -xO --wildcards './boot/vmlinuz-*' >"$kernel.part$$"
    mv "$kernel.part$$" "$kernel"
  fi
  echo "$kernel"
}

# generic_kernel: sets `kernel_folder` to one with Debian's generic kernel, which can share folders
# with its host, and the modules for that.
generic_kernel() {
  kernel_folder=$PINTICK_BUILD/kernel/generic
  [[ ! -d $kernel_folder ]] || return 0
  local package
  download_kernel linux-image-amd64
  mkdir -p "$kernel_folder.part$$"
  dpkg-deb --fsys-tarfile "$package"_*.deb | tar -x -C "$kernel_folder.part$$" --transform 's|.*/||' \
    --wildcards './boot/vmlinuz-*' '*/9p*.ko' '*/virtio*.ko' '*/netfs.ko' '*/fscache.ko'
  mv -T "$kernel_folder.part$$" "$kernel_folder" 2>/dev/null || rm -r "$kernel_folder.part$$"
}

# download_kernel METAPACKAGE: into the working folder. Sets `package`.
download_kernel() {
  need apt-get apt-cache dpkg-deb
  package=$(apt-cache depends "$1" 2>/dev/null | awk '$1 == "Depends:" { print $2 }') || true
  [[ -n $package ]] || skip "apt does not know $1"
  apt-get download -qq "$package" >/dev/null 2>&1 || skip "apt cannot download $package"
}
