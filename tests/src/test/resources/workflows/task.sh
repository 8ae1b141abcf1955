#!/bin/sh
# What every tool runs in its jobs.
case $1 in
  succeed) echo "ran as $PBS_ENVIRONMENT" ;;
  fail) exit 3 ;;
  hang) touch "${0%/*}/hanging" && exec sleep 600 ;;
esac
