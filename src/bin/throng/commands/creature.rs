//! `throng creature`: writes a generated character. It needs no GPU.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use throng::creature::{Plan, generate};

use crate::{console, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// The kind of body
    #[arg(long, value_enum, default_value_t = Body::Random)]
    plan: Body,
    /// Each seed gives another character, and always the same one
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The .glb file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Body {
    /// A dressed person, with ten clips
    Person,
    /// A four-legged animal
    Quadruped,
    /// A six-legged bug
    Hexapod,
    /// An alien with one to six pairs of legs
    Random,
}

pub fn run(Arguments { plan, seed, out }: &Arguments) -> Result<()> {
    output::check(out)?;
    let is_glb = out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb"));
    ensure!(is_glb, "{out:?} isn't named as a GLB\n  Give a name that ends in .glb.");
    let plan = match plan {
        Body::Person => Plan::Person,
        Body::Quadruped => Plan::Quadruped,
        Body::Hexapod => Plan::Hexapod,
        Body::Random => Plan::Random,
    };
    let character = generate(plan, *seed);
    output::write(out, &throng::to_glb(&character)?)?;
    let clips: Vec<_> = character.clips.iter().map(|clip| clip.name.as_str()).collect();
    console::note(format_args!("Wrote {out:?}: {}, with the clips {}", character.name, clips.join(", ")));
    Ok(())
}
