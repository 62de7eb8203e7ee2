# pintick in a Fortran Makefile. It must be installed: see docs/install.md.
#   make && OMP_NUM_THREADS=1 mpirun -n 2 ./plane_wave

FC = mpif90
FFLAGS = -O2 -fopenmp
PINTICK_LIBS := $(shell pkg-config --libs pintick-mpi pintick-hwloc pintick-omp)
PINTICK_MODULE := $(shell pkg-config --variable=fortran_source pintick-compiled)

plane_wave: plane_wave.o pintick.o
	$(FC) $(FFLAGS) $^ $(PINTICK_LIBS) -o $@

plane_wave.o: plane_wave.f90 pintick.o
	$(FC) $(FFLAGS) -c $<

pintick.o: $(PINTICK_MODULE)
	$(FC) $(FFLAGS) -c $< -o $@

clean:
	$(RM) plane_wave *.o *.mod

.PHONY: clean
