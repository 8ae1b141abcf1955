// Brings a job's files to the node before it starts, and takes them away after its end. Staging.java writes the order.
#include "shepherd.h"

// What a step before the job has made is noted at once, for the next shepherd to remove if this one dies.
static const char *take_step(const Fields *order, Step step, Fields *found) {
    const char *problem = errand_run(order, step, found);
    if (step.before_job && !fields_save(found, STAGED_FILE)) {
        return format("cannot write to the node's spool: %s", strerror(errno));
    }
    return problem;
}

// Returns the first problem, or NULL. Stage-in stops at that, while stage-out saves what it can.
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
        const char *problem = take_step(order, step, found);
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
                              ? take_step(order, (Step){.work = copy_prepare, .before_job = true}, &staged)
                              : NULL;
    const char *unstaged =
        failure ? NULL : transfer(order, "stagein", (Step){.work = copy_in, .before_job = true}, &staged);
    if (exists(STOP_FILE) || exists(FORGET_FILE)) {
        fields_add(result, "end=stopped");
    } else if (errand_is_hurried()) {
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

// A run that is going to be repeated must not put half of its work in the place of the originals.
static bool is_last_run(const Fields *order, const Fields *result) {
    bool interrupted = ended_as(result, "interrupted") || ended_as(result, "rebooted") || ended_as(result, "lost");
    return field(result, "jobdir") && !exists(FORGET_FILE) && !(ended_as(result, "stopped") && exists(REQUEUE_FILE)) &&
           !(interrupted && field(order, "rerunnable"));
}

// Without a sandbox, they are wherever the items say.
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
        is_last_run(order, result) ? transfer(order, "stageout", (Step){.work = copy_out}, &found) : NULL;
    if (exists(FORGET_FILE)) {
        if (field(order, "stageout") && field(result, "jobdir")) { // It may be that no other run brings these results.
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
        if (field(&found, "input")) { // There may be very many, so they stay in their own file.
            fields_add(result, "remove_inputs=true");
        }
    }
}

// If this shepherd dies meanwhile, the next one finds in the status how the job ended, and what is left to do.
void staging_end(const Fields *order, Fields *result) {
    bool copies = field(order, "stageout") || field(result, "stdout_spool") || field(result, "stderr_spool");
    if (ended_as(result, "interrupted")) {
        errand_hurry();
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
