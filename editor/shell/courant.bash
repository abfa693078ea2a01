# Completion of the `courant` command, for Bash.
# shellcheck shell=bash

_courant_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$word")
}

_courant_params() {
    local each
    for each in "${COMP_WORDS[@]}"; do
        [[ $each == *.pde && -f $each ]] && sed -nE 's/^param +([[:alnum:]_]+) *=.*/\1=/p' -- "$each"
    done
}

_courant_options() {
    local changes='--set --to --step --method'
    case ${COMP_WORDS[1]} in
    check) echo "$changes --dump --object --time" ;;
    build) echo "$changes -o --lib --cpu" ;;
    explain) echo "$changes --at --emit --threads --backend" ;;
    verify) echo "$changes --refine --only --threads --backend --device --quiet" ;;
    fmt) echo '--check' ;;
    devices | lsp) ;;
    test) echo '--golden --timeout --update --backend --device' ;;
    *) echo "$changes --sweep --out --threads --backend --device --checkpoint --checkpoint-every" \
        "--resume --stats --quiet --view --port" ;;
    esac
}

_courant() {
    local word=${COMP_WORDS[COMP_CWORD]}
    COMPREPLY=()
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --set | --sweep)
        compopt -o nospace 2>/dev/null
        _courant_offer -W "$(_courant_params)"
        ;;
    --cpu) _courant_offer -W 'x86-64 x86-64-v2 x86-64-v3 x86-64-v4 native' ;;
    --dump) _courant_offer -W 'lower fuse halos buffers footprints llvm asm opencl' ;;
    --emit) _courant_offer -W 'ir llvm asm opencl' ;;
    --backend) _courant_offer -W 'cpu opencl' ;;
    --out | --golden) _courant_offer -d ;;
    --checkpoint | --resume | --object | -o) _courant_offer -f ;;
    --to | --step | --method | --threads | --device | --timeout | --checkpoint-every | --at | --refine | --only | --port | =) ;;
    *)
        if [[ $word == -* ]]; then
            _courant_offer -W "$(_courant_options) --help --version"
        else
            ((COMP_CWORD > 1)) || _courant_offer -W 'run check build test explain verify fmt lsp devices'
            _courant_offer -f -X '!*.pde'
            _courant_offer -d
        fi
        ;;
    esac
}

complete -o filenames -F _courant courant
