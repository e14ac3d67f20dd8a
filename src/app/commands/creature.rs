//! `throng creature`: writes a generated character. It needs no GPU.

use std::path::PathBuf;

use anyhow::Result;

use crate::app::console;
use crate::creature::{Plan, generate};
use crate::files::{self, Format, ModelFile};

#[derive(clap::Args)]
pub struct Arguments {
    /// The kind of body
    #[arg(long, value_enum, default_value_t = Body::Random)]
    plan: Body,
    /// Each seed gives another character, and always the same one
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The .glb or .dae file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Body {
    /// A dressed person
    Person,
    /// A four-legged animal
    Quadruped,
    /// A six-legged bug
    Hexapod,
    /// An alien with one to six pairs of legs
    Random,
}

pub fn run(Arguments { plan, seed, out }: &Arguments) -> Result<()> {
    files::check(out).and(Format::of(out))?;
    let plan = match plan {
        Body::Person => Plan::Person,
        Body::Quadruped => Plan::Quadruped,
        Body::Hexapod => Plan::Hexapod,
        Body::Random => Plan::Random,
    };
    let character = generate(plan, *seed);
    ModelFile::new(out, &character)?.write()?;
    let clips: Vec<_> = character.clips.iter().map(|clip| clip.name.as_str()).collect();
    console::note(format_args!("wrote {out:?}: {}, with the clips {}", character.name, clips.join(", ")));
    Ok(())
}
