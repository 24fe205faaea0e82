//! `rollcheck known`.

use rollcheck_core::spelling::did_you_mean;
use rollcheck_scenario::register::Fault;
use semver::Version;

use super::print;
use super::target::version;
use crate::catalog;
use crate::error::Error;
use crate::report::known;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Explain this fault
    id: Option<String>,
    /// List only the faults of this release
    #[arg(long, value_name = "VERSION", value_parser = version)]
    argocd: Option<Version>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn known(args: &Args) -> Result<(), Error> {
    let register = catalog::register()?;
    let named = args.id.as_deref().map(find).transpose()?;
    let mut faults = named.map_or_else(|| register.faults.iter().collect(), |fault| vec![fault]);
    faults.retain(|fault| args.argocd.as_ref().is_none_or(|version| fault.is_in(version)));
    print(match (named, &args.argocd) {
        _ if args.json => format!("{:#}", known::json(&faults)),
        (Some(fault), None) => known::explanation(fault),
        (Some(fault), Some(version)) => {
            let has = if faults.is_empty() { "is not known to have" } else { "has" };
            format!("{}\n\nArgo CD {version} {has} it.", known::explanation(fault))
        }
        (None, Some(version)) => known::listing(&faults, version, register),
        (None, None) => known::page(register, &catalog::catalogue()?),
    });
    Ok(())
}

pub fn find(id: &str) -> Result<&'static Fault, Error> {
    let register = catalog::register()?;
    register.get(id).ok_or_else(|| {
        let advice = did_you_mean(id, register.faults.iter().map(|fault| &fault.id));
        Error::usage(format!(
            "no fault has the id {id:?}; {}",
            advice.as_deref().unwrap_or("`rollcheck known` lists them")
        ))
    })
}
