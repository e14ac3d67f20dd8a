//! The log of clip events, such as footsteps.

use std::collections::VecDeque;

use egui::{Align2, Context};

use crate::app::console::plain;
use crate::scene::{Member, Scene};
use crate::{ActorId, Crowd};

const LINES: usize = 12;
/// In a blend every gait has its footsteps, and only the heaviest's are heard.
const AUDIBLE: f32 = 0.5;

#[derive(Default)]
pub struct EventLog {
    subscribed: Vec<ActorId>,
    lines: VecDeque<String>,
}

impl EventLog {
    /// Subscribes to these members, and to no others.
    pub fn listen(&mut self, crowd: &mut Crowd, members: &[Member]) {
        let wanted: Vec<ActorId> = members.iter().map(|member| member.actor).collect();
        let leaving = self.subscribed.iter().filter(|actor| !wanted.contains(actor)).map(|&actor| (actor, false));
        let joining = wanted.iter().filter(|actor| !self.subscribed.contains(actor)).map(|&actor| (actor, true));
        for (actor, subscribed) in leaving.chain(joining) {
            if let Ok(mut actor) = crowd.actor(actor) {
                actor.subscribe(subscribed);
            }
        }
        self.subscribed = wanted;
    }

    pub fn show(&mut self, context: &Context, scene: &Scene) {
        for event in scene.crowd.events().iter().filter(|event| event.weight >= AUDIBLE) {
            let Some(index) = scene.members.iter().position(|member| member.actor == event.actor) else { continue };
            self.lines.push_back(format!("{:>8.2} s  actor {index:<5} {}", event.seconds, plain(&event.name)));
        }
        self.lines.drain(..self.lines.len().saturating_sub(LINES));
        super::panel(context, "events", Align2::LEFT_BOTTOM, |ui| {
            ui.set_width(270.0);
            ui.strong("Events of the picked and the nearest actors");
            for line in &self.lines {
                ui.monospace(line);
            }
            if self.lines.is_empty() {
                let characters = scene.roles.iter().filter_map(|role| scene.crowd.character(role.kind).ok());
                let any = characters.flat_map(|character| &character.clips).any(|clip| !clip.events.is_empty());
                ui.label(if any {
                    "None yet."
                } else {
                    "The clips have no events of their own. --graph can add some."
                });
            }
        });
    }
}
