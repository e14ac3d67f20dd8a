//! `throng convert` and `throng bake`: each makes one file of a model and its clips. It needs no GPU.

mod filter;

use std::f32::consts::FRAC_PI_2;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::Quat;

use self::filter::Filter;
use crate::app::console::{self, plain};
use crate::app::flags::casting::Up;
use crate::app::flags::import::{INPUTS, Import};
use crate::app::flags::values;
use crate::app::misuse::{misuse, require};
use crate::files::{self, FileError, Format, ModelFile};
use crate::{Character, prepare};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb, .gltf, .fbx, .dae, .bvh or Cal3D .cfg file
    model: PathBuf,
    /// Files or folders whose clips are added. A file's only clip is named after it
    clips: Vec<PathBuf>,
    /// The .glb file to write. For convert, it may be a .dae
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Let --out be the model, or another file that is read
    #[arg(long)]
    overwrite: bool,
    /// The axis that is up in the model
    #[arg(long, value_enum, default_value_t)]
    up: Up,
    /// Turn the model and its clips about the vertical. 180 has one that faces −Z face +Z [default: 0, but bake finds it]
    #[arg(long, value_name = "DEGREES", value_parser = values::finite)]
    #[arg(allow_negative_numbers = true)]
    yaw: Option<f64>,
    /// Take the drift over the ground out of the clips, and keep each one's speed
    #[arg(long)]
    in_place: bool,
    /// Reduce the triangles to this share, or until the surface would move by 1% of the model's size
    #[arg(long, value_name = "RATIO", value_parser = ratio)]
    simplify: Option<f32>,
    /// Keep only these clips
    #[arg(long, value_name = "CLIP,...", value_delimiter = ',')]
    keep: Vec<String>,
    /// Keep only these channels: KIND, JOINT or JOINT:KIND. JOINT+ is a joint and all below it
    #[arg(long, value_name = "FILTER,...", value_delimiter = ',')]
    keep_channels: Vec<String>,
    /// Drop these channels. The kinds are translation, rotation, scale and morph
    #[arg(long, value_name = "FILTER,...", value_delimiter = ',')]
    drop_channels: Vec<String>,
    #[command(flatten)]
    import: Import,
}

fn ratio(text: &str) -> Result<f32, String> {
    let number = text.parse().ok().filter(|&number: &f32| number > 0.0 && number <= 1.0);
    number.ok_or_else(|| "it must be above 0 and at most 1, such as 0.1".into())
}

pub fn run(arguments: &Arguments, bakes: bool) -> Result<()> {
    let Arguments { model, out, .. } = arguments;
    files::check(out)?;
    if bakes {
        check_glb_name(out)?;
    }
    Format::of(out)?;
    let mut character = arguments.import.load_with(model, &arguments.clips)?;
    require!(
        arguments.overwrite || !INPUTS.has(out),
        "{out:?} is one of the files to convert, and may hold more than is written\n  Give another --out, or add --overwrite."
    );
    choose(&mut character, arguments).with_context(|| format!("{model:?}")).map_err(misuse)?;
    if arguments.up == Up::Z {
        prepare::turn(&mut character, Quat::from_rotation_x(-FRAC_PI_2))?;
    }
    // A scene would turn the model and cut its clips, and then have no use for what was baked.
    match arguments.yaw {
        None if bakes => match prepare::face_forward(&mut character)?.to_degrees().round() {
            0.0 => {}
            yaw => {
                console::note(format_args!("{model:?}: it is turned by {yaw}° to face forwards. --yaw gives another"))
            }
        },
        None => {}
        Some(yaw) => {
            prepare::turn(&mut character, Quat::from_rotation_y(values::radians(yaw)))?;
            // A converted file may be for a program that wants it to face another way.
            character.faces_forward = bakes;
        }
    }
    if arguments.in_place || bakes {
        character.clips.iter_mut().for_each(prepare::skip_t_pose);
    }
    if arguments.in_place {
        prepare::in_place(&mut character)?;
    }
    let before = triangles(&character);
    prepare::join_skins(&mut character)?;
    if let Some(ratio) = arguments.simplify {
        prepare::simplify(&mut character, ratio)?;
    }
    prepare::prune(&mut character)?;
    let file = if bakes { ModelFile::baked(out, &character) } else { ModelFile::new(out, &character) }?;
    let lost = file.lost_from(model, &character);
    let lost: String = lost.iter().map(|line| format!("\n  {}", plain(line))).collect();
    file.write()?;
    let heading = if lost.is_empty() { "" } else { "\nLeft out" };
    console::print(&format!("{}{heading}{lost}", report(&character, before, arguments)))
}

pub fn check_glb_name(path: &Path) -> Result<(), FileError> {
    match Format::of(path) {
        Ok(Format::Glb) => Ok(()),
        _ => Err(FileError::Name(path.to_owned(), "a GLB", ".glb")),
    }
}

/// Leaves the clips and the channels that the flags ask for.
fn choose(character: &mut Character, arguments: &Arguments) -> Result<()> {
    let kept = arguments.keep.iter().map(|name| character.find_clip(name.trim()));
    let kept: Vec<usize> = kept.collect::<Result<_, _>>().context("--keep")?;
    let mut index = 0..;
    character.clips.retain(|_| kept.is_empty() || index.next().is_some_and(|index| kept.contains(&index)));

    let filters = |texts: &[String]| texts.iter().map(|text| Filter::new(character, text)).collect::<Result<Vec<_>>>();
    let keep = filters(&arguments.keep_channels).context("--keep-channels")?;
    let drop = filters(&arguments.drop_channels).context("--drop-channels")?;
    for clip in &mut character.clips {
        let any = |filters: &[Filter], target| filters.iter().any(|it| it.takes(target, &character.morphs));
        clip.channels.retain(|it| (keep.is_empty() || any(&keep, it.target)) && !any(&drop, it.target));
    }
    Ok(())
}

fn triangles(character: &Character) -> usize {
    character.meshes.iter().map(|mesh| mesh.indices.len() / 3).sum()
}

fn report(character: &Character, before: usize, arguments: &Arguments) -> String {
    let (after, joints) = (triangles(character), character.skeleton.joints.len());
    let reduced = match arguments.simplify {
        Some(ratio) if after as f32 > 1.1 * ratio * before as f32 => {
            format!(" (from {before}: any fewer would move the surface by over 1%)")
        }
        Some(_) => format!(" (from {before})"),
        None => String::new(),
    };
    let clips = character.clips.iter().zip(crate::clip_speeds(character).unwrap_or_default()).map(|(clip, speed)| {
        let speed = if speed > 0.0 { format!("{speed:.3} /s") } else { String::new() };
        format!("\n  {:>7.3} s {speed:>11}  {}", clip.seconds(), plain(&clip.name))
    });
    let heading = if character.clips.is_empty() { "" } else { "\nClips, with their length and ground speed" };
    format!(
        "Wrote {:?}: {joints} joints, {after} triangles{reduced}{heading}{}",
        arguments.out,
        clips.collect::<String>()
    )
}
