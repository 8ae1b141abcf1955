library(batchtools)

template <- "#!/bin/sh
#PBS -N <%= job.name %>
#PBS -o <%= log.file %>
#PBS -j oe
#PBS -t 1-<%= nrow(jobs) %>
Rscript -e 'batchtools::doJobCollection(\"<%= uri %>\")'
"
writeLines(template, "array.tmpl")
registry <- makeRegistry("registry", conf.file = NA)
registry$cluster.functions <- makeClusterFunctionsTORQUE("array.tmpl", fs.latency = 1)
run <- function(kind, task) {
  output <- system2(task, kind, stdout = TRUE)
  if (!is.null(attr(output, "status"))) quit(status = attr(output, "status"))
  output
}
batchMap(run, kind = c("succeed", "fail", "hang"), more.args = list(task = file.path(getwd(), "task.sh")))
submitJobs(data.frame(job.id = 1:3, chunk = 1), list(chunks.as.arrayjobs = TRUE))

stopifnot(waitForJobs(1, sleep = 1))
cat("succeeded:", loadResult(1), fill = TRUE)
while (!file.exists("hanging") || !2 %in% findExpired()$job.id) Sys.sleep(0.2)
cat("failed: True", fill = TRUE)
cat("cancelled:", if (identical(killJobs(3)$killed, TRUE)) "True", fill = TRUE)
