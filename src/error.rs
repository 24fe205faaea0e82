//! The one error that leaves the crate.

use rollcheck_cluster::backend;
use rollcheck_scenario::yaml;

use crate::{catalog, report, run};

/// Why nothing could be run, or its results could not be kept.
///
/// A scenario that goes wrong is not this, but a result whose verdict is [`Verdict::Error`](crate::Verdict::Error).
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Cause>);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Catalog(catalog::Error),
    #[error(transparent)]
    Report(report::Error),
    #[error(transparent)]
    Run(run::Error),
    #[error(transparent)]
    Plan(rollcheck_plan::Error),
    #[error("{0}")]
    Keeper(String),
    #[error("the run is unfinished; run it again. {0}")]
    Unfinished(String),
    #[error("the system refused a thread, a process or a signal handler: {0}")]
    System(std::io::Error),
}

impl Error {
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self(Box::new(Cause::Usage(message.into())))
    }

    pub(crate) fn keeper(message: impl Into<String>) -> Self {
        Self(Box::new(Cause::Keeper(message.into())))
    }

    pub(crate) fn unfinished(gap: String) -> Self {
        Self(Box::new(Cause::Unfinished(crate::report::wrapped(&gap, "", 0))))
    }

    pub(crate) fn system(cause: std::io::Error) -> Self {
        Self(Box::new(Cause::System(cause)))
    }

    pub(crate) fn mistake_in_a_file(&self) -> Option<&yaml::Error> {
        match &*self.0 {
            Cause::Catalog(catalog::Error::Invalid(mistake))
            | Cause::Plan(rollcheck_plan::Error::Invalid(mistake)) => Some(mistake),
            _ => None,
        }
    }

    pub(crate) fn is_bad_input(&self) -> bool {
        match &*self.0 {
            Cause::Plan(error) => error.is_bad_input(),
            Cause::Run(run::Error::Cluster(error)) => error.is_bad_input(),
            Cause::Report(report::Error::Write(..) | report::Error::Replace(..))
            | Cause::Run(_)
            | Cause::Keeper(_)
            | Cause::Unfinished(_)
            | Cause::System(_) => false,
            Cause::Usage(_) | Cause::Catalog(_) | Cause::Report(_) => true,
        }
    }
}

macro_rules! wrap {
    ($($variant:ident($inner:ty)),*) => {$(
        #[doc(hidden)]
        impl From<$inner> for Error {
            fn from(cause: $inner) -> Self {
                Self(Box::new(Cause::$variant(cause)))
            }
        }
    )*};
}
wrap!(Catalog(catalog::Error), Report(report::Error), Run(run::Error), Plan(rollcheck_plan::Error));

#[doc(hidden)]
impl From<rollcheck_explain::Error> for Error {
    fn from(cause: rollcheck_explain::Error) -> Self {
        use rollcheck_explain::Error::{Empty, Invalid, NoSuchSet, NotListed, Refused, Unreadable};
        match cause {
            Empty | NoSuchSet { .. } => Self::usage(report::plain(&cause.to_string())),
            NotListed => Self::keeper(cause.to_string()),
            Refused { act, cause } => run::Error::Refused { act, cause }.into(),
            Unreadable(cause) => catalog::Error::from(cause).into(),
            Invalid(mistake) => catalog::Error::from(mistake).into(),
        }
    }
}

#[doc(hidden)]
impl From<backend::Error> for Error {
    fn from(cause: backend::Error) -> Self {
        run::Error::from(cause).into()
    }
}

#[doc(hidden)]
impl From<rollcheck_scenario::text::Error> for Error {
    fn from(cause: rollcheck_scenario::text::Error) -> Self {
        catalog::Error::from(cause).into()
    }
}
