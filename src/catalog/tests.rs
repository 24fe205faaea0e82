//! Selection, and the soundness of what is bundled.

use rollcheck_core::history::Basis;
use rollcheck_scenario::register::Standing;

use super::*;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/format-1");
const IN_ORDER: &str = include_str!("../../fixtures/rollout/in-order.yaml");

fn names(words: &[&str]) -> Result<Vec<String>, String> {
    let words: Vec<_> = words.iter().map(|word| (*word).to_owned()).collect();
    let selected = select(&words).map_err(|error| error.to_string())?;
    Ok(selected.into_iter().map(|fixture| fixture.name).collect())
}

fn save(directory: &Path, name: &str, bytes: impl AsRef<[u8]>) -> String {
    let path = directory.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path.display().to_string()
}

#[test]
fn core_is_the_default() {
    let selected = names(&[]).unwrap();
    assert_eq!((selected.len(), selected[0].as_str()), (18, "rollout/in-order"));
}

#[test]
fn every_bundled_fixture_has_links_and_a_suite() {
    let suites = suites().unwrap();
    for fixture in fixtures().unwrap() {
        assert!(!fixture.links.is_empty(), "{}", fixture.name);
        assert!(suites.iter().any(|suite| suite.fixtures.contains(&fixture.name)), "{}", fixture.name);
    }
}

#[test]
fn bundled_expectations_name_bundled_fixtures_and_variants() {
    let variants: IndexMap<_, _> =
        fixtures().unwrap().into_iter().map(|fixture| (fixture.name.clone(), fixture.variants())).collect();
    for (name, entries) in expectations(None).unwrap().fixtures {
        let variants = variants.get(&name).unwrap_or_else(|| panic!("no fixture {name}"));
        assert!(
            entries.iter().all(|known| known.variant.is_none() || variants.contains(&known.variant)),
            "{name}"
        );
    }
}

#[test]
fn nothing_is_selected_twice() {
    assert_eq!(names(&["windows/deny", "core", "all"]).unwrap().len(), catalogue().unwrap().len());
    assert_eq!(names(&["all", "scale"]).unwrap().len(), catalogue().unwrap().len() + 2);
}

#[test]
fn a_slip_gets_a_suggestion() {
    assert!(names(&["cor"]).unwrap_err().ends_with("did you mean `core`?"));
    assert!(names(&["overtakes"]).unwrap_err().ends_with("did you mean `revision/overtakes`?"));
}

#[test]
fn the_samples_of_format_1_open() {
    let listed = names(&[&format!("{SAMPLES}/suite.yaml")]).unwrap();
    assert!(listed[0].ends_with("fixture"));
    assert_eq!(listed[1..3], ["rollout/in-order", "health/missing-crd"]);
    assert!(listed[3..].contains(&"health/missing-crd-not-skipped".to_owned()));
    assert_eq!(names(&[SAMPLES]).unwrap(), listed[..1]);
    assert_eq!(expectations(Some(&Path::new(SAMPLES).join("expectations.yaml"))).unwrap().fixtures.len(), 2);
}

#[test]
fn a_file_is_named_by_its_place() {
    let directory = tempfile::tempdir().unwrap();
    save(directory.path(), "fixtures/area/copy.yaml", IN_ORDER);
    save(directory.path(), "my café/other copy.yml", IN_ORDER);
    assert_eq!(names(&[directory.path().to_str().unwrap()]).unwrap(), ["area/copy", "other copy"]);
}

#[test]
fn different_files_cannot_share_a_name() {
    let directory = tempfile::tempdir().unwrap();
    let edited = save(directory.path(), "fixtures/rollout/in-order.yaml", format!("{IN_ORDER}  - settle\n"));
    assert!(names(&["core", &edited]).unwrap_err().contains("two different fixtures"));
}

#[test]
fn unusable_paths_name_the_cause() {
    let directory = tempfile::tempdir().unwrap();
    assert!(names(&[directory.path().to_str().unwrap()]).unwrap_err().contains("holds no fixtures"));

    let wide: Vec<_> = IN_ORDER.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let read = |bytes: &[u8]| names(&[&save(directory.path(), "wide.yaml", bytes)]);
    assert_eq!(read(&[&[0xff, 0xfe], &wide[..]].concat()).unwrap(), ["wide"]);
    assert!(read(&wide).unwrap_err().contains("UTF-16"));
    assert!(read(b"about: caf\xe9").unwrap_err().contains("Latin-1"));
    let suite =
        save(directory.path(), "suite.yaml", "format: 1\nabout: Mine.\nfixtures:\n  - windows/dney\n");
    assert!(names(&[&suite]).unwrap_err().contains("suite.yaml:4: `windows/dney` is no"));
    let known = format!("{SAMPLES}/expectations.yaml");
    assert!(names(&[&known]).unwrap_err().contains("holds no fixtures"));
}

#[test]
fn a_subject_is_stated_or_follows_from_the_manifests() {
    let subject = |name: &str| {
        select(&[name.to_owned()]).unwrap()[0].needs(None).beyond_rollout.map(|need| need.to_string())
    };
    assert_eq!(subject("rollout/in-order"), None);
    assert_eq!(subject("deletion/reverse").unwrap(), "deletion");
    assert_eq!(subject("app-of-apps/waves-default").unwrap(), "the application controller");
}

#[test]
fn each_fault_has_a_signature_a_measurement_and_a_workaround_that_is_shown() {
    let (register, all) = (register().unwrap(), catalogue().unwrap());
    let ids = std::collections::BTreeSet::from_iter(register.faults.iter().map(|fault| fault.id.clone()));
    assert_eq!(ids, rollcheck_core::faults::FaultId::ALL.iter().map(ToString::to_string).collect());
    for fault in &register.faults {
        assert!(!fault.measured.is_empty() && !fault.rules.is_empty(), "{} was never measured", fault.id);
        assert!(!fault.evidence.text.is_empty(), "{} has no evidence for its standing", fault.id);
        assert!(
            fault.standing != Standing::Unreported || fault.reports.is_empty(),
            "{} has a report",
            fault.id
        );
        let overstated = all.iter().find(|fixture| {
            fault.basis == Basis::Intent
                && fixture.basis == Basis::Documented
                && fault.fixtures().contains(&*fixture.name)
        });
        assert_eq!(
            overstated.map(|fixture| &fixture.name),
            None,
            "the docs do not promise what {} breaks",
            fault.id
        );
        let Some(shown_by) = fault.workaround.as_ref().map(|workaround| &workaround.shown_by) else {
            continue;
        };
        let is_it = |fixture: &Fixture| {
            fixture.name == shown_by.fixture
                && (shown_by.variant.is_none() || fixture.variants().contains(&shown_by.variant))
        };
        assert!(all.iter().any(is_it), "there is no {shown_by}");
    }
}
