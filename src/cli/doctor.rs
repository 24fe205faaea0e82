//! `rollcheck doctor`.

use console::style;
use rollcheck_cluster::backend::{self, kept};

use super::print;
use super::target::Target;
use crate::error::Error;
use crate::report::Status;

pub fn doctor(target: &Target) -> Result<Status, Error> {
    let (requests, runtime) = (target.requests()?, crate::runtime()?);
    let mut status = Status::AsExpected;
    for request in requests {
        print(style(format!("For {request}:")).bold());
        for (what, found) in runtime.block_on(backend::diagnose(&request)) {
            match found {
                Ok(detail) => print(format!("  {:<8}{what:<12}{detail}", style("ok").green())),
                Err(advice) => {
                    print(format!("  {:<8}{what:<12}{advice}", style("missing").red().bold()));
                    status = Status::Undecided;
                }
            }
        }
    }
    for entry in kept::entries() {
        print(format!("Up until `rollcheck down`: {}.", entry.request()));
    }
    Ok(status)
}
