cd "$(dirname "$0")"
: "${CONTEXT:?name the kubectl context of a cluster that you can spoil}"
: "${REPO:?give the URL of an empty git repository that you can push to and Argo CD can read}"
declare -r work=$(mktemp -d)
declare -a fates=()
trap 'rm -rf -- "$work"' EXIT

k() { kubectl --context "$CONTEXT" "$@"; }

filled() {
    local text
    text=$(<"$1")
    text=${text//"$placeholder"/"$REPO"}
    printf '%s\n' "${text//"$remote_placeholder"/"${REMOTE:-}"}"
}

apply() { filled "$1" | k apply -f -; }

# Usage: merge NAMESPACE KIND/NAME FILE
merge() { k -n "$1" patch "$2" --type merge --patch "$(filled "$3")"; }

# Usage: commit NAME DIRECTORY URL_SUFFIX BRANCH TAGS [REMOVED_PATH]...
commit() {
    local clone=$work/repository$3 file
    local -a tags git=(git -C "$clone" -c user.name=repro -c user.email=repro@example.invalid)
    [ -d "$clone" ] || git init -q -b main "$clone"
    if "${git[@]}" rev-parse -q --verify main >/dev/null; then
        "${git[@]}" switch -q "$4" 2>/dev/null || "${git[@]}" switch -qc "$4" main
    fi
    (($# < 6)) || "${git[@]}" rm -rq -- "${@:6}"
    while IFS= read -rd '' file; do
        mkdir -p "$(dirname "$clone/${file#"$2"/}")"
        filled "$file" >"$clone/${file#"$2"/}"
    done < <([ ! -d "$2" ] || find "$2" -type f -print0)
    "${git[@]}" add -A && "${git[@]}" commit -q --allow-empty -m "$1"
    read -ra tags <<<"$1 $5"
    for file in "${tags[@]}"; do "${git[@]}" tag -f "$file" >/dev/null; done
    "${git[@]}" push -qf --tags "${PUSH:-$REPO}$3" "HEAD:refs/heads/$4"
}

# Usage: decide hold|release|fail WORKLOAD...
decide() {
    local name
    for name in "${@:2}"; do fates+=("$1 $name"); done
}

fate() {
    local entry found=release
    for entry in "${fates[@]}"; do [[ $1- != "${entry#* }"-* ]] || found=${entry%% *}; done
    echo "$found"
}

# No scheduler takes these pods, so nothing runs, and each becomes what `decide` has said.
play_pods() {
    local name policy status
    while read -r name policy; do
        case $(fate "$name")-$policy in
        release-Always) status='{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}' ;;
        release-*) status='{"phase":"Succeeded"}' ;;
        fail-Always) k -n "$namespace" patch deployment "${name%-*-*}" -p '{"spec":{"progressDeadlineSeconds":1}}' && continue ;;
        fail-*) status='{"phase":"Failed"}' ;;
        *) continue ;;
        esac
        k -n "$namespace" patch pod "$name" --subresource status --type merge -p "{\"status\":$status}" || true
    done < <(k -n "$namespace" get pods --field-selector status.phase=Pending --no-headers \
        -o custom-columns=N:.metadata.name,P:.spec.restartPolicy) >/dev/null
}

show() {
    local columns=NAME:.metadata.name,SYNC:.status.sync.status,HEALTH:.status.health.status
    columns+=,OPERATION:.status.operationState.phase,REVISION:.status.operationState.syncResult.revision
    k -n "$argocd" get applications -o "custom-columns=$columns" | sed -n "1p;/$namespace/p"
    k -n "$argocd" get applicationsets -o jsonpath='{range .items[*].status.applicationStatus[*]}{.application} is {.status}{"\n"}{end}' |
        sed -n "/$namespace/p"
}

# Returns once nothing has changed for a few seconds, or after half a minute.
rest() {
    local before= now
    local -i quiet=0 until=$((SECONDS + 30))
    while ((quiet < 4 && SECONDS < until)); do
        play_pods
        sleep 1
        now=$(show)
        if [ "$now" = "$before" ]; then quiet+=1; else quiet=0; fi
        before=$now
    done
}

# With no names, it refreshes every application, in the order of the steps.
refresh() {
    local name
    (($#)) || set -- "${applications[@]}"
    for name in "$@"; do
        k -n "$argocd" annotate --overwrite application "$name" argocd.argoproj.io/refresh=normal >/dev/null 2>&1 || continue
        sleep 1
    done
}

# Usage: scale COMPONENT REPLICAS
scale() { k -n "$argocd" scale --replicas "$2" deployment,statefulset -l "app.kubernetes.io/name=argocd-$1"; }
