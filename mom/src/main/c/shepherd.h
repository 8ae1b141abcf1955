// partita-shepherd runs jobs for pbs_mom. The mom decides what is run, and says so in files in the run's directory.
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
#define STAGED_FILE "staged" // What stage-in has made, which only shepherds read.
#define RESULT_FILE "result"
#define TASKS_SOCKET "tasks.sock"
#define CONSOLE_SOCKET "console.sock"

// In a stream's directory, beside its ORDER_FILE.
#define KEEPER_SOCKET "keeper.sock"

// Tells a shepherd to look for STOP_FILE, FORGET_FILE and PAUSE_FILE.
#define WAKE_SIGNAL SIGUSR1

#define NEVER (INT64_MAX / 2)

// system.c
void *resize(void *memory, size_t size);
char *format(const char *form, ...) __attribute__((format(printf, 1, 2)));
bool exists(const char *path);
int64_t clock_millis(clockid_t clock);
int64_t now(void);
int64_t least(int64_t a, int64_t b);
int64_t most(int64_t a, int64_t b);
void reset_signals(void);
void block_shepherd_signals(void);
int await_signal(int signal, int64_t deadline);
int await_shepherd_signal(int64_t deadline);
void die_with(pid_t parent);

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

// tree.c
typedef struct {
    pid_t session;
    int64_t started_millis; // On CLOCK_BOOTTIME.
    int64_t cpu_millis, mem_bytes, vmem_bytes;
    int64_t mapped_bytes; // Resident pages of files, which mem_bytes leaves out. Of several processes, the most.
} Process;

typedef struct {
    pid_t pid;
    int64_t bytes;
} Largest;

bool process_read(pid_t pid, Process *process);
void tree_spare(pid_t pid);
bool tree_is_empty(void);
Process tree_total(void);
int64_t tree_own_bytes(Largest *largest);
void tree_stop(void);
void tree_continue(void);
void tree_terminate(void);
void tree_signal(int signal, pid_t spared);
void tree_kill(pid_t root);
void tree_kill_listed(const char *path);

// cgroup.c
char *cgroup_make(void);
bool cgroup_join(void);
bool cgroup_freeze(void);
bool cgroup_thaw(void);
int64_t read_counter(const char *entry);
int64_t cgroup_count(const char *name);
int64_t cgroup_overruns(void);
void cgroup_remove(Fields *result);

// fence.c
bool fence_devices(const char *cgroup, char **devices);

// limits.c
bool limits_apply(const Fields *order);
bool limits_set(const Fields *fields);
bool limits_drop_oom_protection(void);

// memory.c
bool memory_sample_cgroup(void);
int64_t memory_measure(Process live);
bool memory_enforce(int64_t limit, Process live);
const char *memory_host_kill(bool ended_by_sigkill);

// usage.c
typedef struct {
    const char *resource; // NULL if the job is within its limits.
    int64_t used, limit;
    const char *unit;
} Excess;

double usage_factor(const Fields *order, const char *name);
void usage_measure(Process *peak, Process live);
Excess usage_excess(const Fields *order, Process *peak, Process live);
char *usage_notice(Excess excess);
void usage_announce(const Fields *order, const Fields *status, const char *notice);

// owner.c
typedef void Errand(const Fields *order, const Fields *report);

const struct passwd *owner_find(const Fields *order, char **failure);
bool owner_group(const Fields *order, const struct passwd *owner, gid_t *group, char **failure);
bool owner_become(const struct passwd *owner, gid_t group);
bool owner_run(Errand *errand, const Fields *order, const Fields *report, int64_t patience_millis);

// errand.c
typedef struct Step {
    void (*work)(const Fields *order, const struct Step *step, const char *home);
    bool before_job;
    bool is_output;        // It goes on even when the server has given the run up.
    bool has_wildcards;    // Its path on another host is a pattern.
    const char *local;     // From the job's directory.
    const char *host;      // Empty if this node can reach the path.
    const char *path;      // From the owner's home.
    const Fields *earlier; // What the steps before it have reported.
} Step;

const char *errand_run(const Fields *order, Step step, Fields *found);
const char *errand_await(const Fields *order, pid_t child, const Step *step);
void errand_hurry(void);
bool errand_is_hurried(void);
void errand_report(const char *key, const char *value);
_Noreturn void errand_fail(const char *what);
const char *errand_complaint(int fd);
bool errand_execute(const char *program, char **arguments);

