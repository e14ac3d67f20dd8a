//! What the readers must all stand up to.

use fastrand::Rng;
use glam::Vec3;

use super::usage::put_to_use;
use crate::fuzz::{Case, damage};
use crate::{Character, ImportCause, ImportError, asset::InvalidCharacter, load, load_bytes};

/// A joint in model space, at rest or at a time in the first clip.
pub fn joint(character: &Character, name: &str, time: Option<f64>) -> Vec3 {
    let pose =
        time.map_or_else(|| character.skeleton.rest_pose(), |time| character.source_pose(&character.clips[0], time).0);
    character.skeleton.to_model_space(&pose)[character.find_joint(name).unwrap()].translation.into()
}

/// The ways in which editors save one text.
pub fn resaved(text: &str) -> [Vec<u8>; 6] {
    let marked = format!("\u{feff}{text}");
    [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace("  ", "\t").into_bytes(),
        format!("\n{text}\n\n").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
    ]
}

#[track_caller]
pub fn assert_same_when_resaved(name: &str, text: &str) {
    let clean = load_bytes(name, text.as_bytes()).unwrap();
    for (index, bytes) in resaved(text).iter().enumerate() {
        assert_eq!(load_bytes(name, bytes).unwrap(), clean, "variant {index}");
    }
}

/// Whether a file was accepted. A fault must be found where it can be placed, and not by the final validation.
#[track_caller]
pub fn survives(result: Result<Character, ImportError>, dice: &mut Rng) -> bool {
    let Err(error) = result.map(|character| put_to_use(character, dice)) else { return true };
    let text = error.to_string();
    assert!(!matches!(error.cause, ImportCause::Invalid(InvalidCharacter::Broken { .. })), "{text}");
    assert!(text.matches(char::is_control).eq(["\n"]) && text.contains("damaged"), "{text:?}");
    false
}

/// Cuts a file short at `places` places, all before its last `slack` bytes. `read` must call it "damaged".
#[track_caller]
pub fn assert_cuts_are_noticed(
    whole: &[u8],
    [places, slack]: [usize; 2],
    read: impl Fn(&[u8]) -> Result<Character, ImportError>,
) {
    let dice = &mut Rng::with_seed(1);
    assert!(survives(read(whole), dice));
    for length in (0..whole.len() - slack).step_by(whole.len().div_ceil(places)) {
        assert!(!survives(read(&whole[..length]), dice), "{length} of its {} bytes were accepted", whole.len());
    }
}

/// Damages one of some texts, and loads it.
pub fn survives_text(case: &mut Case, texts: &[impl AsRef<str>]) -> bool {
    let bytes = damage::text(case.pick(texts).as_ref(), &mut case.dice);
    survives(load(case.save("damaged", bytes)), &mut case.dice)
}
