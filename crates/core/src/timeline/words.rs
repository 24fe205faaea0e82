//! An event in a few words.

use crate::history::{Application, Claim, Control, Ending, Event, Header, Key, Purpose, Verb, text};

pub fn describe(header: &Header, event: &Event) -> String {
    let object = |key: &Key| match header.short(key.name()) {
        name if name == header.id => key.kind().to_owned(),
        name => Key::new(key.api(), key.kind(), "", name).to_string(),
    };
    match event {
        Event::Step { summary, .. } => format!("the step `{summary}` begins"),
        Event::Commit { name, .. } => format!("commit {name}"),
        Event::Edit { key, verb: Verb::Apply, .. } => format!("apply {}", object(key)),
        Event::Edit { key, verb: Verb::Patch, .. } => format!("patch {}", object(key)),
        Event::Edit { key, verb: Verb::Delete, .. } => format!("delete {}", object(key)),
        Event::Decide { target, fate } => format!("{fate} {}", header.short(target)),
        Event::Control { controller, act: Control::Pause } => format!("pause {controller}"),
        Event::Control { controller, act: Control::Resume } => format!("resume {controller}"),
        Event::Control { controller, act: Control::Restart } => format!("restart {controller}"),
        Event::Lag { controller, kind, behind: true } => format!("{controller} lags on {kind}"),
        Event::Lag { controller, kind, behind: false } => format!("{controller} catches up on {kind}"),
        Event::Git { reachable: false } => "git goes away".to_owned(),
        Event::Git { reachable: true } => "git comes back".to_owned(),
        Event::Cli { args, exit, .. } => {
            let words: Vec<&str> = args.iter().map(|word| header.short(word)).collect();
            format!("argocd {} exits {exit}", words.join(" "))
        }
        Event::BarrierBegan { purpose: Purpose::Announce } => "Argo CD is told of a change".to_owned(),
        Event::BarrierBegan { purpose: Purpose::Nudge } => "Argo CD is nudged to reconcile".to_owned(),
        Event::Witnessed => "Argo CD answers a witness, and so is not busy".to_owned(),
        Event::BarrierEnded => "Argo CD has reconciled everything".to_owned(),
        Event::Settled => "nothing moves any more, however often Argo CD reconciles".to_owned(),
        Event::Expect { about, want, got, .. } => format!("{about} is {}, and should {want}", text(got)),
        Event::Undeclared { kind, name } => format!("nothing declares {kind}/{}", header.short(name)),
        Event::NeverMatched { probe, .. } => format!("{probe} never matched anything"),
        Event::Rendered(rendering) if rendering.failed => {
            format!("{} does not render", header.short(&rendering.application))
        }
        Event::Rendered(rendering) => {
            format!("{} renders {} objects", header.short(&rendering.application), rendering.objects.len())
        }
        Event::Application(view) => format!("{} is {}", header.short(&view.name), state(view)),
        Event::Set(set) => match &set.error {
            Some(error) => format!("the set {} reports: {error}", header.short(&set.name)),
            None => format!("the set {} has {} steps", header.short(&set.name), set.strategy.steps.len()),
        },
        Event::Claim { application, status } => {
            format!(
                "the set calls {} {}",
                header.short(application),
                status.as_ref().map_or("nothing", Claim::as_str)
            )
        }
        Event::Project(project) => format!("the project has {} sync windows", project.windows.len()),
        Event::Object(live) if live.deleting => format!("{} is being deleted", object(&live.key)),
        Event::Object(live) => format!("{} is written", object(&live.key)),
        Event::Gone { key, .. } => format!("{} is gone", object(key)),
        Event::Kind { kind, served: true, .. } => format!("the cluster serves {kind}"),
        Event::Kind { kind, served: false, .. } => format!("the cluster does not serve {kind}"),
        Event::Gap { stream, cause } => format!("the watch of {stream} loses events: {cause}"),
        Event::End { ending: Ending::Crashed { controller, .. } } => format!("the {controller} has crashed"),
        Event::End { .. } => "the run ends".to_owned(),
    }
}

fn state(view: &Application) -> String {
    let known = |word: &'_ str| if word.is_empty() { "Unknown".to_owned() } else { word.to_owned() };
    let mut words = format!("{} and {}", known(view.sync.as_str()), known(view.health.as_str()));
    if let Some(request) = &view.operation {
        let who = if request.username.is_empty() { "auto-sync or a direct write" } else { &request.username };
        words += &format!(", with a sync asked for by {who}");
    }
    if let Some(state) = &view.state {
        words += &format!("; operationState says {}: {}", state.phase, state.message);
    }
    words.trim_end_matches([':', ' ']).to_owned()
}
