local command=${words[1]:t} kind
local -a described
((CURRENT <= 2)) || command=$(_partita_command $words[1] $words[2])
if [[ $PREFIX == -* ]]; then
  described=(${(f)"$(_partita_options $command)"})
  _describe -o option described
  return
fi
for kind in ${(f)"$(_partita_kinds $command $words[CURRENT-1])"}; do
  if [[ $kind == files ]]; then _files; else compadd -- ${(f)"$(_partita_words $kind)"}; fi
done
((compstate[nmatches]))
