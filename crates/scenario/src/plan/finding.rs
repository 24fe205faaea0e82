//! Something wrong in a user's file, where it is, and what to do.

use serde::Serialize;

/// These words are stable: scripts match on them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    NeedsCheckout,
    NeedsClusters,
    NeedsParameters,
    RenderFailed,
    NoApplications,
    TemplateSyntax,
    UnresolvedParameter,
    DuplicateName,
    InvalidName,
    IgnoredField,
    WrongType,
    MissingField,
    PartialCheck,
    NoRollout,
    InvalidOperator,
    InvalidMaxUpdate,
    Unmatched,
    SeveralSteps,
    EmptyStep,
    NearMiss,
    AutomatedOff,
    InvalidWindow,
    WideWindow,
    KnownFault,
    Intent,
    IntentHolds,
    CommonFaults,
    SourceError,
    NotRendered,
    CrdOrder,
    ProjectRefuses,
    ProgressiveSyncsOff,
    NoEffect,
    NeverHealthy,
    PassedOver,
    DeletesApplication,
    DeletesData,
    StrategyChanged,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Info,
}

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
}

impl Place {
    pub fn error(self, code: Code, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        let (message, fix) = (message.into(), fix.into());
        Finding { code, severity: Severity::Error, message, fix, place: self, fixture: None, fault: None }
    }

    pub fn warning(self, code: Code, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        self.error(code, message, fix).at(Severity::Warning)
    }
}

impl Finding {
    pub fn at(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }
}

rollcheck_core::display_as_serialized!(Code, Severity);
