//! The lines that call a phase complete.

use super::{Phase, Tree};
use crate::base::evidence::Evidence;

impl Tree {
    /// Those of STATE.md, then those of ROADMAP.md.
    pub fn completion_claims(&self, phase: &Phase) -> Vec<&Evidence> {
        let Some(id) = &phase.id else {
            return Vec::new();
        };
        // Where two folders share a number, the claims are about one of them only.
        if self.phase(id).is_none_or(|own| own.path != phase.path) {
            return Vec::new();
        }
        let mut claims = Vec::new();
        if let Some(state) = &self.state
            && state.phase_id.as_ref() == Some(id)
        {
            claims.extend(&state.calls_complete);
        }
        claims.extend(
            self.roadmap
                .phase(id)
                .and_then(|listed| listed.complete.as_ref()),
        );
        claims
    }
}
