# What partita.sh does, for csh and tcsh.
set partita_conf = /etc/pbs.conf
if ( $?PBS_CONF_FILE ) then
  set partita_conf = "$PBS_CONF_FILE"
endif
if ( -r "$partita_conf" ) then
  set partita_bin = "`sed -n s/^PBS_EXEC=//p < $partita_conf:q | xargs`/bin"
  if ( "$partita_bin" != /bin && -x "$partita_bin/partita" && ":${PATH}:" !~ *:"$partita_bin":* ) then
    setenv PATH "${partita_bin}:${PATH}"
  endif
endif
unset partita_conf partita_bin
