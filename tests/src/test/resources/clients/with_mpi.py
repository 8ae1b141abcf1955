from mpi4py import MPI

import primes

world = MPI.COMM_WORLD
shares = world.allgather(primes.count(world.rank, world.size))
if world.rank == world.size - 1:
    print(world.size, "ranks:", end=" ")
    primes.report(shares)
