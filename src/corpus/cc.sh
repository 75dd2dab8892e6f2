# The `$CC` of a project: gives each source to the subject or to the reference.
# shellcheck shell=sh disable=SC2154
# What comes before this text sets root, log and chosen, and defines subject, reference and link.

# Sets name to a source's path from the root of the project.
locate() {
    name=$(CDPATH='' cd -- "$(dirname -- "$1")" && pwd -P)/${1##*/}
    name=${name#"$root"/}
}

# Compiles one source with the flags of the whole command. $2 is the object, or empty to keep -c and -o.
compile() {
    source=$1 object=$2 is_output=
    shift 2
    for word; do
        shift
        case $is_output${object:+links}:$word in
        yes*) is_output= ;;
        links:-o) is_output=yes ;;
        links:-o* | links:-[lL]* | links:-Wl,* | links:-shared | links:*.[oa] | links:*.so | links:*.so.* | *.c) ;;
        *) set -- "$@" "$word" ;;
        esac
    done
    [ -z "$object" ] || set -- "$@" -c -o "$object"
    locate "$source"
    if grep -Fqx -e "$name" "$chosen"; then subject "$@" "$source"; else reference "$@" "$source"; fi
}

sources=0 links=yes
for word; do
    case $word in
    -[cSE] | -M | -MM) links= ;;
    *.c) sources=$((sources + 1)) && locate "$word" && printf '%s\n' "$name" >>"$log" ;;
    esac
done

# Without a list of chosen sources, one compiler does everything.
if [ ! -e "$chosen" ]; then
    subject "$@"
elif [ -z "$links" ] && [ "$sources" = 0 ]; then
    reference "$@"
elif [ -z "$links" ]; then
    for each; do
        case $each in *.c) (compile "$each" '' "$@") || exit ;; esac
    done
else
    # An object takes the place of each source.
    at=0
    for each; do
        at=$((at + 1))
        case $each in *.c) (compile "$each" "$log.$$.$at.o" "$@") || exit ;; esac
    done
    at=0
    for each; do
        shift
        at=$((at + 1))
        case $each in *.c) each=$log.$$.$at.o ;; esac
        set -- "$@" "$each"
    done
    link "$@"
fi
