// partita-shepherd runs jobs for pbs_mom. The mom decides what to run, and passes that on through files in the run's
// directory.
#ifndef PARTITA_SHEPHERD_H
#define PARTITA_SHEPHERD_H

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// The files in a run's directory. RunDirectory.java describes them.
#define ORDER_FILE "order"
#define TAKEN_FILE "taken"
#define BOUNDS_FILE "bounds"
#define LOCK_FILE "shepherd.lock"
#define STOP_FILE "stop"
#define REQUEUE_FILE "requeue"
#define FORGET_FILE "forget"
#define PAUSE_FILE "pause"
#define REST_FILE "rest"
#define NOTICE_FILES "notice.*"
#define STATUS_FILE "status"
#define STAGED_FILE "staged" // What stage-in created. Only shepherds read it.
#define RESULT_FILE "result"
#define TASKS_SOCKET "tasks.sock"
#define CONSOLE_SOCKET "console.sock"

// In a stream's directory, beside its ORDER_FILE.
#define STREAM_HOLDER_SOCKET "keeper.sock"

// Tells a shepherd to check for STOP_FILE, FORGET_FILE and PAUSE_FILE.
#define WAKE_SIGNAL SIGUSR1

#define NEVER (INT64_MAX / 2)

// system.c
void *resize(void *memory, size_t size);
char *format(const char *form, ...) __attribute__((format(printf, 1, 2)));
bool exists(const char *path);
int64_t clock_millis(clockid_t clock);
int64_t now(void);
int64_t min64(int64_t a, int64_t b);
int64_t max64(int64_t a, int64_t b);
void reset_signals(void);
void block_shepherd_signals(void);
int await_signal(int signal, int64_t deadline);
int await_shepherd_signal(int64_t deadline);
void die_with_parent(pid_t parent);

// fields.c: a list of key=value strings, each ended by NUL. Keys may repeat.
typedef struct {
    char *bytes;
    size_t size;
} Fields;

bool fields_read(Fields *fields, int fd);
bool fields_load(Fields *fields, const char *path);
bool fields_save(const Fields *fields, const char *path);
void fields_add(Fields *fields, const char *form, ...) __attribute__((format(printf, 2, 3)));
void fields_add_all(Fields *fields, const Fields *others);
char *field_after(const Fields *fields, const char *key, const char *previous);
char *field(const Fields *fields, const char *key);
int64_t field_number(const Fields *fields, const char *key, int64_t absent);
char **field_list(const Fields *fields, const char *key);

// process_tree.c
typedef struct {
    pid_t session;
    int64_t started_millis; // On CLOCK_BOOTTIME.
    int64_t cpu_millis, mem_bytes, vmem_bytes;
    int64_t mapped_bytes; // Resident file pages, not in mem_bytes. In a total, the maximum.
} Process;

typedef struct {
    pid_t pid;
    int64_t bytes;
} LargestProcess;

bool process_read(pid_t pid, Process *process);
void tree_exclude(pid_t pid);
bool tree_is_empty(void);
Process tree_total(void);
int64_t tree_pss_bytes(LargestProcess *largest);
void tree_stop(void);
void tree_continue(void);
void tree_terminate(void);
void tree_signal(int signal, pid_t spared);
void tree_kill(pid_t root);
void tree_kill_listed(const char *path);

// cgroup.c
char *cgroup_create(void);
bool cgroup_join(void);
bool cgroup_freeze(void);
bool cgroup_thaw(void);
int64_t read_counter(const char *entry);
int64_t cgroup_read_counter(const char *name);
int64_t cgroup_oom_count(void);
void cgroup_remove(Fields *result);

// device_filter.c
bool device_filter_attach(const char *cgroup, char **devices);

// process_limits.c
bool limits_apply(const Fields *order);
bool limits_set(const Fields *fields);
bool limits_drop_oom_protection(void);

// memory_usage.c
bool memory_sample_cgroup(void);
int64_t memory_measure(Process live);
bool memory_enforce(int64_t limit, Process live);
const char *memory_host_oom_note(bool ended_by_sigkill);

// resource_usage.c
typedef struct {
    const char *resource; // NULL if the job is within its limits.
    int64_t used, limit;
    const char *unit;
} LimitViolation;

double usage_factor(const Fields *order, const char *name);
void usage_measure(Process *peak, Process live);
LimitViolation usage_check_limits(const Fields *order, Process *peak, Process live);
char *usage_violation_text(LimitViolation violation);
void usage_write_notice(const Fields *order, const Fields *status, const char *notice);

// job_owner.c
typedef void OwnerAction(const Fields *order, const Fields *report);

const struct passwd *owner_find(const Fields *order, char **failure);
bool owner_group(const Fields *order, const struct passwd *owner, gid_t *group, char **failure);
bool owner_become(const struct passwd *owner, gid_t group);
bool owner_run(OwnerAction *action, const Fields *order, const Fields *report, int64_t timeout_millis);

// staging_step.c
typedef struct Step {
    void (*work)(const Fields *order, const struct Step *step, const char *home);
    bool before_job;
    bool is_output;        // The step continues even if the server has abandoned the run.
    bool has_wildcards;    // The remote path is a pattern.
    const char *local;     // Relative to the job's directory.
    const char *host;      // Empty if this node can reach the path.
    const char *path;      // Relative to the owner's home.
    const Fields *earlier; // The fields that earlier steps reported.
} Step;

