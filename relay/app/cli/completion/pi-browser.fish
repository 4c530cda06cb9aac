function __pi_browser_offers
    set -l partial (commandline -ct)
    set -l words (commandline -opc)
    set -e words[1]
    set -l offers (pi-browser __complete $words "$partial" 2>/dev/null)
    if set -q offers[1]
        printf '%s\n' $offers
    else
        __fish_complete_path "$partial"
    end
end
complete -c pi-browser -f -a '(__pi_browser_offers)'
