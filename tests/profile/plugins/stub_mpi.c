// A serial MPI stub, like libmpiseq of MUMPS or the STUBS of LAMMPS.
int MPI_Init(int* argc, char*** argv) { return (argc != 0) != (argv != 0); }
int MPI_Barrier(int comm) { return comm; }
int MPI_Finalize(void) { return 0; }
