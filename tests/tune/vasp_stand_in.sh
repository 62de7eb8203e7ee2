#!/usr/bin/env bash
# Not VASP: it reads INCAR, writes OUTCAR and obeys STOPCAR as VASP's manual says. Its early steps
# favour the layout whose later ones are slowest.
((${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-0}} == 0)) || exit 0
ncore=$(sed -n 's/^NCORE = //p' INCAR)
kpar=$(sed -n 's/^KPAR = //p' INCAR)
case $ncore,$kpar in
  1,1) early=1 late=30 ;;
  2,1) early=50 late=10 ;;
  *) early=5 late=20 ;;
esac
echo '   k-points           NKPTS =      2   k-points in BZ     NKDIM =      2' >OUTCAR
for ((step = 1; step <= 2000; ++step)); do
  {
    echo "      LOOP:  cpu time    999.0000: real time     $((step < 6 ? early : late)).0000"
    echo ' total energy-change (2. order) :-0.1000000E-03  (-0.1E-03)'
    echo "  free energy    TOTEN  =       -10.0000${ncore}000 eV"
  } >>OUTCAR
  if grep -qs 'LABORT = .TRUE.' STOPCAR; then exec echo 'hard stop encountered!  aborting job'; fi
  sleep 0.01
done
