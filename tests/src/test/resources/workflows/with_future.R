library(future.batchtools)

plan(batchtools_torque, resources = list(nodes = "1:ppn=2", walltime = "00:10:00"))
task <- file.path(getwd(), "task.sh")

cat("succeeded:", value(future(system2(task, "succeed", stdout = TRUE))), fill = TRUE)

# An error in R would come back as a result. A session that dies is noticed only by its job's absence.
failure <- tryCatch(value(future(quit(status = system2(task, "fail")))), FutureError = identity)
cat("failed:", if (grepl("BatchtoolsExpiration", conditionMessage(failure))) "True", fill = TRUE)

hanging <- future(system2(task, "hang"))
while (!file.exists("hanging")) Sys.sleep(0.2)
cat("cancelled:", if (batchtools::killJobs(reg = hanging$config$reg)$killed) "True", fill = TRUE)
