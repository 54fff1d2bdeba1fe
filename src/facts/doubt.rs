//! Why something cannot be told. A doubt always reaches the report; it never passes for "no".

use std::fmt::{self, Display};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Doubt {
    NoGit,
    GitFailed,
    NothingIsDirty,
    NotDirtyHere,
    DeletionUndone,
    OtherCheckout,
    CommitNotFound,
    CommitOnNoBranch,
    OnlyOnBranch(String),
    NoPid,
    PidTypedByHand,
    SubmittedElsewhere,
}

impl Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::NoGit => "no git",
            Self::GitFailed => "git could not tell",
            Self::NothingIsDirty => "nothing is dirty",
            Self::NotDirtyHere => "not dirty here",
            Self::DeletionUndone => "the deletion was undone",
            Self::OtherCheckout => "other checkout",
            Self::CommitNotFound => "commit not found",
            Self::CommitOnNoBranch => "commit is on no branch",
            Self::OnlyOnBranch(branch) => return write!(out, "only on {branch}"),
            Self::NoPid => "no pid",
            Self::PidTypedByHand => "pid not recorded by gsd",
            Self::SubmittedElsewhere => "submitted elsewhere",
        })
    }
}
