//! A scene with its models and tracks loaded, of which any number of films can be taken.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::arrays::{self, Arrays};
use super::device::device;
use super::footage::{Footage, Rig, Stream};
use super::keywords::{self, Keywords};
use super::settings::Settings;
use super::staging::Staging;
use super::wording::TABLE;
use crate::app::flags::casting::Casting;
use crate::app::flags::figure::FigureFlags;
use crate::app::flags::film::{self, Timing};
use crate::app::flags::run::RunFlags;
use crate::app::flags::tracks::{TrackFlags, read_walls};
use crate::app::progress::Progress;
use crate::film::{Captioner, Destination, Film};
use crate::scene::{Live, Model, Row, Storey};
use crate::sim::Area;

/// The keywords that mean nothing where the caller says who is where.
const CASTING_A_CROWD: [&str; 7] = ["actors", "scene", "graph", "size_variation", "looks", "no_stare", "shots"];
/// Nor do these, to a stream.
const TIMED_OR_SEATED: [&str; 6] = ["time", "seconds", "frames", "speed", "place", "play"];
/// That a run gives: as many as a table of tracks may have.
const MOST_ROWS: usize = 100_000_000;

/// A scene with its models and tracks loaded. It needs no device until something is drawn, and a clone costs little.
///
/// A call's keywords take the place of those that it was made with. Each film is staged anew, as the program stages it.
#[derive(Clone)]
pub struct Production {
    files: Vec<PathBuf>,
    /// Of a scene file that isn't among them.
    text: Option<String>,
    keywords: Keywords,
    models: Arc<[Model]>,
    tracks: Vec<Arc<(TrackFlags, Vec<Storey>)>>,
}

/// Where tracks are read from.
pub enum Source {
    /// In any format that `throng replay` reads.
    File(PathBuf),
    /// As [`table`](super::table()) gives it.
    Table(Arc<[u8]>),
}

impl Production {
    /// `files` are models and any scene file. `tables` is JSON with what a scene file would have.
    pub fn new(files: Vec<PathBuf>, tables: Option<&str>, keywords: Keywords) -> Result<Self> {
        let as_toml = |json| toml::to_string(&serde_json::from_str::<toml::Table>(json)?).map_err(anyhow::Error::from);
        let text = tables.map(as_toml).transpose().context("the scene isn't what a scene file could hold")?;
        let empty = Self { files, text, keywords, models: Arc::new([]), tracks: Vec::new() };
        Ok(Self { models: empty.settings(&empty.keywords)?.scene.load()?.into(), ..empty })
    }

    /// With more people. The keywords are the flags with which `throng replay` reads a file.
    pub fn with_tracks(&self, source: Source, keywords: &Keywords, progress: Progress) -> Result<Self> {
        let (name, table) = match source {
            Source::File(path) => (path, None),
            Source::Table(table) => (TABLE.into(), Some(table)),
        };
        let mut flags: TrackFlags = keywords::parse(keywords, &[name])?;
        let area = self.settings(&self.keywords)?.scene.file()?.and_then(|file| file.area);
        (flags.table, flags.walls) = (table, flags.walls.take().or(area));
        let storeys = flags.read(None, progress)?;
        Ok(Self { tracks: self.tracks.iter().cloned().chain([(flags, storeys).into()]).collect(), ..self.clone() })
    }

    /// One frame in memory, or if it `moves`, all that a video would have.
    pub fn footage(&self, keywords: &Keywords, moves: bool, progress: Progress) -> Result<Footage> {
        let staging = self.stage(keywords, progress)?;
        let (film, shot) = (staging.film_in_memory(staging.timing(moves)?, moves)?, staging.settings.shot()?);
        let title = staging.settings.figure.title().filter(|_| !self.tracks.is_empty() && !film.transparent);
        let (captioner, epoch, gpu) = (title.map(Captioner::new), *Storey::span(&staging.storeys).start(), device()?);
        let mut subject = staging.subject(&gpu)?;
        let shoot = film::begin(&film, &gpu, &mut *subject, &shot, progress)?;
        Ok(Footage(Rig { gpu, shoot, film, captioner, epoch }, subject))
    }

    /// Writes what `--out` would. It says what that was, and whether each frame got a file of its own.
    pub fn save(&self, path: &Path, keywords: &Keywords, progress: Progress) -> Result<(String, bool)> {
        let (destination, staging) = (Destination::new(path)?, self.stage(keywords, progress)?);
        let (Settings { film, figure, .. }, shot) = (&staging.settings, staging.settings.shot()?);
        let timing = staging.timing(film.moves(&destination))?;
        let plan = film.plan(destination, timing)?;
        let (captioner, gpu) = (if self.tracks.is_empty() { None } else { plan.captioner(figure)? }, device()?);
        Ok((plan.shoot(&gpu, (&mut *staging.subject(&gpu)?, &shot), captioner, progress)?, plan.has_many_files()))
    }

