//! Tells a name from a value, by its shape or by where it stands in a message.

use std::sync::LazyLock;

use regex::RegexSet;

use super::GAP;

const CONTEXT_CHARS: usize = 60;
const LONGEST: usize = 300;

/// Each is matched against the candidate between `‹` and `›`, with the text on both sides. `@` stands for any name,
/// `DNS` for one that Kubernetes would accept, and `Q` for a quote.
const PLACES: &[&str] = &[
    // Named by the word before.
    r"(?i)\b(project|namespace|application|app|repo|repository|cluster|destination server|chart|revision|branch|commit|field|kind|version|hook|file|directory|path|resource|container|image|calling|lookup|tcp|finalizer|(of|in) type|pod|job|deployment|ingress|rollout|operation) Q?‹@›",
    r#"(?i)\b(template|executing|include|for key|resources from|from path|api group|user|conflicts? with|name:|namespace:|unable to resolve|unable to access|map has no entry for key|sure the|object) Q‹@›"#,
    r"(?i)\b(webhook|server|service|host|labels?|\w*policy|binding|podsecurity|import|repeats the key) Q‹@›",
    // Within `tpl`, a function's name is a piece of a value.
    r#"(line \d+|\)): function "‹@›"#,
    r"\b(ApplicationSet( controller)?|Object|configmap|fetching secret) ‹DNS(/DNS)?›|patch object \(‹@›|\bKind=‹@›",
    r#"\.(name|namespace|labels): (Not found|(Invalid|Duplicate) value): "‹@›|[pP]ort: Invalid value: ‹\d{1,5}›"#,
    r"\b(Field does not exist|external variable): ‹@›",
    r"\b(quota|directory|clusters with this name|duplicate name|registered id|(limits|requests)\.[a-z]+ for): ‹@›",
    r"\b(part of applications( \S+ and)?|for Id|for patch|could not find|version \S+ of|health for|attempt to) \[?‹@›",
    r#"supported values: ("[\w.-]+", )*"‹@›"#,
    r"\b(propert(y|ies)|fields other than) ('[\w.-]+',? (and )?)*'‹@›'|‹@›'(, | and )'\w+'.* are forbidden",
    // The policies and rules of Kyverno and Gatekeeper.
    r"‹DNS›:\s+(DNS:\s+)?validation (error|failure)|\brule ‹DNS›(\[\d\])? failed",
    r"(denied the request: |\n)\[‹(denied by )?DNS›\] \w|\bcontainer <‹DNS›>",
    r#"provide labels: \{‹"[\w./-]+"(, "[\w./-]+")*›"#,
    // Named by what follows.
    r"‹@›Q? ?: (app path does not exist|no such file|lstat|not a directory|is a directory|must build at directory)",
    r#"\b([A-Z]\w+|[a-z]+s|[a-zA-Z]+\.DNS) "‹@›" (is invalid|not found|is forbidden|already exists|deleted|has timed out)"#,
    r#"‹([A-Z]\w+|[a-z]+s|[a-zA-Z]+\.DNS)› "[\w.:-]+" (is invalid|not found|is forbidden|already exists|deleted)"#,
    r"‹DNS/DNS› (created|configured|unchanged|replaced|reconciled|serverside-applied)",
    // Files, with a line and a column.
    r"‹[\w./$-]*[\w-]\.(ya?ml|json|tpl|txt|jsonnet|libsonnet|env|tgz|properties|lock|go|lua)(:\d+){0,2}(-\d+)?›",
    r"‹\./[\w./-]+›",
    // Objects: `apps/Deployment/web`, Kustomize's `Deployment.v1.apps/web`, and anything of a run of ours.
    r"‹(DNS)?/[A-Z][A-Za-z]*[a-z](/DNS){1,2}›",
    r"‹[A-Z][a-z]+([A-Z][a-z]+)*(\.v\d[a-z0-9.]*)?/DNS›",
    r"‹([\w.:/-]*[/.:])?rc-[a-z0-9]{6}([/.-][\w./-]*)?›",
    r"‹(DNS\.)?(k8s|kubernetes|argoproj)\.io/[\w./-]+›",
    // Fields, of an object and in a template.
    r"‹(spec|metadata|status|data|stringData)(\.[A-Za-z]\w*)+›",
    r"(\]|at <[^>]*|[^\w] |error: )‹\$?\w*(\.[A-Za-z_]\w*)+›(>|\[|: [A-Z][a-z]+( value)?[:,]|: field)",
    r#"\bfield "‹\w+(\.[\w/-]+|\[\d+\])+›"|\w\[‹name="[\w.-]+"›\]"#,
    r"(missing (path|key): |- at ')‹(/[\w.~-]+)+›",
    r"‹\.Values(\.\w+)+›|‹\w+(\.\w+)+› (is required|must be (set|provided|specified))|\{\}‹\.\w+›",
    r"\n- ‹\w+(\.\w+)*›: (Invalid type|Does not match|Additional property)|Additional property ‹@›",
    r"at <‹\w+›",
    r"\bmap\[‹string›|\[‹\d{1,3}›\]",
    // Positions, sizes and times.
    r"(?i)\b(line|column|offset|byte|most|least|than|rfc|status|length|port|goroutine):? ‹\d+(:\d+)?›",
    r"[^=]‹\d{1,3}(\.\d{1,3}){2,3}(:\d+)?›",
    r"‹(\d{4}[-/]\d\d[-/]\d\dT?)?(\d\d?:\d\d(:\d\d(\.\d+)?)?(Z|[AP]M|[+-]\d\d:?\d\d)?)?›",
    r"‹(\d{1,3}(\.\d+)?(h|m|s|ms|µs))+›",
    r"‹v\d{1,2}(\.\d{1,3}){2}›|kubeVersion: [<>=]* ?‹@›|‹\d+/\d+› nodes",
    r"^‹[IWEF]\d{4}›",
    // Go's stack traces.
    r"‹(github\.com|k8s\.io|sigs\.k8s\.io|golang\.org)/[\w./@:-]+›",
    r"\(‹\*[A-Z]\w+›\)",
    r"\(\*[A-Z]\w+\)‹\.[\w.]+›",
];

