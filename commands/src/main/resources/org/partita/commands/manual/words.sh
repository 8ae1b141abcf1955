# shellcheck shell=sh

# usage: _partita_command PROGRAM FIRST_WORD
_partita_command() {
  if [ -n "$(_partita_options "${1##*/} $2")" ]; then echo "${1##*/} $2"; else echo "${1##*/}"; fi
}

# usage: _partita_words KIND
# Prints the words of one kind, a line each. The cluster is asked for the names of its objects.
_partita_words() {
  case $1 in
    word:*) echo "${1#word:}" ;;
    jobs) qselect -u "$(id -un)" ;;
    queues | nodes | scheds) qmgr -c "list ${1%s} @default comment" | awk '/^[A-Z]/ { print $2 }' ;;
    reservations) pbs_rstat -B | awk '{ print $NF }' ;;
    users) getent passwd | cut -d: -f1 ;;
  esac 2>/dev/null
}

