//! Reads a graph from TOML. `docs/graphs.md` describes the format.

use toml::{Spanned, Value};

use super::allowed::Allowed;
use super::builder::PARAMETERS;
use super::describe::Text;
use super::tables::{
    EventTable, File, Header, LayerTable, Mode, Name, OneShotTable, SampleTable, StateTable, TransitionTable, Travel,
};
use super::{DEFAULT_FADE, Graph, GraphBuilder, GraphError, GraphLayer, Mask, RootMotion, Sample, State, Transition};
use crate::asset::{Character, ClipEvent};
use crate::toml_text::{List, Source};

const VERSION: i64 = 1;
/// Bytes of text.
const LONGEST: usize = 1 << 20;
/// Conditions over all transitions. A table that leads from several states has its own for each.
const CONDITIONS: usize = 1 << 16;

impl Graph {
    /// Reads a graph from the text of a TOML file. An error gives its line, and the nearest names.
    pub fn from_toml(character: &Character, text: &str) -> Result<Self, GraphError> {
        character.validate()?;
        GraphError::check_count("bytes in the graph's text", text.len(), LONGEST)?;
        let source = Source::new(text);
        let unread = |(message, line): (String, _)| syntax(message).at(line);
        match source.parse::<Header>().map_err(unread)?.version {
            Some(version) if *version.get_ref() == VERSION => {}
            Some(version) => {
                let error = GraphError::Version { found: *version.get_ref(), supported: VERSION };
                return Err(error.at(source.line(&version)));
            }
            None => return Err(syntax(format!("the graph has no version. Make `version = {VERSION}` its first line"))),
        }
        let file: File = source.parse().map_err(unread)?;
        GraphError::check_count("parameters", file.parameters.len(), PARAMETERS)?;
        let conditions = |table: &TransitionTable| {
            table.from.get_ref().0.len().saturating_mul(table.when.as_ref().map_or(1, |it| it.get_ref().0.len().max(1)))
        };
        let conditions = file.transition.iter().map(conditions).fold(0, usize::saturating_add);
        GraphError::check_count("transitions and conditions", conditions, CONDITIONS)?;
        let mut builder = Self::builder(character);
        let mut parameters: Vec<_> = file.parameters.iter().collect();
        parameters.sort_by_key(|(_, value)| value.span().start);
        for (name, value) in parameters {
            builder = declare(builder, name, value.get_ref()).map_err(|error| error.at(source.line(value)))?;
        }
        builder.start = file.start.as_ref().map(|start| source.text(start));
        for table in &file.state {
            let name = source.text(&table.name);
            builder.states.push((name.clone(), name.read(|_| source.state(table))?));
        }
        for table in &file.transition {
            builder.transitions.extend(source.transitions(table)?);
        }
        for table in &file.layer {
            builder.layers.push(source.layer(character, table)?);
        }
        let event = |table: EventTable| (source.text(&table.clip), ClipEvent { name: table.name, time: table.time });
        builder.events = file.event.into_iter().map(event).collect();
        builder.build()
    }
}

fn syntax(message: impl Into<String>) -> GraphError {
    GraphError::Syntax { message: message.into() }
}

