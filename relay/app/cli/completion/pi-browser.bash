_pi_browser() {
  local word words=()
  # bash makes --flag=value three words.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do [ "$word" = = ] || words+=("$word"); done
  [ "${COMP_WORDS[COMP_CWORD]}" != = ] || words+=("")
  COMPREPLY=($(pi-browser __complete "${words[@]}" 2>/dev/null))
}
complete -o default -F _pi_browser pi-browser
