# The same build from a checkout, with pintick not installed: it adds one C++ file.
#   make -f from_source.mk

PINTICK = ../..
FC = mpif90
CXX = mpicxx
FFLAGS = -O2
CXXFLAGS = -O2

plane_wave: plane_wave.o pintick.o pintick_runtime.o
	$(FC) -fopenmp $^ -o $@ -lhwloc -lstdc++ -ldl

plane_wave.o: plane_wave.f90 pintick.o
	$(FC) $(FFLAGS) -fopenmp -c $<

pintick.o: $(PINTICK)/tools/fortran/pintick.f90
	$(FC) $(FFLAGS) -c $<

pintick_runtime.o: pintick_runtime.cpp
	$(CXX) $(CXXFLAGS) -fopenmp -I$(PINTICK)/include -c $<

clean:
	$(RM) plane_wave *.o *.mod

.PHONY: clean
