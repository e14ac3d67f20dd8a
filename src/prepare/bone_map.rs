//! Pairs of bones that the user names.

use super::MergeError;
use crate::asset::{Skeleton, names::fold};

/// Says which bone of a model each bone of a clip stands for, where their names don't.
///
/// ```
/// let map = throng::prepare::BoneMap::parse("Bone_07 = LeftUpLeg\nBone_08 = LeftLeg")?;
/// # Ok::<(), throng::prepare::MergeError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BoneMap(Vec<[String; 2]>);

impl BoneMap {
    /// Reads a line `CLIP'S BONE = MODEL'S BONE` for each pair, or a JSON object of the same.
    ///
    /// Names may be in quotes, and `#` starts a comment.
    pub fn parse(text: &str) -> Result<Self, MergeError> {
        let text = text.trim_start_matches('\u{feff}');
        if text.trim_start().starts_with('{') {
            let pairs: std::collections::BTreeMap<String, String> =
                serde_json::from_str(text).map_err(|error| MergeError::MapSyntax { line: error.line() })?;
            return Ok(Self(pairs.into_iter().map(Into::into).collect()));
        }
        let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
        let lines = lines.map(|(line, number)| (uncommented(line).trim(), number)).filter(|(line, _)| !line.is_empty());
        let pair = |(text, line): (&str, usize)| {
            let names = text
                .split_once('=')
                .map(|names| <[&str; 2]>::from(names).map(|it| it.trim().trim_matches(['"', '\''])));
            let names = names.filter(|names| names.iter().all(|name| !name.is_empty() && !name.contains('=')));
            names.map(|names| names.map(str::to_owned)).ok_or(MergeError::MapSyntax { line })
        };
        lines.map(pair).collect::<Result<_, _>>().map(Self)
    }

    /// For each joint of the clips' skeleton and of the model's, the name that it is paired with.
    pub(super) fn aliases(&self, skeletons: [&Skeleton; 2]) -> Result<[Vec<Option<&str>>; 2], MergeError> {
        let mut aliases = skeletons.map(|skeleton| vec![None; skeleton.joints.len()]);
        for pair in &self.0 {
            let found = [0, 1].map(|side| find(skeletons[side], &pair[side]));
            if found == [None; 2] {
                return Err(MergeError::MapPair { clips: pair[0].clone(), model: pair[1].clone() });
            }
            for side in [0, 1] {
                found[side].into_iter().for_each(|joint| aliases[side][joint] = Some(pair[1 - side].as_str()));
            }
        }
        Ok(aliases)
    }
}

/// A `#` inside a word is a part of it, as in `Bone#3`.
fn uncommented(line: &str) -> &str {
    let quoted = |at: usize| line[..at].matches('"').count() % 2 == 1;
    let starts = |&at: &usize| line[..at].chars().next_back().is_none_or(char::is_whitespace) && !quoted(at);
    &line[..line.match_indices('#').map(|(at, _)| at).find(starts).unwrap_or(line.len())]
}

/// By its whole name, or else in any letter case and with no prefix. A bone comes before a plain node.
fn find(skeleton: &Skeleton, name: &str) -> Option<usize> {
    let (joints, bare) = (&skeleton.joints, fold(super::pairing::unqualified(name)));
    let alike = (0..joints.len()).filter(|&joint| fold(super::pairing::unqualified(&joints[joint].name)) == bare);
    alike.min_by_key(|&joint| (joints[joint].name != name, !joints[joint].is_bone))
}
