"""pool.py START_METHOD: two workers of a process pool use 0.3 s of CPU time each."""

import multiprocessing
import sys
import time


def use_cpu(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(range(20000))


if __name__ == "__main__":
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        pool.map(use_cpu, [0.3, 0.3])
