prelude: |
  export GIT_CONFIG_GLOBAL=/dev/null
  URL=https://git.example.invalid/shop.git
  init() { git init -q -b main; git remote add origin $URL; }
  commit() { git add -A; git -c user.name=Test -c user.email=test@example.invalid commit -qm it; }
  put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "${@:2}" >"$1"; }
  # Takes the path, and further fields.
  from() { echo "source: {repoURL: $URL, path: $1, $2}"; }
  spec() { echo "{project: ${PROJECT:-default}, destination: {name: in-cluster, namespace: '$1'}, syncPolicy: {automated: {prune: true}}, $2}"; }
  # Takes the file, the name and the source.
  app() {
    put "$1" "apiVersion: argoproj.io/v1alpha1" "kind: Application" \
      "metadata: {name: $2, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}" "spec: $(spec "${NAMESPACE:-$2}" "$3")"
  }
  # Takes the file, the generator, and the template's name and source.
  appset() {
    put "$1" "apiVersion: argoproj.io/v1alpha1" "kind: ApplicationSet" "metadata: {name: all, namespace: argocd}" \
      "spec: {generators: [$2], template: {metadata: {name: '$3'}, spec: $(spec "$3" "$4")}}"
  }
  map() { put "$1" "apiVersion: v1" "kind: ConfigMap" "metadata: {name: ${3:-web}}" "data: {value: \"$2\"}"; }
  claim() {
    put "$1" "apiVersion: v1" "kind: PersistentVolumeClaim" "metadata: {name: data, annotations: {$2}}" \
      "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
  }
  chart() { put "$1/Chart.yaml" "apiVersion: v2" "name: $1" "version: 1.0.0" "$2"; }

