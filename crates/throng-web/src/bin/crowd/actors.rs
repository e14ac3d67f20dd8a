//! Calls that take many actors at once, so that the page crosses into the module once for all of them.

use throng::glam::DVec3;
use throng::graph::{Graph, Play};
use throng::{ActorMut, CrowdError, KindId, Placement};
use throng_web::Thrown;
use wasm_bindgen::prelude::*;

use crate::Crowd;
use crate::columns::{Column, Placements, actor, handle};

#[wasm_bindgen]
impl Crowd {
    /// Each starts elsewhere in its clip.
    pub fn spawn(&mut self, kind: u32, count: usize, placements: Placements) -> Thrown<Vec<f64>> {
        let change = placements.changes(count)?;
        let placements = Vec::from_iter((0..count).map(|index| change(index, Placement::default())));
        let actors = self.crowd.spawn_many(self.kind(kind)?, &placements)?;
        for &actor in &actors {
            let turns = actor.index() as f64 * std::f64::consts::GOLDEN_RATIO;
            self.crowd.actor(actor)?.set_phase(turns.fract() as f32)?;
        }
        Ok(actors.into_iter().map(handle).collect())
    }

    /// Their walkers leave.
    pub fn despawn(&mut self, actors: &[f64]) -> Thrown {
        self.check(actors)?;
        for &handle in actors {
            let actor = actor(handle)?;
            // It was there a moment ago, so this fails only for one that is listed twice.
            self.crowd.despawn(actor).ok();
            self.walkers.iter_mut().try_for_each(|walkers| walkers.dismiss(actor))?;
        }
        Ok(())
    }

    /// What the placements leave out stays as it is.
    pub fn place(&mut self, actors: &[f64], placements: Placements) -> Thrown {
        let change = placements.changes(actors.len())?;
        let placed = |(index, &handle)| {
            let actor = actor(handle)?;
            Ok((actor, change(index, self.crowd.placement(actor)?)))
        };
        let placed = actors.iter().enumerate().map(placed).collect::<Thrown<Vec<_>>>()?;
        if let Some(walkers) = self.walkers.as_mut().filter(|_| placements.has_positions()) {
            placed.iter().try_for_each(|(actor, placement)| walkers.put(*actor, placement.position))?;
        }
        Ok(self.crowd.place_many(&placed)?)
    }

    /// A parameter of their graphs.
    #[wasm_bindgen(js_name = setFloat)]
    pub fn set_float(&mut self, actors: &[f64], name: &str, values: &[f64]) -> Thrown {
        let values = Column::<1>::new("the values", values, actors.len())?;
        let find = |crowd: &_, kind| Ok(graph(crowd, kind)?.float(name)?);
        self.each_with(actors, find, |index, actor, it| actor.set(it, values.row(index)[0] as f32).map(drop))
    }

    /// Likewise.
    #[wasm_bindgen(js_name = setBool)]
    pub fn set_bool(&mut self, actors: &[f64], name: &str, value: bool) -> Thrown {
        let find = |crowd: &_, kind| Ok(graph(crowd, kind)?.bool(name)?);
        self.each_with(actors, find, |_, actor, it| actor.set(it, value).map(drop))
    }

    /// Likewise.
    pub fn trigger(&mut self, actors: &[f64], name: &str) -> Thrown {
        let find = |crowd: &_, kind| Ok(graph(crowd, kind)?.trigger(name)?);
        self.each_with(actors, find, |_, actor, it| actor.trigger(it).map(drop))
    }

    /// A state of their graphs, or else the first.
    pub fn enter(&mut self, actors: &[f64], name: Option<String>, fade: f32) -> Thrown {
        let find = |crowd: &_, kind| {
            let graph = graph(crowd, kind)?;
            Ok(graph.state(name.as_deref().or(graph.states().next()).unwrap_or_default())?)
        };
        self.each_with(actors, find, |_, actor, it| actor.enter(it, fade).map(drop))
    }

