//! Reads a fault's file.

use std::collections::BTreeMap;

use semver::Version;

use super::{Exposure, Fault, Played, Rate, Releases, Workaround, shape};
use crate::yaml::{Content, Document, Error, Field, Node, Problem};

const FORMAT: i32 = 1;

impl Fault {
    pub fn parse(id: &str, text: &str) -> Result<Self, Error> {
        Document::parse(&format!("faults/{id}.yaml"), text)?.read(FORMAT, |root| {
            let [_, title, severity, about, exposure, reports, workaround, read, rules, measured] =
                root.fields(shape::Fault::KEYS)?;
            let rows = measured.read(Node::entries)?.into_iter().flatten();
            Ok(Self {
                id: id.to_owned(),
                title: title.required()?.prose()?,
                severity: severity.required()?.word()?,
                about: about.required()?.prose()?,
                exposure: read_exposure(exposure.required()?)?,
                reports: each(reports, Node::link)?,
                workaround: workaround.read(read_workaround)?,
                read: read.read(read_releases)?.unwrap_or_default(),
                rules: each(rules, Node::word)?,
                measured: rows
                    .map(|(heading, row)| Ok((played(heading), Rate::read_each(row)?)))
                    .collect::<Result<_, Problem>>()?,
            })
        })
    }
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
    let [introduced, fixed, sources] = node.fields(shape::Releases::KEYS)?;
    Ok(Releases {
        introduced: introduced.read(Node::version)?,
        fixed: each(fixed, Node::version)?,
        sources: each(sources, Node::link)?,
    })
}