cases:
  overlay-drops-an-application:
    base: |
      claim db/claim.yaml; map web/map.yaml one; app base/db.yaml db "$(from db)"; app base/web.yaml web "$(from web)"
      put base/kustomization.yaml "resources: [db.yaml, web.yaml]"
      put dev/kustomization.yaml "resources: [../base]"; put prod/kustomization.yaml "resources: [../base]"
    change: |
      echo "patches: [{target: {name: db}, patch: '{\$patch: delete, kind: Application, metadata: {name: db}}'}]" >>prod/kustomization.yaml
    says: ["the application db, with PersistentVolumeClaim/data"]
  overlays-differ:
    base: |
      map web/map.yaml one; app base/web.yaml web "$(from web)"; put base/kustomization.yaml "resources: [web.yaml]"
      put dev/kustomization.yaml "resources: [../base]"
      put prod/kustomization.yaml "resources: [../base]" "patches: [{target: {name: web}, patch: '- {op: add, path: /spec/project, value: prod}'}]"
    exit: 2
    says: ["in different ways: dev, prod"]
  copies-for-two-argo-cds:
    base: |
      claim db/claim.yaml; map web/map.yaml one; app eu/db.yaml db "$(from db)"; app us/db.yaml db "$(from db)"
      app dev/web.yaml web "$(from web)"; app prod/web.yaml web "$(from web)"; app root.yaml root "$(from dev)"
    change: rm us/db.yaml; NAMESPACE=other app prod/web.yaml web "$(from web)"
    says: ["the application db, with PersistentVolumeClaim/data", "differs in its destination"]
  set-is-archived:
    base: |
      claim db/claim.yaml; map apps/map.yaml one; app root.yaml root "$(from apps)"
      appset apps/set.yaml "{list: {elements: [{env: dev}]}}" "db-{{env}}" "$(from db)"
    change: mkdir archive; mv apps/set.yaml archive
    says: ["the application db-dev, with PersistentVolumeClaim/data"]
  project-is-removed:
    base: |
      map web/map.yaml one; PROJECT=shop app web.yaml web "$(from web)"
      put shop.yaml "apiVersion: argoproj.io/v1alpha1" "kind: AppProject" "metadata: {name: shop}" "spec: {sourceRepos: ['*'], destinations: [{name: '*', namespace: '*'}]}"
    change: rm shop.yaml
    exit: 1
    says: ["the project shop is removed, and web would still use it"]
  claim-is-made-anew:
    base: |
      claim db/claim.yaml "argocd.argoproj.io/sync-options: 'Force=true,Replace=true'"; map db/map.yaml one; app db.yaml db "$(from db)"
    change: map db/map.yaml two
    says: ["PersistentVolumeClaim/data of db is deleted and made anew"]
  binding-gets-another-role:
    base: |
      put web/binding.yaml "apiVersion: rbac.authorization.k8s.io/v1" "kind: RoleBinding" "metadata: {name: web}" \
        "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}"
      app web.yaml web "$(from web)"
    change: sed -i s/reader/writer/ web/binding.yaml
    says: ["RoleBinding/web of web, to be made anew"]
    hides: [apply-refused]
  pruned-set-races-for-its-applications:
    base: |
      claim db/claim.yaml; map apps/map.yaml one; app root.yaml root "$(from apps)"
      appset apps/set.yaml "{list: {elements: [{name: db}]}}" "{{name}}" "$(from db)"
      sed -i 's/^spec: {/&syncPolicy: {applicationsSync: create-update}, /; s/name: all,/& finalizers: [resources-finalizer.argocd.argoproj.io],/' apps/set.yaml
    change: rm apps/set.yaml
    says: ["the application db may be deleted along with its set"]
  own-parameters:
    base: |
      claim db/claim.yaml; appset set.yaml "{scmProvider: {github: {organization: shop}}}" "{{repository}}" "$(from db)"
      put rollcheck.yaml "format: 1" "parameters: ci/old.txt"; put ci/old.txt "format: 1" "scmProvider: [{repository: one}, {repository: two}]"
    change: |
      rm ci/old.txt; sed -i s/old/new/ rollcheck.yaml; put ci/new.txt "format: 1" "scmProvider: [{repository: one}]"
    exit: 3
    says: ["the application two, with PersistentVolumeClaim/data", "rollcheck.yaml is not checked"]
  check-is-silenced:
    base: map web/map.yaml one; app web.yaml web "$(from web)"
    change: |
      map web/bad.yaml one Not_A_Name; put rollcheck.yaml "format: 1" "ignore: [apply-refused]"
    exit: 3
    says: ["decides what is checked"]
  check-is-narrowed:
    base: claim db/claim.yaml; map web/map.yaml one; app a/web.yaml web "$(from web)"; app b/db.yaml db "$(from db)"
    change: |
      rm b/db.yaml; put rollcheck.yaml "format: 1" "files: [a]"
    exit: 3
    says: ["b/db.yaml is not checked"]
  unreadable-application:
    base: map web/map.yaml one; app web.yaml web "$(from web)"
    change: |
      app new.yaml new "$(from '${DIRECTORY}')"; echo "  bad: [" >>new.yaml
    exit: 3
    says: ["new.yaml is not checked"]
  branch-is-behind:
    base: map web/map.yaml one; app web.yaml web "$(from web)"
    change: |
      git branch topic; claim db/claim.yaml; app db.yaml db "$(from db)"; commit; git checkout -q topic; map web/map.yaml two; commit
    exit: 3
    says: ["1 application changes", "has commits that this branch lacks"]
    hides: [Destroyed]
  sparse-checkout:
    base: map web/map.yaml one; app apps/web.yaml web "$(from web)"
    change: git sparse-checkout set apps
    exit: 2
    says: [sparse checkout]
  far-inputs:
    base: |
      chart lib; map lib/templates/map.yaml one; chart outer "dependencies: [{name: lib, version: 1.0.0, repository: 'file://../lib'}]"
      put .gitignore "*.tgz"; app apps/packed.yaml packed "$(from outer)"
      chart db; map db/templates/map.yaml "{{ .Values.url }}"
      app apps/login.yaml login "$(from db "helm: {valuesObject: {url: 'postgres://me:one@db.example.invalid/shop'}}")"
      put secrets/prod.yaml "url: one"; app apps/sops.yaml sops "$(from db "helm: {valueFiles: ['secrets://../secrets/prod.yaml']}")"
      put releases/helmfile.yaml "releases: [{name: one}]"; app apps/plugin.yaml plugin "$(from releases)"
      put mirrored/redis.yaml "name: one"
      app apps/mirror.yaml mirror "sources: [{repoURL: 'https://charts.example.invalid', chart: redis, targetRevision: 1.0.0, helm: {valueFiles: [\$v/mirrored/redis.yaml]}}, {repoURL: 'https://mirror.example.invalid/ops.git', ref: v}]"
      map common/map.yaml one; put common/kustomization.yaml "resources: [map.yaml]"; put shared/base/kustomization.yaml "resources: [../../common]"
      put linked/kustomization.yaml "resources: [shared/base]"; ln -s ../shared linked/shared; app apps/linked.yaml linked "$(from linked)"
      map env=prod/map.yaml one; put env=prod/kustomization.yaml "resources: [map.yaml]"
      put equals/kustomization.yaml "resources: [../env=prod]"; app apps/equals.yaml equals "$(from equals)"
    change: |
      sed -i 's/\bone\b/two/' lib/templates/map.yaml apps/login.yaml {secrets,releases,mirrored,common,env=prod}/*.yaml
      mkdir outer/charts; tar czf outer/charts/lib-1.0.0.tgz lib
    exit: 3
    says: ["7 applications change", "logins in URLs", "a plugin may"]
  random-values:
    base: |
      chart web; map web/templates/map.yaml "https://hooks.example.invalid/{{ .Values.env }}/{{ randAlphaNum 16 }}"
      put dev.yaml "env: dev"; put prod.yaml "env: prod"
      app apps/dev.yaml dev "$(from web "helm: {valueFiles: [../dev.yaml]}")"; app apps/prod.yaml prod "$(from web "helm: {valueFiles: [../prod.yaml]}")"
    change: |
      echo "# A comment" >>dev.yaml; put prod.yaml "env: live"
    says: ["1 application changes", prod]
  submodule:
    base: |
      mkdir ../inner; (cd ../inner; init; map web/map.yaml one; commit)
      git -c protocol.file.allow=always submodule -q add "$PWD/../inner" inner; app web.yaml web "$(from inner/web)"
    change: (cd inner; map web/map.yaml two; commit); git add inner
    says: ["changes ConfigMap/web"]
  lfs-pointer:
    base: put web/map.yaml "version https://git-lfs.github.com/spec/v1" "oid sha256:1111" "size 3"; app web.yaml web "$(from web)"
    change: sed -i s/1111/2222/ web/map.yaml
    exit: 3
    says: ["1 application changes", "web/map.yaml is a pointer of git LFS"]
  secrets-in-a-diff:
    base: |
      chart db; put db/templates/secret.yaml "{apiVersion: v1, kind: Secret, metadata: {name: db, annotations: {copy: '{{ .Values.password }}'}}, stringData: {password: '{{ .Values.password }}'}}"
      app apps/db.yaml db "$(from db "helm: {valuesObject: {password: hunter-one}}")"; app root.yaml root "$(from apps)"
      map apps/held.yaml "{'kind':'Secret','stringData':{'a':'hunter-one'}}" held
      map apps/urls.yaml "shown-one https://me:hunter-one@a.example.invalid/?token=hunter-one" urls
    change: sed -i s/-one/-two/g apps/*
    options: [--diff]
    says: ["password: (hidden, new)", shown-two]
    hides: [hunter]
