//! Tells of connections that come and go, in so few lines that no peer can fill a log.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::app::console;
use crate::drive::net::Fault;

const GAP: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Journal {
    /// As of the last line.
    connected: usize,
    written: Option<Instant>,
    /// Since the last line.
    ended: BTreeMap<Fault, usize>,
}

impl Journal {
    pub fn record(&mut self, connected: usize, ended: &BTreeMap<Fault, usize>) {
        ended.iter().for_each(|(&fault, count)| *self.ended.entry(fault).or_default() += count);
        let has_news = connected != self.connected || !self.ended.is_empty();
        if has_news && self.written.is_none_or(|written| written.elapsed() >= GAP) {
            let causes = self.ended.iter().map(|(fault, count)| format!("; {count} gone: {fault}"));
            console::note(format_args!("{connected} connected{}", causes.collect::<String>()));
            *self = Self { connected, written: Some(Instant::now()), ended: BTreeMap::new() };
        }
    }
}
