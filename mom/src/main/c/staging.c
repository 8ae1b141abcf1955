// Stages a job's files in before it starts, and out after it ends. StagingSpec.java writes the fields of the order file
// that this reads.
#include "shepherd.h"

// What a step before the job has created is recorded at once, so that the next shepherd can remove it if this one dies.
static const char *run_and_record_step(const Fields *order, Step step, Fields *found) {
    const char *problem = step_run(order, step, found);
    if (step.before_job && !fields_save(found, STAGED_FILE)) {
        return format("cannot write to the node's spool: %s", strerror(errno));
    }
    return problem;
}

// Returns the first error, or NULL. Stage-in stops at the first error, while stage-out continues and saves what it can.
static const char *transfer(const Fields *order, const char *direction, Step step, Fields *found) {
    char **locals = field_list(order, direction);
    char **hosts = field_list(order, format("%s_host", direction));
    char **paths = field_list(order, format("%s_path", direction));
    const char *first = NULL;
    for (size_t i = 0; locals[i] && !(first && step.before_job); i++) {
        step.earlier = found;
        step.local = locals[i];
        step.host = hosts[i];
        step.path = paths[i];
        const char *problem = run_and_record_step(order, step, found);
        if (problem && !first) {
            first = format("%s of %s failed: %s", direction, locals[i], problem);
        }
    }
    return first;
}

// Returns whether the job may start. If not, the result says why.
bool staging_begin(const Fields *order, Fields *result) {
    Fields staged = {0};
    const char *failure = field(order, "sandbox") || field(order, "stagein")
                              ? run_and_record_step(order, (Step){.work = copy_prepare, .before_job = true}, &staged)
                              : NULL;
    const char *unstaged =
        failure ? NULL : transfer(order, "stagein", (Step){.work = copy_stage_in, .before_job = true}, &staged);
    if (exists(STOP_FILE) || exists(FORGET_FILE)) {
        fields_add(result, "end=stopped");
    } else if (step_is_shutting_down()) {
        fields_add(result, "failure=its node was shut down");
        fields_add(result, "blame=job");
    } else if (failure) {
        fields_add(result, "failure=%s", failure);
        fields_add(result, "blame=%s", field(&staged, "blame") ? field(&staged, "blame") : "unknown");
    } else if (unstaged) {
        fields_add(result, "unstaged=%s", unstaged);
    }
    return result->size == 0;
}

static bool ended_as(const Fields *result, const char *how) {
    return field(result, "end") && strcmp(field(result, "end"), how) == 0;
}

// A run that will be requeued must not stage out, or its partial results would replace the originals.
static bool is_last_run(const Fields *order, const Fields *result) {
    bool interrupted = ended_as(result, "interrupted") || ended_as(result, "rebooted") || ended_as(result, "lost");
    return field(result, "jobdir") && !exists(FORGET_FILE) && !(ended_as(result, "stopped") && exists(REQUEUE_FILE)) &&
           !(interrupted && field(order, "rerunnable"));
}

// Notes that the job's files were not removed. Without a sandbox, they are at the paths that the staging items name.
static void note_kept(const Fields *order, Fields *result, const char *why) {
    if (field(order, "sandbox")) {
        fields_add(result, "note=%s; the job's files stay where it left them, and its sandbox is kept in %s", why,
                   field(result, "jobdir"));
    } else {
        fields_add(result, "note=%s; the job's files stay where it left them", why);
    }
    fields_add(result, "undelivered=true");
}

// After a failure, everything stays where the job left it.
static void stage_out(const Fields *order, Fields *result) {
    Fields found = {0};
    fields_load(&found, STAGED_FILE);
    for (char **key = (char *[]){"stdout_file", "stdout_target", "stderr_file", "stderr_target", NULL}; *key; key++) {
        if (field(result, *key)) {
            fields_add(&found, "own_output=%s", field(result, *key));
        }
    }
    const char *problem =
        is_last_run(order, result) ? transfer(order, "stageout", (Step){.work = copy_stage_out}, &found) : NULL;
    if (exists(FORGET_FILE)) {
        if (field(order, "stageout") &&
            field(result, "jobdir")) { // No other run may ever produce these results, so they are kept.
            note_kept(order, result, "the run was given up");
        } else if (field(&found, "sandbox")) { // A later run may be using the other files.
            fields_add(result, "remove=%s", field(&found, "sandbox"));
        }
    } else if (problem) {
        note_kept(order, result, problem);
    } else {
        for (char **key = (char *[]){"remove", "keep", NULL}; *key; key++) {
            for (char **path = field_list(&found, *key); *path; path++) {
                fields_add(result, "%s=%s", *key, *path);
            }
        }
        if (field(&found, "input")) { // The list may be very long, so it stays in STAGED_FILE.
            fields_add(result, "remove_inputs=true");
        }
    }
}

// Delivers output, stages out and cleans up. Progress is saved in the status file, so that if this shepherd dies, the
// next knows how the job ended and what remains to be done.
void staging_end(const Fields *order, Fields *result) {
    bool copies = field(order, "stageout") || field(result, "stdout_spool") || field(result, "stderr_spool");
    if (ended_as(result, "interrupted")) {
        step_begin_shutdown();
    }
    if (!field(result, "copied")) {
        if (copies) {
            fields_save(result, STATUS_FILE);
        }
        output_deliver(order, result, ended_as(result, "exited") && field_number(result, "code", -1) == 0);
        stage_out(order, result);
        fields_add(result, "copied=true");
    }
    if (field(result, "remove") || field(result, "remove_output") || field(result, "remove_inputs")) {
        fields_save(result, STATUS_FILE);
        cleanup_files(order, result);
    }
}
