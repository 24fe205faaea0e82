cd "$(dirname "$0")"
: "${CONTEXT:?name the kubectl context of a cluster that you can spoil}"
: "${REPO:?give the URL of an empty git repository that you can push to and Argo CD can read}"
work=$(mktemp -d)
declare -r work
declare -a fates=()
declare -A replicas=()
# Under a git hook, these would turn every commit below to the caller's own repository.
unset GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_OBJECT_DIRECTORY
trap 'rm -rf -- "$work"' EXIT

k() { kubectl --context "$CONTEXT" "$@"; }

refuse() {
    echo "$1. Nothing was changed." >&2
    exit 2
}

# Usage: require_empty URL_SUFFIX
require_empty() {
    local refs name="The repository${1:+ whose URL ends in $1}"
    refs=$(git -C "$work" ls-remote -- "${PUSH:-$REPO}$1") || refuse "$name cannot be read, so it may not be empty"
    [ -z "$refs" ] || refuse "$name is not empty; give a new one"
}

# Usage: require_absent [GROUP KIND NAMESPACE NAME]...
require_absent() {
    local served found
    served=$(k api-versions) || refuse "The cluster does not say what it serves"
    while (($#)); do
        # A group that the scenario installs has no objects yet.
        if [[ -z $1 || $'\n'$served = *$'\n'"$1"/* ]]; then
            found=$(k get --namespace="${3:-$namespace}" --ignore-not-found -o name -- "$2${1:+.$1}" "$4") ||
                refuse "The cluster does not say whether $2/$4 exists"
            [ -z "$found" ] || refuse "$2/$4 exists already${3:+ in $3}; delete it, or use another cluster"
        fi
        shift 4
    done
}

# Usage: require_setting_free KEY VALUE [CONFIG_MAP]
require_setting_free() {
    local now map=${3:-argocd-cm}
    now=$(k -n "$argocd" get configmap "$map" -o "jsonpath={.data.${1//./\\.}}") || refuse "$map cannot be read"
    [[ -z $now || $now = "$(printf %s "$2")" ]] || refuse "$map has another value for $1; remove it, or use another cluster"
}

filled() {
    local text
    text=$(<"$1")
    text=${text//"$placeholder"/"$REPO"}
    printf '%s\n' "${text//"$remote_placeholder"/"${REMOTE:-}"}"
}

apply() { filled "$1" | k apply -f -; }

# Usage: merge NAMESPACE KIND/NAME FILE
merge() { k -n "$1" patch "$2" --type merge --patch "$(filled "$3")"; }

# Usage: set_options FILE
set_options() {
    local component
    merge "$argocd" configmap/argocd-cmd-params-cm "$1"
    for component in application-controller applicationset-controller server; do
        controller "$component" rollout restart
        controller "$component" rollout status
    done
}

by_hand() { read -rp 'Do this by hand, and press Enter. '; }

# Usage: commit NAME DIRECTORY URL_SUFFIX BRANCH TAGS [REMOVED_PATH]...
commit() {
    local clone=$work/repository$3 file tag
    local -a tags refs=("HEAD:refs/heads/$4") leases=() git=(git -C "$clone" -c user.name=repro -c user.email=repro@example.invalid)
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
    # A scenario may move a tag, but only from where this script put it. An empty lease says that the tag is new.
    for tag in "${tags[@]}"; do
        leases+=("--force-with-lease=refs/tags/$tag:$("${git[@]}" rev-parse -q --verify "refs/tags/$tag" || true)")
        refs+=("refs/tags/$tag")
    done
    for tag in "${tags[@]}"; do "${git[@]}" tag -f "$tag" >/dev/null; done
    "${git[@]}" push -q "${leases[@]}" -- "${PUSH:-$REPO}$3" "${refs[@]}"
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

# Binds the claims and gives the addresses that `decide` does not hold. A claim that names a class is left to the cluster.
play_provider() {
    local kind name type class status
    while read -r kind name type class; do
        case $(fate "$name")-$kind-$type-$class in
        release-PersistentVolumeClaim-*-'<none>') status='{"phase":"Bound"}' ;;
        fail-PersistentVolumeClaim-*) status='{"phase":"Lost"}' ;;
        release-Ingress-* | release-Service-LoadBalancer-*) status='{"loadBalancer":{"ingress":[{"ip":"192.0.2.1"}]}}' ;;
        *) continue ;;
        esac
        k -n "$namespace" patch "$kind" "$name" --subresource status --type merge -p "{\"status\":$status}" || true
    done < <(k -n "$namespace" get persistentvolumeclaims,services,ingresses --no-headers \
        -o custom-columns=K:.kind,N:.metadata.name,T:.spec.type,C:.spec.storageClassName) >/dev/null
}

show() {
    local columns=NAME:.metadata.name,SYNC:.status.sync.status,HEALTH:.status.health.status
    columns+=,OPERATION:.status.operationState.phase,REVISION:.status.operationState.syncResult.revision
    k get applications "$homes" -o "custom-columns=$columns" | sed -n "1p;/$namespace/p"
    k get applicationsets "$homes" -o jsonpath='{range .items[*].status.applicationStatus[*]}{.application} is {.status}{"\n"}{end}' |
        sed -n "/$namespace/p"
}

# Returns once nothing has changed for a few seconds, or after half a minute.
rest() {
    local before= now
    local -i quiet=0 until=$((SECONDS + 30))
    while ((quiet < 4 && SECONDS < until)); do
        play_pods
        ! $provides || play_provider
        sleep 1
        now=$(show)
        if [ "$now" = "$before" ]; then quiet+=1; else quiet=0; fi
        before=$now
    done
}

# With no names, it refreshes every application, in the order of the steps.
refresh() {
    local name home
    local -a annotations=(argocd.argoproj.io/refresh=normal)
    ! $hydrates || annotations+=(argocd.argoproj.io/hydrate=normal)
    (($#)) || set -- "${applications[@]}"
    for name in "$@"; do
        [[ $name = */* ]] && home=${name%/*} || home=$argocd
        k -n "$home" annotate --overwrite application "${name#*/}" "${annotations[@]}" >/dev/null 2>&1 || continue
        sleep 1
    done
}

# Usage: controller COMPONENT KUBECTL_ARGUMENT...
controller() { k -n "$argocd" "${@:2}" deployment,statefulset -l "app.kubernetes.io/name=argocd-$1"; }

# Usage: pause COMPONENT
pause() {
    [ -n "${replicas[$1]:-}" ] || replicas[$1]=$(controller "$1" get -o 'jsonpath={.items[0].spec.replicas}')
    controller "$1" scale --replicas 0
}

# It gets back as many replicas as it had.
resume() { [ -z "${replicas[$1]:-}" ] || controller "$1" scale --replicas "${replicas[$1]}"; }
