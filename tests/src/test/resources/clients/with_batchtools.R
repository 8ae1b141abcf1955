library(batchtools)

registry <- makeRegistry("registry", conf.file = NA)
registry$cluster.functions <- makeClusterFunctionsTORQUE("batchtools.tmpl", fs.latency = 1)
count <- function(part) {
  if (part == 3) Sys.sleep(600)
  is_prime <- function(n) n < 4 || all(n %% 2:sqrt(n) != 0)
  found <- sum(vapply(seq(2 + part, 99999, by = 3), is_prime, TRUE))
  list(found = found, mom = basename(dirname(dirname(dirname(Sys.getenv("PBS_NODEFILE"))))))
}
batchMap(count, part = 0:3)
for (job in 1:3) submitJobs(job, list(host = paste0("node", job)))
stopifnot(waitForJobs(1:3, sleep = 1))

# The last job is there to be found and killed.
submitJobs(4, list(host = "node1"))
stopifnot(findOnSystem()$job.id == 4, killJobs(4)$killed)

shares <- reduceResultsList(1:3)
cat(sum(sapply(shares, `[[`, "found")), "primes from", sapply(shares, `[[`, "mom"), fill = TRUE)
