# Counts the primes below N with a tree of jobs, each of which splits its range or does the work.
# Usage: eval "$(partita env)"; PARTITA_TOKEN=$(partita token create) Rscript tree.R N
# It needs the packages curl and jsonlite.

stopifnot(nzchar(Sys.getenv("PARTITA_URL")))
small <- 10000
self <- normalizePath(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
digits <- function(number) format(number, scientific = FALSE)
result_file <- function(range, directory) file.path(directory, paste("primes", digits(range[1]), digits(range[2]), sep = "-"))

# Repeats the request while the server is away. The key makes that safe.
post <- function(route, body) {
  request <- curl::new_handle(copypostfields = jsonlite::toJSON(body, auto_unbox = TRUE))
  if (nzchar(Sys.getenv("PARTITA_CA"))) curl::handle_setopt(request, cainfo = Sys.getenv("PARTITA_CA"))
  curl::handle_setheaders(request,
    Authorization = paste("Bearer", Sys.getenv("PARTITA_TOKEN")),
    `Idempotency-Key` = readLines("/proc/sys/kernel/random/uuid"))
  repeat {
    answer <- tryCatch(curl::curl_fetch_memory(paste0(Sys.getenv("PARTITA_URL"), "/api/v1/", route), request),
      error = function(unreachable) list(status_code = 503))
    if (answer$status_code != 503) break
    Sys.sleep(1)
  }
  if (answer$status_code >= 400) stop(rawToChar(answer$content))
  jsonlite::fromJSON(rawToChar(answer$content))
}

count_in_jobs <- function(ranges, directory) {
  ids <- lapply(ranges, function(range) {
    post("jobs", list(
      command = c(file.path(R.home("bin"), "Rscript"), self, digits(range[1]), digits(range[2]), directory),
      attributes = list(Job_Name = "primes", adopt = "true", Output_Path = paste0(directory, "/"), Join_Path = "oe")))$id
  })
  while (!(result <- post("waits", list(ids = ids)))$done) next
  if (length(result$failed) > 0) stop("failed: ", toString(result$failed))
  sum(sapply(ranges, function(range) as.numeric(readLines(result_file(range, directory)))))
}

count <- function(range, directory) {
  if (diff(range) <= small) {
    return(sum(sapply(range[1]:(range[2] - 1), function(n) n > 1 && sum(n %% seq_len(floor(sqrt(n))) == 0) == 1)))
  }
  middle <- sum(range) %/% 2
  count_in_jobs(list(c(range[1], middle), c(middle, range[2])), directory)
}

arguments <- commandArgs(trailingOnly = TRUE)
if (length(arguments) == 1) {
  writeLines(digits(count_in_jobs(list(c(0, as.numeric(arguments))), getwd())))
} else {
  range <- as.numeric(arguments[1:2])
  writeLines(digits(count(range, arguments[3])), result_file(range, arguments[3]))
}
