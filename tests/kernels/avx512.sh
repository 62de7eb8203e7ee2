#!/usr/bin/env bash
# avx512.sh CXX OBJECT ARCHIVE: QEMU cannot emulate AVX-512, so Bochs boots Linux with the test as init.
# shellcheck source=tests/support/common.sh
source "$PINTICK_SOURCE/tests/support/common.sh"
need bochs genisoimage cpio script
isolinux=(/usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32)
[[ -r ${isolinux[0]} ]] || skip "needs isolinux"
# shellcheck source=tests/support/kernel.sh
source "$PINTICK_SOURCE/tests/support/kernel.sh"
debian_kernel

mkdir -p root/dev disc
"$1" -static -s "$2" "$3" -Wl,--gc-sections -o root/init
(cd root && find . | cpio --quiet -o -H newc) >disc/initrd
cp "${isolinux[@]}" disc/
cp "$kernel" disc/linux
# Linux rejects the sizes that Bochs reports for the compacted XSAVE formats, so they are hidden.
cat >disc/isolinux.cfg <<END
DEFAULT linux initrd=initrd console=ttyS0,115200 quiet noxsaves clearcpuid=321,515 mitigations=off cryptomgr.notests SHAPES=100 ONLY_ISA=avx512
END
genisoimage -quiet -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table -o disc.iso disc
cat >bochsrc <<END
megs: 192
cpu: model=corei7_skylake_x, ips=200000000
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial
display_library: term
speaker: enabled=0
log: bochs.log
END
echo continue >commands
touch serial

# Bochs's display needs a terminal, and it never ends by itself.
TERM=vt100 script -qc "echo \$\$ >pid; exec bochs -q -f bochsrc -rc commands" /dev/null </dev/null >screen &
at_exit "kill -KILL \$(cat pid)"
while ((SECONDS < 240)) && kill -0 $! && ! grep -q 'chosen:\|Kernel panic' serial; do sleep 0.2; done
sleep 0.5
expect_text serial '^avx512: right'
expect_text serial '^chosen: avx512'
