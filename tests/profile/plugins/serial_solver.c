// Linked to the stub, whose communicators are integers.
int MPI_Init(int* argc, char*** argv);
int MPI_Barrier(int comm);

int start_solver(void) { return MPI_Init(0, 0); }
int run_solver(void) { return 7 + MPI_Barrier(0); }