// copy.c
char *path_from(const char *directory, const char *path);
char *path_canonical(const char *path);
bool holds(const char *directory, const char *path);
bool is_same_file(const char *one, const char *other);
bool is_directory(const char *path);
char *last_name(const char *path);
bool copy_files(const Fields *order, const Step *step, char **from, const char *to);
void copy_prepare(const Fields *order, const Step *step, const char *home);
void copy_in(const Fields *order, const Step *step, const char *home);
void copy_out(const Fields *order, const Step *step, const char *home);

// scp.c
const char *scp_source(const Fields *order, const Step *step, const char *word);
const char *scp_target(const Fields *order, const Step *step, const char *word);

// locks.c
void locks_open(const Fields *order);
int locks_open_anew(const Fields *order);
int locks_file(void);
off_t locks_byte(const char *name);

// marks.c
#define MARK_SCRIPT                                                                                                    \
    "grep -qs \"OFDLCK.* $(($(stat -Lc '(%d %% 32749 << 47) + %i %% (1 << 46) * 2' \"$f\"))) \" /proc/locks"
void marks_open(const Fields *order);
void marks_close(void);
void marks_add(int fd);
int marks_in_home(void);
bool marks_has(int fd);
bool marks_has_path(const char *path);

// overwrite.c
bool overwrite_is_possible(const char *place);
void overwrite_check(const Step *step, const char *source, const char *place);
void overwrite_check_remote(const Fields *order, const Step *step, char **from);

// inputs.c
void inputs_claim(const Fields *order, const char *path);
void inputs_report(const Fields *order, const char *claimed, const char *made);
void inputs_remove(const Fields *order, const Fields *files);

// results.c
bool results_prepare(const Fields *order, const char *sandbox, const char *source);
void results_check(const Fields *earlier, const char *source, const char *place);

// staging.c
bool staging_begin(const Fields *order, Fields *result);
void staging_end(const Fields *order, Fields *result);

// output.c
bool is_regular(int fd);
bool is_same_open_file(int one, int other);
void output_redirect(const Fields *order, const char *home, int report);
void output_deliver(const Fields *order, Fields *result, bool succeeded);

// appender.c
bool appender_start(const Fields *order, int report);
bool appender_connect(int kept_open);
void appender_reaped(pid_t pid, int status, Fields *report);
void appender_finish(const Fields *order, Fields *result);

// sharing.c
typedef enum { ALONE, AFTER_OTHERS, BESIDE_OTHERS } Company;

bool sharing_is_expected(const Fields *order);
int64_t sharing_old_before(const Fields *order);
Company sharing_join(const Fields *order, int fd);
bool sharing_remove(const Fields *order, const char *path);
bool sharing_lock(int fd, off_t byte, short type, int64_t patience_millis);

// delivery.c
void remote_command(Fields *command, const Fields *order, const char *host, const char *script, const char **arguments);
const char *delivery_run(const Fields *order, const char *file, const char *host, const char *path);

// handover.c
typedef struct {
    int in, out, err;
    int order;  // The stream's.
    int report; // Takes fields, and is closed when the source has exited.
} Ends;

#define MAX_PASSED_FDS ((int)(sizeof(Ends) / sizeof(int)))

int socket_bound(const char *name, int type);
bool handover_send_fds(int socket, const int *fds, int count);
int handover_receive_fds(int socket, int fds[MAX_PASSED_FDS]);
bool handover_send(const char *name, Ends ends);
bool handover_receive(int socket, Ends *ends);
void handover_adopt(Ends ends);
void handover_release(Ends ends);

// tasks.c
void tasks_listen(void);
void tasks_admit(const Fields *order);
void tasks_reaped(pid_t pid, int status);

// source.c
bool run_is_live(void);
_Noreturn void source_run(const Fields *stream, const Fields *order, Ends ends, pid_t keeper);

// keeper.c
int keeper_run(const char *directory);

// leader.c
const char *blame_for_home(int error);
_Noreturn void leader_start(const Fields *order, pid_t shepherd, int report);
_Noreturn void leader_start_task(const Fields *order, pid_t shepherd, Ends ends, int64_t number);

// entry.c
#define ENTRY_LINE "exec \"$PARTITA_SHEPHERD\" enter"
void entry_set_bash_env(const char *file);
void entry_complain(const char *program);
_Noreturn void entry_fail(const char *program);
_Noreturn void entry_run(void);

// notices.c
void notices_follow(Fields *order, const Fields *setup, pid_t leader);

// orphan.c
bool orphan_must_pause(const Fields *order);

// watch.c
void watch_job(const Fields *order, Fields *result);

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
