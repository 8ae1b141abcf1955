# shellcheck shell=bash

_partita() {
  local command kind word
  command=$(_partita_command "$1" "${COMP_WORDS[1]}")
  ((COMP_CWORD > 1)) || command=${1##*/}
  COMPREPLY=()
  if [[ $2 != -* && $(_partita_kinds "$command" "$3") == *files* ]]; then
    compopt -o default
  fi
  # Not compgen -W, which would expand the brackets of an array's id.
  while IFS= read -r word; do
    [[ -z $word || $word != "$2"* ]] || COMPREPLY+=("$word")
  done < <(
    if [[ $2 == -* ]]; then
      _partita_options "$command" | cut -d: -f1
    else
      _partita_kinds "$command" "$3" | while IFS= read -r kind; do _partita_words "$kind"; done
    fi
  )
}