/// The words before a URL whose path is a name.
const BEFORE_A_PATH: [&str; 6] =
    ["repo", "repository", "chart", "cluster", "destination server", "unable to access"];

/// What may be shown of `candidate`, if it is a name.
pub fn kept(before: &str, candidate: &str, after: &str) -> Option<String> {
    static PATTERNS: LazyLock<Option<RegexSet>> =
        LazyLock::new(|| RegexSet::new(PLACES.iter().copied().map(spelt_out)).ok());
    let is_name = |name: &str| {
        let start = before.char_indices().nth_back(CONTEXT_CHARS).map_or(0, |(at, _)| at);
        let context = [&before[start..], name, &format!("{after:.CONTEXT_CHARS$}")]
            .map(|part| part.replace(['‹', '›'], " "));
        let marked = format!("{}‹{}›{}", context[0], context[1], context[2]);
        name.len() <= LONGEST && PATTERNS.as_ref().is_some_and(|patterns| patterns.is_match(&marked))
    };
    let Some((scheme, rest)) = candidate.split_once("://") else {
        // `git@host:path` is a repository, and anything else before `@` may be a login.
        let has_login = candidate.trim_start_matches("git@").contains('@') && !candidate.contains("@sha256:");
        return (is_name(candidate) && !has_login).then(|| candidate.to_owned());
    };
    // A URL's login and query are left out. So is its path, unless it is a repository's: a webhook's path is a secret.
    let address = rest.split(['?', '#']).next()?;
    let (login, rest) = address.rsplit_once('@').unwrap_or(("", address));
    // A password may hold these signs too, and then nothing shows where it ends.
    if login.contains('/')
        || (login.is_empty() || !rest.contains('/'))
            && candidate.rfind('@') > candidate.find(['?', '#']).or(Some(usize::MAX))
    {
        return None;
    }
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (name, port) = host.split_once(':').unwrap_or((host, "0"));
    let is_plain =
        |part: &str| part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._/~".contains(letter));
    let before = before.trim_end_matches([' ', '"', '\'', '`']);
    let is_repository = path.contains(".git")
        || path.ends_with("/index.yaml")
        || BEFORE_A_PATH.iter().any(|words| before.ends_with(words))
        || after.starts_with("\" is not a valid chart repository");
    let path = if path.len() <= 1 || is_repository && is_plain(path) { path } else { &format!("/{GAP}") };
    (is_plain(scheme) && is_plain(name) && port.parse::<u16>().is_ok())
        .then(|| format!("{scheme}://{host}{path}"))
}

/// ASCII classes keep the search quick.
fn spelt_out(pattern: &str) -> String {
    let pattern = pattern
        .replace("‹@›", r"‹[\w./:@*$-]+›")
        .replace("DNS", "[a-z0-9][a-z0-9.-]*")
        .replace('Q', "[\"'`]");
    pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[[:word:]]").replace(r"\d", "[0-9]")
}
