//! Saving a crowd's actors, and loading them.

use crate::crowd::{Crowd, SavedCrowd};
use crate::error::CrowdError;

impl Crowd {
    /// Every actor as of the last update, with the changes since. It has no characters, graphs, ground or options.
    pub fn save(&self) -> SavedCrowd {
        self.actors.save()
    }

    /// Replaces every actor with those of a save, which keep their handles. Add their characters first, in any order.
    ///
    /// `seconds` is the time on your clock that stands for the moment of the save: the present, for a saved game, or
    /// [`SavedCrowd::seconds`] if you share its clock. Update before you draw. After an error, the actors are as they were.
    ///
    /// ```
    /// # fn run(crowd: &mut throng::Crowd, now: f64) -> Result<(), Box<dyn std::error::Error>> {
    /// let text = serde_json::to_string(&crowd.save())?;
    /// crowd.load(&serde_json::from_str(&text)?, now)?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn load(&mut self, saved: &SavedCrowd, seconds: f64) -> Result<(), CrowdError> {
        self.actors.load(saved, seconds).map(|()| self.start_over())
    }
}
