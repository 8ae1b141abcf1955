# shellcheck shell=sh
# What the rows of the tables beside this file call. Each function leaves no job or reservation behind.

# Waits until a job shows a pattern.
await() {
    until qstat -xfw "$1" 2>/dev/null | grep -q "$2"; do sleep 0.05; done
}

# Shows a job and removes it.
shown() {
    qstat -xfw "$1" && qdel -x "$1"
}

# Submits a held job with these options, and shows it.
held() {
    id=$(qsub -h "$@" job.sh) && shown "$id"
}

# The same for a script with a directive.
directed() {
    printf '#PBS %s\ntrue\n' "$1" >directed.sh
    shift
    id=$(qsub -h "$@" directed.sh) && shown "$id"
}

# Runs a command with a new held job as its last operand, and shows the job.
on_held() {
    id=$(qsub -h job.sh)
    "$@" "$id"
    status=$?
    shown "$id"
    return "$status"
}

altered() {
    on_held qalter "$@"
}

# Runs a script with these options, and prints its output.
ran() {
    printf '%s\n' "$1" >ran.sh
    shift
    qsub -z -S /bin/sh -W block=true -j oe -o "$PWD/ran.out" "$@" ran.sh
    status=$?
    cat ran.out && rm ran.out
    return "$status"
}

# The same on both nodes.
ran_on_two() {
    ran "$1" -l select=host=node1+host=node2
}

# Sets $id to a job that has begun to run, and that writes the signals that it gets to running.out.
start() {
    rm -f running.out running.err
    cat >running.sh <<'SCRIPT'
trap 'echo USR1' USR1
trap 'echo TERM; exit' TERM
echo ready
while :; do sleep 1 & wait; done
SCRIPT
    id=$(qsub -S /bin/sh -o running.out -e running.err running.sh)
    written running.out ready >/dev/null
}

# Waits until a file has a pattern, and prints the file.
written() {
    until grep -qs "$2" "$1"; do sleep 0.05; done
    cat "$1"
}

# Sets $id to a confirmed reservation of an hour with these options.
reserve() {
    answer=$(pbs_rsub -I 60 -l select=2:ncpus=1 "$@") && id=${answer%% *}
}

# Shows the reservation $id and deletes it.
reservation() {
    pbs_rstat -f "$id" && pbs_rdel "$id"
}

reserved() {
    reserve -R "${DAY}1200" -D 3600 "$@" && reservation
}

raltered() {
    reserve -R "${DAY}1200" -D 3600
    pbs_ralter "$@" "$id"
    status=$?
    reservation
    return "$status"
}

# Says whether qselect with these options finds a job of this name.
selects() {
    name=$1
    shift
    found=$(qselect -N "$name" "$@") || return
    if [ -n "$found" ]; then echo yes; else echo no; fi
}
