//! Passes on what the library has to tell its user.

use std::sync::atomic::{AtomicBool, Ordering};

use tracing::field::Field;
use tracing::subscriber::Interest;
use tracing::{Dispatch, Event, Level, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::app::console;

static PROFILES: AtomicBool = AtomicBool::new(false);

/// The flag of each command that draws a crowd.
#[derive(clap::Args, Clone)]
pub struct ProfileFlag {
    /// While a crowd is drawn, print a line each second: times, levels of detail, the clip cache and memory
    #[arg(long)]
    profile: bool,
}

impl ProfileFlag {
    pub fn obey(&self) {
        PROFILES.store(self.profile, Ordering::Relaxed);
    }
}

/// Hands each message on, with whether it is a warning.
struct Listener<F>(F);

impl<S: Subscriber, F: Fn(bool, String) + 'static> Layer<S> for Listener<F> {
    fn register_callsite(&self, _: &Metadata) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, metadata: &Metadata, _: Context<S>) -> bool {
        metadata.target().starts_with("throng")
            && (*metadata.level() <= Level::INFO || PROFILES.load(Ordering::Relaxed))
    }

    fn on_event(&self, event: &Event, _: Context<S>) {
        let (mut message, mut hint) = (String::new(), String::new());
        event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| match field.name() {
            "setting" => hint = format!(". --{value:?} gives another"),
            _ => message = format!("{value:?}"),
        });
        self.0(*event.metadata().level() <= Level::WARN, message + &hint);
    }
}

/// `hear` gets each message, after whether it is a warning.
pub fn listener(hear: impl Fn(bool, String) + Send + Sync + 'static) -> Dispatch {
    tracing_subscriber::registry().with(Listener(hear)).into()
}

/// Has all messages printed.
pub fn start() {
    let print = |is_warning, message| if is_warning { console::warn(message) } else { console::note(message) };
    tracing::dispatcher::set_global_default(listener(print)).ok();
}
