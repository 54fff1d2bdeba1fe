//! Everything that `gsd` stores.

pub(crate) mod approvals;
pub(crate) mod checkout;
pub(crate) mod drafts;
pub(crate) mod history;
pub(crate) mod imports;
pub(crate) mod load;
pub(crate) mod notices;
pub(crate) mod pages;
pub(crate) mod sessions;
pub(crate) mod shelf;
pub(crate) mod writer;
