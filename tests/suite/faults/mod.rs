//! Races, kills, full disks, links and oversized input.

#[cfg(unix)]
mod disk;
mod limits;
#[cfg(unix)]
mod links;
mod races;