    /// A clip, in the place of their graphs.
    pub fn play(&mut self, actors: &[f64], name: &str, fade: f32, rate: f32, holds: bool) -> Thrown {
        let find = |crowd: &throng::Crowd, kind| Ok(Play::new(crowd.clip(kind, name)?).rate(rate));
        self.each_with(actors, find, |_, actor, it| actor.play(if holds { it.hold() } else { it }, fade).map(drop))
    }

    /// From 0 to 1.
    #[wasm_bindgen(js_name = setPhase)]
    pub fn set_phase(&mut self, actors: &[f64], phases: &[f64]) -> Thrown {
        let phases = Column::<1>::new("the phases", phases, actors.len())?;
        self.each(actors, |index, actor| actor.set_phase(phases.row(index)[0] as f32).map(drop))
    }

    /// With none, it is taken off.
    #[wasm_bindgen(js_name = setTint)]
    pub fn set_tint(&mut self, actors: &[f64], colours: Option<Vec<f64>>) -> Thrown {
        let colours = colours.as_ref().map(|it| Column::new("the colours", it, actors.len())).transpose()?;
        let colour = |index| colours.as_ref().map(|it| DVec3::from(it.row(index)).as_vec3());
        self.each(actors, |index, actor| actor.set_tint(colour(index)).map(drop))
    }

    /// Any whole number names a dye.
    #[wasm_bindgen(js_name = setDye)]
    pub fn set_dye(&mut self, actors: &[f64], dyes: Option<Vec<f64>>) -> Thrown {
        let dyes = dyes.as_ref().map(|it| Column::<1>::new("the dyes", it, actors.len())).transpose()?;
        let dye = |index| dyes.as_ref().map(|it| it.row(index)[0].rem_euclid(throng::limits::DYES.into()) as u8);
        self.each(actors, |index, actor| actor.set_dye(dye(index)).map(drop))
    }

    /// Hidden actors cost nothing.
    #[wasm_bindgen(js_name = setVisible)]
    pub fn set_visible(&mut self, actors: &[f64], visible: bool) -> Thrown {
        self.each(actors, |_, actor| {
            actor.set_visible(visible);
            Ok(())
        })
    }

    /// To their events.
    pub fn subscribe(&mut self, actors: &[f64], subscribed: bool) -> Thrown {
        self.each(actors, |_, actor| {
            actor.subscribe(subscribed);
            Ok(())
        })
    }
}

fn graph(crowd: &throng::Crowd, kind: KindId) -> Thrown<Graph> {
    crowd.graph(kind)?.ok_or_else(|| JsError::new("the kind has no graph"))
}

impl Crowd {
    pub(crate) fn check(&mut self, actors: &[f64]) -> Thrown {
        self.each(actors, |_, _| Ok(()))
    }

    fn each(&mut self, actors: &[f64], change: impl Fn(usize, &mut ActorMut) -> Result<(), CrowdError>) -> Thrown {
        self.each_with(actors, |_, _| Ok(()), |index, actor, ()| change(index, actor))
    }

    /// `find` looks a name up, once for each kind. A stale handle or a wrong name changes nobody.
    fn each_with<T: Copy>(
        &mut self,
        actors: &[f64],
        find: impl Fn(&throng::Crowd, KindId) -> Thrown<T>,
        change: impl Fn(usize, &mut ActorMut, T) -> Result<(), CrowdError>,
    ) -> Thrown {
        let (mut known, mut found) = (Vec::<(KindId, T)>::new(), Vec::with_capacity(actors.len()));
        for &handle in actors {
            let actor = actor(handle)?;
            let kind = self.crowd.actor_kind(actor)?;
            let at = known.iter().position(|it| it.0 == kind).unwrap_or(known.len());
            if at == known.len() {
                known.push((kind, find(&self.crowd, kind)?));
            }
            found.push((actor, known[at].1));
        }
        let mut each = found.into_iter().enumerate();
        Ok(each.try_for_each(|(index, (actor, it))| change(index, &mut self.crowd.actor(actor)?, it))?)
    }
}
