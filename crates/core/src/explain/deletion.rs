//! What keeps a deletion from ending.

use super::application::Case;
use super::{Finding, State};
use crate::history::{Phase, ResultCode};

/// Kubernetes allows no longer value in a label.
const LABEL_LENGTH: usize = 63;
/// Parents that are each other's children must not be followed for ever.
const DEEPEST: usize = 8;
const NO_FINALIZERS: &str = r#"{"metadata":{"finalizers":null}}"#;

impl Case<'_> {
    pub fn deletion(&self) -> Finding {
        let mut case = *self;
        for _ in 0..DEEPEST {
            if let Some(finding) = case.own_obstacle_to_deletion() {
                return finding;
            }
            let mut children = case.app.children.iter().filter_map(|(_, key)| self.context.dump.child(key));
            let Some(child) = children.find(|child| child.view.deleting) else { break };
            case = Case { app: child, entry: None, ..case };
        }
        case.soon("is being deleted")
    }

    fn own_obstacle_to_deletion(&self) -> Option<Finding> {
        let (app, view) = (self.app, &self.app.view);
        let stuck = |words: &str| self.says(State::Stuck, format!("cannot be deleted, since {words}."));
        let has_hook = app.finalizers.iter().any(|own| own.contains("-delete-finalizer"));
        let says = |words: &str| view.conditions.iter().any(|own| own.contains(words));
        let error = self.condition("DeletionError");
        if error.is_some_and(|own| own.contains("app project") && own.contains("not found")) {
            let finding = stuck(&format!("its project {} has gone", view.project))
                .fault("removed-project-blocks-deletion");
            return Some(finding.advise(format!(
                "Create the project {} again, as it was, until the application has gone.",
                view.project
            )));
        }
        if has_hook && says("unable to find destination server") {
            let finding = stuck("its deletion hook is for a cluster that has been removed")
                .fault("removed-cluster-blocks-deletion");
            return Some(self.without_finalizers(finding));
        }
        if has_hook && self.name().len() > LABEL_LENGTH && says("must be no more than 63") {
            return Some(
                self.without_finalizers(
                    stuck("its name is too long for the label of its deletion hook")
                        .fault("long-name-blocks-deletion"),
                ),
            );
        }
        if view.operation.is_some() && app.began <= app.deleted && self.has_hung() {
            return Some(self.terminate(
                stuck("a sync that began earlier is still running").fault("running-sync-blocks-deletion"),
            ));
        }
        if app.asks_to_confirm {
            return Some(self.confirm("delete a resource"));
        }
        if !self.has_hung() {
            return None;
        }
        if let Some(error) = error {
            return Some(
                self.says(
                    State::Unknown,
                    format!("is being deleted, and Argo CD reports an error, which may pass: {error}"),
                )
                .advise("Take another dump in a minute."),
            );
        }
        let hook = app.live_hooks.first().filter(|_| view.operation.is_none())?;
        // A sync takes its finalizer off a hook when it sees that end, and this one failed before it did.
        let results = view.results();
        let has_failed = results.iter().any(|own| own.status == ResultCode::SyncFailed);
        let left = results.iter().find(|own| own.key.name() == hook && own.phase == Phase::Running);
        if let Some(left) = left.filter(|_| has_failed) {
            let finding =
                stuck(&format!("a sync that failed has left its finalizer on the hook {}", left.key));
            let namespace = format!("--namespace={}", left.key.namespace());
            return Some(finding.fault("hook-finalizer-blocks-deletion").run(
                "Take it off, on the cluster that the hook is on:",
                &["kubectl", "patch", left.key.kind(), hook, &namespace, "--type=merge", "-p", NO_FINALIZERS],
            ));
        }
        let finding = self.says(
            State::Unknown,
            format!("is being deleted, and its hook {hook} is still there, running or held by a finalizer."),
        );
        Some(finding.advise("Look at that hook's status and finalizers. If it has `argocd.argoproj.io/hook-finalizer`, this is the fault hook-finalizer-blocks-deletion."))
    }

    fn without_finalizers(&self, finding: Finding) -> Finding {
        let namespace = format!(
            "--namespace={}",
            Some(&*self.app.id.namespace).filter(|own| !own.is_empty()).unwrap_or("argocd")
        );
        let command =
            ["kubectl", "patch", "application", self.name(), &namespace, "--type=merge", "-p", NO_FINALIZERS];
        finding.run("To give up its hook, and leave any resources that it still has:", &command)
    }
}
