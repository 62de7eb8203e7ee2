# shellcheck shell=bash
# A real kernel under QEMU, with two sockets and NUMA nodes of four cores, each with two hardware
# threads. CPUs 0 and 1 are one core. It sees /usr, the source and the build, and has no network.
#
#   in_guest KERNEL_OPTIONS SCRIPT ARGUMENT...    runs a test script there, and fails if it does
source "$PINTICK_SOURCE/tests/support/kernel.sh"

in_guest() {
  local modules=(virtio_ring virtio virtio_pci_legacy_dev virtio_pci_modern_dev virtio_pci netfs fscache
    9pnet 9pnet_virtio 9p)
  local folders=(/usr "$PINTICK_SOURCE" "$PINTICK_BUILD") shares=() i
  need qemu-system-x86_64 busybox cpio
  [[ $(uname -m) == x86_64 && -L /lib ]] || skip "needs programs built for x86-64, all under /usr"
  generic_kernel
  mkdir -p guest/{early,proc,sys,dev,etc,run,root,tmp,var/tmp}
  cp "$(command -v busybox)" guest/early/
  for i in "${modules[@]}"; do cp "$kernel_folder/$i.ko" guest/early/; done
  for i in bin sbin lib lib64; do ln -s "usr/$i" "guest/$i"; done
  for i in alternatives ld.so.cache openmpi; do [[ ! -e /etc/$i ]] || cp -a "/etc/$i" guest/etc/; done
  echo root:x:0:0::/root:/bin/bash >guest/etc/passwd
  echo root:x:0: >guest/etc/group
  printf '127.0.0.1 localhost\n10.79.0.1 guest\n' >guest/etc/hosts
  echo 'hosts: files' >guest/etc/nsswitch.conf
  {
    cat <<INIT
#!/early/busybox sh
/early/busybox mount -t proc proc /proc
mount -t sysfs sys /sys && mount -t devtmpfs dev /dev
mkdir /dev/shm && mount -t tmpfs shm /dev/shm && ln -s /proc/self/fd /dev/fd
for module in ${modules[*]}; do insmod /early/\$module.ko; done
mount -t tmpfs groups /sys/fs/cgroup
for group in cpu cpuset freezer memory devices; do
  mkdir /sys/fs/cgroup/\$group && mount -t cgroup -o \$group none /sys/fs/cgroup/\$group
done
hostname guest && ip link set lo up && ip address add 10.79.0.1/32 dev lo && chmod 755 / && chmod 1777 /tmp
INIT
    for i in "${!folders[@]}"; do
      shares+=(-virtfs "local,path=${folders[i]},mount_tag=share$i,security_model=none,readonly=on,multidevs=remap")
      printf 'mkdir -p %q && mount -t 9p -o trans=virtio,ro,cache=loose,msize=512000 share%d %q\n' \
        "${folders[i]}" "$i" "${folders[i]}"
    done
    # One real CPU emulates all sixteen, so nothing may spin.
    echo 'export PATH=/usr/bin:/usr/sbin HOME=/root OMP_WAIT_POLICY=passive OMPI_MCA_mpi_yield_when_idle=1'
    # The guest has no devices, and loading the plug-ins for them is slow under emulation.
    echo 'export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader HWLOC_PLUGINS_PATH=/none'
    for i in PINTICK PINTICK_SOURCE PINTICK_BUILD; do printf 'export %s=%q\n' "$i" "${!i}"; done
    echo "/usr/bin/bash$(printf ' %q' "${@:2}") && echo 'the guest has passed'"
    echo 'poweroff -f'
  } >guest/init
  chmod +x guest/init
  (cd guest && find . | cpio --quiet -o -H newc) >initramfs
  # With norandmaps, QEMU reuses the code that it translated for earlier processes.
  timeout 550 qemu-system-x86_64 -accel tcg,thread=single -cpu Nehalem -nic none -m 2048 \
    -smp 16,sockets=2,cores=4,threads=2 -nographic -no-reboot "${shares[@]}" \
    -object memory-backend-ram,id=m0,size=1G -numa node,cpus=0-7,memdev=m0 \
    -object memory-backend-ram,id=m1,size=1G -numa node,cpus=8-15,memdev=m1 \
    -kernel "$kernel_folder"/vmlinuz-* -initrd initramfs \
    -append "console=ttyS0 quiet panic=-1 mitigations=off transparent_hugepage=never numa_balancing=disable norandmaps $1" \
    </dev/null | tr -d '\r\033' | tee console
  grep -q 'the guest has passed$' console || fail "the script failed in the guest"
}
