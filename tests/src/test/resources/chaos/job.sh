#!/bin/sh
#PBS -S /bin/sh -o /dev/null -e /dev/null
# Each mark is one append to one file, so the file's order is that of the events.
mark() {
  echo "$1 ${PBS_JOBID%%.*} $$ $2" >>"$PBS_O_WORKDIR/marks"
}

occupy() {
  mark take "$(sed -n "$((PBS_NODENUM + 1))p" "$PBS_NODEFILE") $CPUS"
  [ "$LITTER" = false ] || setsid sleep 3600 >/dev/null 2>&1 &
  sleep "$LENGTH"
  mark give
}

if [ "${1:-}" = task ]; then
  occupy
  exit
fi

mark begin "$PBS_JOBNAME"
if [ "$NODES" -gt 1 ]; then
  pbsdsh -- /bin/sh "$PBS_O_WORKDIR/job.sh" task 2>>"$PBS_O_WORKDIR/tasks.log"
else
  occupy
fi
mark end "$STATUS"
exit "$STATUS"
