//! `rollcheck list`.

use console::style;

use super::print;
use crate::catalog;
use crate::error::Error;

pub fn list() -> Result<(), Error> {
    let (suites, fixtures) = (catalog::suites()?, catalog::fixtures()?);
    let width = fixtures.iter().map(|fixture| fixture.name.len()).max().unwrap_or(0);
    print(style("Suites").bold());
    for suite in &suites {
        print(format!(
            "  {:<width$}  {} ({} fixtures)",
            suite.name,
            suite.about.trim(),
            suite.fixtures.len()
        ));
    }
    print(format!("  {:<width$}  Every bundled fixture outside `scale`.\n", "all"));
    print(style("Fixtures").bold());
    for fixture in &fixtures {
        let variants: Vec<String> = fixture.variants().into_iter().flatten().collect();
        let variants =
            if variants.is_empty() { String::new() } else { format!(" Variants: {}.", variants.join(", ")) };
        print(format!("  {:<width$}  {}{variants}", fixture.name, fixture.about.trim()));
    }
    Ok(())
}
