# shellcheck shell=sh
# For /etc/profile.d or a user's own profile, in sh, bash, ksh and zsh.
# Puts the commands of the cluster in PBS_CONF_FILE, which every job has, or else of the machine's cluster, on PATH.
if [ -r "${PBS_CONF_FILE:-/etc/pbs.conf}" ]; then
  partita_bin=$(eval "$(grep '^PBS_EXEC=' "${PBS_CONF_FILE:-/etc/pbs.conf}")" && printf %s "${PBS_EXEC:-/nonexistent}/bin")
  case :$PATH: in
    *:"$partita_bin":*) ;;
    *) [ ! -x "$partita_bin/partita" ] || export PATH="$partita_bin:$PATH" ;;
  esac
  unset partita_bin
fi
