//! Whether a background item's process is still running.

use super::Doubt;
use crate::base::process;
use crate::handoff::Item;

/// A start time is derived from the boot time, which wobbles as the clock is adjusted.
const START_TOLERANCE_SECONDS: u64 = 1;

pub(crate) enum Liveness {
    Running,
    Ended,
    Unknown(Doubt),
}

pub(super) fn liveness(item: &Item, this_checkout: Option<&str>) -> Liveness {
    let Some(pid) = item.pid else {
        return Liveness::Unknown(Doubt::NoPid);
    };
    if item.checkout.is_none() {
        return Liveness::Unknown(Doubt::PidTypedByHand);
    }
    if item.checkout.as_deref() != this_checkout {
        return Liveness::Unknown(Doubt::OtherCheckout);
    }
    match (process::start_time(pid), item.pid_started) {
        (Some(now), Some(then)) if now.abs_diff(then) <= START_TOLERANCE_SECONDS => {
            Liveness::Running
        }
        _ => Liveness::Ended,
    }
}