fn declare<'a>(builder: GraphBuilder<'a>, name: &str, value: &Value) -> Result<GraphBuilder<'a>, GraphError> {
    match *value {
        Value::Integer(initial) => Ok(builder.float(name, initial as f32)),
        Value::Float(initial) => {
            Allowed::Finite.check("parameter's first value", initial as f32)?;
            Ok(builder.float(name, initial as f32))
        }
        Value::Boolean(initial) => Ok(builder.bool(name, initial)),
        Value::String(ref word) if word == "trigger" => Ok(builder.trigger(name)),
        _ => Err(GraphError::broken("parameter", name, r#"must be set to a number, true, false or "trigger""#)),
    }
}

impl Source<'_> {
    fn text(&self, name: &Name) -> Text {
        Text { text: name.get_ref().clone(), line: self.line(name) }
    }

    fn texts(&self, list: &Spanned<List<String>>) -> Vec<Text> {
        list.get_ref().0.iter().map(|text| Text { text: text.clone(), line: self.line(list) }).collect()
    }

    fn sample(&self, clip: &Name, rate: Option<f32>, speed: Option<f32>) -> Sample {
        Sample { clip: self.text(clip), at: None, rate: rate.unwrap_or(1.0), speed }
    }

    fn placed_sample(&self, table: &SampleTable) -> Result<Sample, GraphError> {
        let sample = self.sample(&table.clip, table.rate, table.speed);
        match table.at.as_ref().map(|at| at.0.as_slice()) {
            None => Ok(sample),
            Some(&[value]) => Ok(sample.at(value)),
            Some(&[x, y]) => Ok(sample.at_2d(x, y)),
            Some(_) => Err(syntax("`at` must be one number or two").at(sample.clip.line)),
        }
    }

    fn state(&self, table: &StateTable) -> Result<State, GraphError> {
        let state = match (&table.clip, &table.blend, &table.samples) {
            (Some(clip), None, None) => State::clip(self.sample(clip, table.rate, table.speed)),
            (None, Some(blend), Some(samples)) if table.rate.or(table.speed).is_none() => {
                if !(1..=2).contains(&blend.get_ref().0.len()) {
                    return Err(syntax("`blend` must name one parameter or two").at(self.line(blend)));
                }
                let samples: Result<Vec<_>, _> = samples.iter().map(|table| self.placed_sample(table)).collect();
                State::new(self.texts(blend), samples?)
            }
            _ => {
                let fault = "must have either `clip`, or both `blend` and `samples`. `rate` and `speed` go with a clip";
                return Err(GraphError::broken("state", table.name.get_ref(), fault));
            }
        };
        let StateTable { hold, is_final, short_steps, root_motion, .. } = *table;
        let root_motion = root_motion.map(|travel| match travel {
            Travel::Keep => RootMotion::Keep,
            Travel::Remove => RootMotion::Remove,
            Travel::Drive => RootMotion::Drive,
        });
        Ok(State { hold, is_final, short_steps, root_motion, fade: table.fade.unwrap_or(DEFAULT_FADE), ..state })
    }

    /// One for each state that the table leads from.
    fn transitions(&self, table: &TransitionTable) -> Result<Vec<Transition>, GraphError> {
        if table.from.get_ref().0.is_empty() {
            return Err(syntax(r#"`from` names no state. For any state, write "*""#).at(self.line(&table.from)));
        }
        let transition = |from: Text| Transition {
            from: (from.text != "*").then_some(from),
            to: self.text(&table.to),
            when: table.when.as_ref().map(|when| self.texts(when)).unwrap_or_default(),
            at_end: table.at_end,
            after: table.after,
            fade: table.fade.unwrap_or(DEFAULT_FADE),
        };
        Ok(self.texts(&table.from).into_iter().map(transition).collect())
    }

    fn layer(&self, character: &Character, spanned: &Spanned<LayerTable>) -> Result<GraphLayer, GraphError> {
        let (table, line) = (spanned.get_ref(), self.line(spanned));
        if table.clip.is_none() && (table.one_shots.is_empty() || table.rate.is_some()) {
            return Err(syntax("a layer needs a `clip` to loop, or `one_shots`. `rate` goes with a clip").at(line));
        }
        // Here the line of each joint is still known.
        let weighted = table.joints.iter().map(|(joint, weight)| Text { text: joint.clone(), line: self.line(weight) });
        for joint in table.mask.iter().flat_map(|mask| self.texts(mask)).chain(weighted) {
            joint.read(|name| character.find_joint(name))?;
        }
        let subtrees = table.mask.iter().flat_map(|mask| &mask.get_ref().0);
        let mask = subtrees.fold(Mask::default(), |mask, joint| mask.with_subtree(joint, 1.0));
        let mask = table.joints.iter().fold(mask, |mask, (joint, weight)| mask.with_joint(joint, *weight.get_ref()));
        let one_shot = |shot: &OneShotTable| (self.text(&shot.trigger), self.sample(&shot.clip, shot.rate, None));
        let empty = match table.mode {
            None | Some(Mode::Replace) => GraphLayer::replace(),
            Some(Mode::Add) => GraphLayer::add(),
            Some(Mode::AddFromRest) => GraphLayer::add_from_rest(),
        };
        Ok(GraphLayer {
            mask: (table.mask.is_some() || !table.joints.is_empty()).then_some(mask),
            weight: table.weight.unwrap_or(1.0),
            weight_from: table.weight_from.as_ref().map(|name| self.text(name)),
            looping: table.clip.as_ref().map(|clip| self.sample(clip, table.rate, None)),
            one_shots: table.one_shots.iter().map(one_shot).collect(),
            fade: table.fade.unwrap_or(DEFAULT_FADE),
            line,
            ..empty
        })
    }
}