    /// With nobody in it but those whom the caller places. `area` is well-known text, or a file of it.
    pub fn stream(&self, keywords: &Keywords, area: Option<&str>, progress: Progress) -> Result<Stream> {
        ensure!(self.tracks.is_empty(), "the scene has tracks\n  Stream from one that has none.");
        let staging = self.stage(keywords, progress)?;
        refuse(&self.merged(keywords), CASTING_A_CROWD.iter().chain(&TIMED_OR_SEATED), "a stream")?;
        let timing = Timing::of_scene(0.0, staging.settings.fps, None);
        let film = Film { frames: 0..u32::MAX, ..staging.film_in_memory(timing, false)? };
        let given = area.map(read_walls).transpose()?.map(|(_, text)| text);
        let area = given.or(staging.settings.scene.file()?.and_then(|file| file.area));
        let area = area.as_deref().map(Area::from_wkt).transpose().context("the area")?;
        let ((set, light), shot, gpu) = (staging.surroundings()?, staging.settings.shot()?, device()?);
        let mut live = Live::new(staging.followers(&gpu)?, set.as_ref(), area.as_ref(), light)?;
        let shoot = film::begin(&film, &gpu, &mut live, &shot, progress)?;
        Ok(Stream(Rig { gpu, shoot, film, captioner: None, epoch: 0.0 }, live))
    }

    /// The columns that `throng simulate` writes, by its flags.
    pub fn simulate(&self, mut keywords: Keywords, progress: Progress) -> Result<Arrays> {
        let scene = self.settings(&self.merged(&keywords.remove_entry("seed").into_iter().collect()))?.scene;
        let run: RunFlags = keywords::parse(&keywords, &[])?;
        run.check()?;
        let file = scene.file()?.context("only a scene file's walkers can be simulated\n  Load one.")?;
        let walks = file.walks(scene.set.load(file.set.as_deref(), &scene.casting.import)?.as_ref())?;
        let mut all = Vec::new();
        let keep = |rows: &[Row]| {
            ensure!(
                all.len() + rows.len() <= MOST_ROWS,
                "there are over {MOST_ROWS} rows\n  Give fewer --seconds, or a lower --fps."
            );
            all.extend_from_slice(rows);
            Ok(())
        };
        run.simulate(&device()?, (walks, file.seed), Some(keep), progress)?;
        Ok(arrays::of_rows(&all))
    }

    fn merged(&self, keywords: &Keywords) -> Keywords {
        // A call's camera replaces the scene's, whichever way each is given.
        let cameras: [&[&str]; 2] = [&["camera"], &["eye", "target"]];
        let is_given = |names: &[&str]| names.iter().any(|name| keywords.contains_key(*name));
        let stays = |name: &str| !(0..2).any(|way| cameras[way].contains(&name) && is_given(cameras[1 - way]));
        self.keywords
            .iter()
            .filter(|(name, _)| stays(name))
            .chain(keywords)
            .map(|(a, b)| (a.clone(), b.clone()))
            .collect()
    }

    fn settings(&self, keywords: &Keywords) -> Result<Settings> {
        let mut settings: Settings = keywords::parse(keywords, &self.files)?;
        (settings.scene.text, settings.scene.casting.motion_vectors) = (self.text.clone(), settings.film.has_motion());
        Ok(settings)
    }

    fn stage(&self, keywords: &Keywords, progress: Progress) -> Result<Staging> {
        let merged = self.merged(keywords);
        let settings = self.settings(&merged)?;
        settings.scene.light.check()?;
        settings.scene.casting.profile.obey();
        match keywords::among::<FigureFlags>(&merged) {
            Some(name) if self.tracks.is_empty() => {
                bail!("`{name}` is given for a scene with no tracks\n  Add some, or leave it out.")
            }
            _ if !self.tracks.is_empty() => refuse(&merged, &CASTING_A_CROWD, "a scene with tracks")?,
            _ => {}
        }
        let is_recast = keywords::among::<Casting>(keywords).is_some() || keywords.contains_key("graph");
        let models = if is_recast { settings.scene.load()?.into() } else { self.models.clone() };
        settings.scene.seats.check(&models)?;
        let (column, mut storeys) = (settings.figure.options()?.column, Vec::new());
        for (flags, read) in self.tracks.iter().map(|it| &**it) {
            storeys.extend(if column.is_some() { flags.read(column.as_deref(), progress)? } else { read.clone() });
        }
        Ok(Staging { settings, models, storeys, rate: self.tracks.first().and_then(|tracks| tracks.0.video_rate()) })
    }
}

fn refuse<'a>(keywords: &Keywords, names: impl IntoIterator<Item = &'a &'a str>, what: &str) -> Result<()> {
    let found = names.into_iter().find(|name| keywords.contains_key(**name));
    found.map_or(Ok(()), |name| bail!("`{name}` is given for {what}, where it means nothing\n  Leave it out."))
}