const char *step_run(const Fields *order, Step step, Fields *found);
const char *step_await(const Fields *order, pid_t child, const Step *step);
void step_begin_shutdown(void);
bool step_is_shutting_down(void);
void step_report(const char *key, const char *value);
_Noreturn void step_fail(const char *what);
const char *step_error_text(int fd);
bool step_execute(const char *program, char **arguments);

// staging_copy.c
char *path_from(const char *directory, const char *path);
char *path_canonical(const char *path);
bool path_contains(const char *directory, const char *path);
bool is_same_file(const char *one, const char *other);
bool is_directory(const char *path);
char *path_basename(const char *path);
bool copy_files(const Fields *order, const Step *step, char **from, const char *to);
void copy_prepare(const Fields *order, const Step *step, const char *home);
void copy_stage_in(const Fields *order, const Step *step, const char *home);
void copy_stage_out(const Fields *order, const Step *step, const char *home);

// scp_quoting.c
const char *scp_source(const Fields *order, const Step *step, const char *word);
const char *scp_target(const Fields *order, const Step *step, const char *word);

// path_locks.c
void locks_open(const Fields *order);
int locks_open_new_fd(const Fields *order);
int locks_fd(void);
off_t locks_offset_for(const char *name);

// output_marks.c
#define MARK_SCRIPT                                                                                                    \
    "grep -qs \"OFDLCK.* $(($(stat -Lc '(%d %% 32749 << 47) + %i %% (1 << 46) * 2' \"$f\"))) \" /proc/locks"
void marks_open(const Fields *order);
void marks_close(void);
void marks_add(int fd);
int marks_home_fd(void);
bool marks_is_in_use(int fd);
bool marks_is_path_in_use(const char *path);

// overwrite_check.c
bool overwrite_is_possible(const char *place);
void overwrite_check(const Step *step, const char *source, const char *place);
void overwrite_check_remote(const Fields *order, const Step *step, char **from);

// staged_inputs.c
void inputs_claim(const Fields *order, const char *path);
void inputs_report(const Fields *order, const char *claimed, const char *made);
void inputs_remove(const Fields *order, const Fields *files);

// stageout_check.c
bool stageout_prepare_source(const Fields *order, const char *sandbox, const char *source);
void stageout_check_collision(const Fields *earlier, const char *source, const char *place);

// staging.c
bool staging_begin(const Fields *order, Fields *result);
void staging_end(const Fields *order, Fields *result);

// output_files.c
bool is_regular(int fd);
bool is_same_open_file(int one, int other);
void output_redirect(const Fields *order, const char *home, int report);
void output_deliver(const Fields *order, Fields *result, bool succeeded);

// output_appender.c
bool appender_start(const Fields *order, int report);
bool appender_connect(int extra_fd);
void appender_reaped(pid_t pid, int status, Fields *report);
void appender_finish(const Fields *order, Fields *result);

// output_sharing.c
typedef enum { NOT_SHARED, SHARED_WITH_EARLIER_JOB, SHARED_WITH_RUNNING_JOB } SharingState;

bool sharing_is_expected(const Fields *order);
int64_t sharing_stale_before(const Fields *order);
SharingState sharing_join(const Fields *order, int fd);
bool sharing_remove(const Fields *order, const char *path);
bool sharing_lock(int fd, off_t byte, short type, int64_t timeout_millis);

// output_delivery.c
void remote_command(Fields *command, const Fields *order, const char *host, const char *script, const char **arguments);
const char *delivery_run(const Fields *order, const char *file, const char *host, const char *path);

// fd_passing.c
typedef struct {
    int in, out, err;
    int order;  // The stream's order file.
    int report; // Receives fields, and is closed when the source has exited.
} StreamFds;

#define MAX_PASSED_FDS ((int)(sizeof(StreamFds) / sizeof(int)))

int socket_bind_unix(const char *name, int type);
bool socket_send_fds(int socket, const int *fds, int count);
int socket_receive_fds(int socket, int fds[MAX_PASSED_FDS]);
bool stream_fds_send(const char *name, StreamFds ends);
bool stream_fds_receive(int socket, StreamFds *ends);
void stream_fds_use_as_stdio(StreamFds ends);
void stream_fds_close(StreamFds ends);

// tasks.c
void tasks_listen(void);
void tasks_start_pending(const Fields *order);
void tasks_reaped(pid_t pid, int status);

// stream_source.c
bool run_is_live(void);
_Noreturn void source_run(const Fields *stream, const Fields *order, StreamFds ends, pid_t stream_holder);

// stream_holder.c
int stream_holder_run(const char *directory);

// session_leader.c
const char *blame_for_home_error(int error);
_Noreturn void leader_start(const Fields *order, pid_t shepherd, int report);
_Noreturn void leader_start_task(const Fields *order, pid_t shepherd, StreamFds ends, int64_t number);

// job_entry.c
#define ENTRY_LINE "exec \"$PARTITA_SHEPHERD\" enter"
void entry_set_bash_env(const char *file);
void entry_print_exec_error(const char *program);
_Noreturn void entry_fail(const char *program);
_Noreturn void entry_run(void);

// notices.c
void notices_apply(Fields *order, const Fields *setup, pid_t leader);

// requeue_deadline.c
bool requeue_deadline_must_pause(const Fields *order);

// job_monitor.c
void monitor_job(const Fields *order, Fields *result);

// cleanup.c
void cleanup_strays(const Fields *order, const Fields *status);
void cleanup_files(const Fields *order, Fields *result);
void cleanup_tmpdir(const Fields *order, Fields *result);

// shepherd.c
bool shepherd_detach(const char *directory);
int shepherd_run(const char *directory, pid_t launcher);

// launcher.c
int launcher_serve(void);

#endif
