//! Reads a fault's file.

use std::collections::BTreeMap;

use rollcheck_core::history::Basis;
use semver::Version;

use super::{Evidence, Exposure, Fault, Played, Rate, Releases, Standing, Workaround, shape};
use crate::yaml::{Content, Document, Error, Field, Node, Problem};

const FORMAT: i32 = 2;

impl Fault {
    pub fn parse(id: &str, text: &str) -> Result<Self, Error> {
        Document::parse(&format!("faults/{id}.yaml"), text)?.read(FORMAT, |root| {
            let [
                format,
                title,
                severity,
                about,
                exposure,
                reports,
                standing,
                evidence,
                instead,
                basis,
                workaround,
                read,
                rules,
                measured,
            ] = root.fields(shape::Fault::KEYS)?;
            let rows = measured.read(Node::entries)?.into_iter().flatten();
            let (reports, read): (Vec<_>, _) =
                (each(reports, Node::link)?, read.read(read_releases)?.unwrap_or_default());
            let (standing, evidence) = if format.required()?.integer()? == 1 && standing.optional().is_none()
            {
                (implied_standing(&reports, &read), Evidence::default())
            } else {
                let standing = standing.required()?.word()?;
                (standing, read_evidence(evidence.required()?, standing)?)
            };
            let basis = basis.read(Node::word)?.unwrap_or(Basis::Documented);
            let fault = Self {
                id: id.to_owned(),
                title: title.required()?.prose()?,
                severity: severity.required()?.word()?,
                about: about.required()?.prose()?,
                exposure: read_exposure(exposure.required()?)?,
                reports,
                standing,
                evidence,
                instead: instead.read(Node::prose)?,
                basis: if standing == Standing::Deliberate { Basis::Intent } else { basis },
                workaround: workaround.read(read_workaround)?,
                read,
                rules: each(rules, Node::word)?,
                measured: rows
                    .map(|(heading, row)| Ok((played(heading), Rate::read_each(row)?)))
                    .collect::<Result<_, Problem>>()?,
            };
            if fault.is_deliberate() && fault.remedy().is_none() {
                return Err(
                    root.problem("a deliberate fault must say what to do; add `workaround` or `instead`")
                );
            }
            Ok(fault)
        })
    }
}

/// Format 1 has no standing, so it follows from what the file does say.
fn implied_standing(reports: &[String], read: &Releases) -> Standing {
    match reports {
        _ if !read.fixed.is_empty() => Standing::Acknowledged,
        [] => Standing::Unreported,
        _ => Standing::Reported,
    }
}

fn read_evidence(node: &Node, standing: Standing) -> Result<Evidence, Problem> {
    let [text, links] = node.fields(shape::Evidence::KEYS)?;
    let evidence = Evidence { text: text.required()?.prose()?, links: each(links, Node::link)? };
    if evidence.links.is_empty() && standing != Standing::Unreported {
        return Err(node.problem(format!("the standing `{standing}` needs `links` that show it")));
    }
    Ok(evidence)
}

impl Rate {
    /// Reads a map from versions to rates.
    pub(crate) fn read_each(row: &Node) -> Result<BTreeMap<Version, Self>, Problem> {
        let version = |key: &str, cell: &Node| cell.with(Content::Scalar(key.into())).version();
        row.entries()?.iter().map(|(key, cell)| Ok((version(key, cell)?, Self::read(cell)?))).collect()
    }
}

fn each<T, All: FromIterator<T>>(
    field: Field<'_>,
    read: impl Fn(&Node) -> Result<T, Problem>,
) -> Result<All, Problem> {
    field.items().iter().map(read).collect()
}

/// Reads `fixture` or `fixture (variant)`.
fn played(heading: &str) -> Played {
    let parts = heading.strip_suffix(')').and_then(|rest| rest.split_once(" ("));
    Played {
        fixture: parts.map_or(heading, |(fixture, _)| fixture).to_owned(),
        variant: parts.map(|(_, variant)| variant.to_owned()),
    }
}

fn read_exposure(node: &Node) -> Result<Exposure, Problem> {
    let [text, _needs, variant, rehearsed] = node.fields(shape::Exposure::KEYS)?;
    Ok(Exposure {
        text: text.required()?.prose()?,
        variant: variant.read(Node::text)?,
        is_rehearsed: rehearsed.read(Node::flag)?.unwrap_or(false),
    })
}

fn read_workaround(node: &Node) -> Result<Workaround, Problem> {
    let [text, fixture, variant] = node.fields(shape::Workaround::KEYS)?;
    let shown_by = Played { fixture: fixture.required()?.text()?, variant: variant.read(Node::text)? };
    Ok(Workaround { text: text.required()?.prose()?, shown_by })
}

fn read_releases(node: &Node) -> Result<Releases, Problem> {
    let [introduced, fixed, returned, merged, sources] = node.fields(shape::Releases::KEYS)?;
    Ok(Releases {
        introduced: introduced.read(Node::version)?,
        fixed: each(fixed, Node::version)?,
        returned: each(returned, Node::version)?,
        merged: each(merged, Node::version)?,
        sources: each(sources, Node::link)?,
    })
}
