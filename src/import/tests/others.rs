//! What the readers of FBX, Collada, BVH and Cal3D must all stand up to.

use glam::Vec3;

use crate::{Character, ImportCause, ImportError, asset::InvalidCharacter, load_bytes};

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
pub fn survives(result: Result<Character, ImportError>) -> bool {
    let Err(error) = result else { return true };
    let text = error.to_string();
    assert!(!matches!(error.cause, ImportCause::Invalid(InvalidCharacter::Broken { .. })), "{text}");
    assert!(text.lines().count() == 2 && text.contains("damaged"), "{text}");
    false
}

/// Cuts a file short and changes its bytes, `rounds` times each. `read` must give it a name with "damaged" in it.
///
/// Only its last `slack` bytes may be cut off unnoticed.
#[track_caller]
pub fn assert_survives_damage(
    whole: &[u8],
    [rounds, slack]: [usize; 2],
    read: impl Fn(&[u8]) -> Result<Character, ImportError>,
) {
    assert!(survives(read(whole)));
    for length in (0..whole.len() - slack).step_by(whole.len().div_ceil(rounds)) {
        assert!(!survives(read(&whole[..length])), "{length} of its {} bytes were accepted", whole.len());
    }
    let mut random = fastrand::Rng::with_seed(1);
    let accepted = (0..rounds).filter(|_| {
        let mut bytes = whole.to_vec();
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..bytes.len());
            if whole.is_ascii() && bytes[at].is_ascii_digit() {
                let awkward = ["-1", "0", "4000000000", "99999999999999999999", "3e38", "1e-44", "nan", "", "1 1"];
                bytes.splice(at..=at, awkward[random.usize(..awkward.len())].bytes());
            } else {
                bytes[at] = [random.u8(..), random.u8(b'0'..=b'9'), 0xff, 0x7f, 0][random.usize(..5)];
            }
        }
        survives(read(&bytes))
    });
    let accepted = accepted.count();
    assert!(0 < accepted && accepted < rounds, "{accepted} were accepted");
}
