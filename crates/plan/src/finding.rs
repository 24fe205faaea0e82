//! Something wrong in a user's file, where it is, and what to do.

use rollcheck_scenario::register::Standing;
use serde::Serialize;

use crate::{Code, Severity};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub fix: String,
    #[serde(flatten)]
    pub place: Place,
    /// The bundled fixture that shows a known fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixture: Option<String>,
    /// That fault's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// What upstream makes of that fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
}

impl Place {
    /// A finding here, with the code's usual severity.
    pub fn finding(self, code: Code, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        let (message, fix) = (message.into(), fix.into());
        Finding {
            code,
            severity: code.severity(),
            message,
            fix,
            place: self,
            fixture: None,
            fault: None,
            standing: None,
        }
    }
}

impl Finding {
    /// The same finding, at another severity than its code's.
    pub fn at(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }
}
